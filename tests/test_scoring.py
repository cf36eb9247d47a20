import json
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from asrfix.scoring.bootstrap import reduction_interval
from asrfix.scoring.score import score
from asrfix.scoring.units import Units


@pytest.fixture
def files(tmp_path):
    def write(suffix="", **contents):
        arguments = ["score"]
        for name, content in contents.items():
            (tmp_path / (name + suffix)).write_text(content, encoding="utf-8")
            arguments += [f"--{name}", tmp_path / (name + suffix)]
        return arguments

    return write


@pytest.mark.parametrize(
    ("metric", "expected"), [("mixed", (5, 2)), ("cer", (8, 3)), ("wer", (3, 2))]
)
def test_metrics_count_their_own_units(metric, expected):
    result = score(["打开 dark 模式"], ["大开 dock 模式"], units=Units(metric))
    assert (result.reference_length, result.errors) == expected


def test_empty_and_one_character_lines_count():
    result = score(["好", "", "是", ""], ["号", "嗯嗯", "", ""])
    assert (result.substitutions, result.deletions, result.insertions) == (1, 1, 2)
    assert (result.lines, result.error_rate) == (4, 200)


@given(st.lists(st.tuples(*[st.text("天气好", max_size=6)] * 3), max_size=6))
def test_counts_equal_edit_distances(lines):
    references, hypotheses, baselines = zip(("天", "天", "天"), *lines, strict=True)
    result = score(references, hypotheses, baselines)
    assert result.errors == sum(map(Levenshtein.distance, references, hypotheses))
    assert result.comparison.edits == sum(map(Levenshtein.distance, baselines, hypotheses))
    perfect = score(references, references, baselines).comparison
    assert (perfect.mended, perfect.right_edits) == (perfect.baseline_errors, perfect.edits)


def test_comparison_with_a_baseline():
    references, baselines, corrected = zip(
        ("我们出发", "我门出发", "我们出发"),
        ("今天下雨", "今天嗯下雨", "今天下雨"),
        ("天气很好", "气很好", "气很好"),
        ("去飞机场", "去飞机厂", "去飞机长"),
        ("请开门", "请开门", "请开们"),
        ("谢谢", "谢谢", "谢谢"),
        strict=True,
    )
    result = score(references, corrected, baselines).comparison
    assert (result.werr, result.lines_better, result.lines_worse, result.harm) == (25, 2, 1, 50)
    assert result.mended == {"substitutions": 1, "deletions": 0, "insertions": 1}
    assert (result.edits, result.edit_precision) == (4, 50)


def test_a_perfect_baseline_has_no_werr():
    result = score(["你好"], ["你号"], ["你好"]).comparison
    assert (result.werr, result.werr_interval, result.harm) == (None, None, 100)


def test_the_interval_matches_resampling_lines():
    rng = random.Random(0)
    errors = [(n, max(n - (rng.random() < 0.4), 0)) for n in rng.choices(range(4), k=400)]
    sums = np.array([np.sum(rng.choices(errors, k=400), axis=0) for _ in range(2000)])
    expected = np.percentile(100 * (1 - sums[:, 1] / sums[:, 0]), [2.5, 97.5])
    assert reduction_interval(errors) == pytest.approx(expected, abs=0.4)


@pytest.mark.parametrize(
    ("name", "reference", "hypothesis"),
    [
        ("punctuation", "你好，world!", "你好world"),
        ("case", "打开 App", "打开 APP"),
        ("script", "这里的头发", "這裡的頭髮"),
        ("width", "G20峰会", "Ｇ２０峰会"),
        ("tags", "请[noise]开门", "<|zh|>请开门"),
        ("numbers", "三点五折", "3.5折"),
    ],
)
def test_normalisation_can_be_chosen_and_is_printed(cli, files, name, reference, hypothesis):
    command = files(ref=f"a {reference}", hyp=f"a {hypothesis}")
    assert json.loads(cli(*command, "--json"))["errors"] == 0
    plain = json.loads(cli(*command, "--json", "--normalise", "none"))
    assert (plain["errors"] > 0, plain["normalisation"]) == (True, [])
    printed = cli(*command, "--normalise", name)
    assert " 0.00% " in printed
    assert printed.splitlines()[2].split() == ["Normalisation", name]


def test_marks_inside_words_are_no_punctuation():
    units = Units("wer", ["punctuation"])
    assert units.split("Don't pay 3.5, 'please'.") == ["Don't", "pay", "3.5", "please"]


def test_ids_are_matched_in_any_order(cli, files):
    command = files(ref="a 你好\nb 再见\n", hyp="b 再见\na 你号\n", baseline="a 拟号\nb 再见\n")
    result = json.loads(cli(*command, "--json"))
    assert (result["error_rate"], result["werr"]) == (25, 50)


@pytest.mark.parametrize(
    ("suffix", "ref", "hyp", "message"),
    [
        ("", "a 一\nb 二\nc 三\n", "a 一\n", "has: b, c;"),
        ("", "a 一\n", "a 一\nz 二\n", "ref: missing ids"),
        ("", "a 一\n", "a 一\na 二\n", "hyp:2: repeated ids: a;"),
        ("", "a\n", "a 一\n", "no text"),
        (".txt", "一\n二\n", "一\n", "has 2 lines"),
        (".txt", "utt1 一\nutt2 二\n", "utt1 一\nutt2 三\n", "--format kaldi"),
    ],
)
def test_mismatched_files_are_refused(refused, files, suffix, ref, hyp, message):
    assert message in refused(*files(suffix, ref=ref, hyp=hyp))


@pytest.mark.parametrize(
    ("folder", "metric", "rate"),
    [
        ("dev/aishell1_wenet", "mixed", 5.02),
        ("dev/chat_accented", "cer", 9.15),
        ("train/librispeech_dev_clean", "wer", 6.12),
        ("train/librispeech_dev_clean", "mixed", 6.12),
    ],
)
def test_known_error_rates(cli, data, folder, metric, rate):
    pairs = data / "asr" / folder
    command = ("score", "--ref", pairs / "ref", "--hyp", pairs / "hyp", "--metric", metric)
    printed = cli(*command, "--normalise", "none")
    assert f" {rate}% " in printed
