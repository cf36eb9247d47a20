import json
import os
import random
import signal
import time

import jiwer
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from asrfix.scoring.bootstrap import reduction_interval
from asrfix.scoring.score import score
from asrfix.scoring.units import RAW, Units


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


WORDS = st.lists(st.sampled_from(["a", "cat", "Cat", "sat,", "天", "气"]), max_size=8).map(" ".join)


@given(st.lists(st.tuples(WORDS, WORDS), min_size=1, max_size=4))
def test_raw_counts_equal_jiwers(lines):
    references, hypotheses = map(list, zip(*lines, strict=True))
    ours, theirs = (
        score(references, hypotheses, units=RAW),
        jiwer.process_words(references, hypotheses),
    )
    assert ours.errors == theirs.substitutions + theirs.deletions + theirs.insertions
    assert ours.reference_length == theirs.hits + theirs.substitutions + theirs.deletions


@given(WORDS, WORDS)
def test_normalised_rates_equal_jiwers(reference, hypothesis):
    steps = [jiwer.ToLowerCase(), jiwer.RemovePunctuation(), jiwer.ReduceToListOfListOfWords()]
    theirs = jiwer.wer(f"so {reference}", hypothesis, *[jiwer.Compose(steps)] * 2)
    assert score([f"so {reference}"], [hypothesis]).error_rate == pytest.approx(100 * theirs)


def test_a_silent_reference_reports_its_insertions(cli, files, tmp_path):
    command = files(ref="a\nb [noise]\n", hyp="a 谢谢\nb\n", baseline="a 谢谢观看\nb\n")
    result = json.loads(cli(*command, "--json", "--html", tmp_path / "page.html"))
    assert (result["insertions"], result["error_rate"], result["werr"]) == (2, None, 50)


def test_one_line_has_no_interval():
    assert score(["你好吗"], ["你好嘛"], ["拟好嘛"]).comparison.werr_interval is None


def garbled(text, rng, rate):
    return "".join(rng.choice(["", "错", c + "误"]) if rng.random() < rate else c for c in text)


def document(rng, size):
    return "".join(chr(0x4E00 + rng.randrange(40)) for _ in range(size))


def test_edits_in_a_long_line_are_judged_as_in_the_whole():
    rng = random.Random(0)
    reference = document(rng, 2000)
    baseline = garbled(reference, rng, 0.1)
    output = garbled(reference[:1000] + baseline[1000:], rng, 0.02)
    before, right = Levenshtein.distance(reference, baseline), 0
    for tag, at, new in Levenshtein.editops(baseline, output, score_hint=0):
        edited = (
            baseline[:at]
            + output[new : new + (tag != "delete")]
            + baseline[at + (tag != "insert") :]
        )
        right += Levenshtein.distance(reference, edited) < before
    assert score([reference], [output], [baseline], RAW).comparison.right_edits == right > 50


@pytest.mark.skipif(os.name == "nt", reason="needs named pipes")
def test_ctrl_c_ends_a_long_alignment(files, spawn, tmp_path):
    rng = random.Random(0)
    command = files(ref=f"a {document(rng, 600_000)}")
    os.mkfifo(tmp_path / "hyp")
    process = spawn(*command, "--hyp", tmp_path / "hyp", "--format", "kaldi")
    (tmp_path / "hyp").write_text(f"a {document(rng, 600_000)}", "utf-8")
    time.sleep(2)
    process.send_signal(signal.SIGINT)
    assert process.wait(10) in (-signal.SIGINT, 130)
    assert process.communicate() == (b"", b"")


@pytest.mark.parametrize(("mode", "expected"), [("present", (1, 1)), ("all", (2, 3))])
def test_kaldis_modes(cli, files, caplog, mode, expected):
    command = files(ref="a 你好\nb 再见\n", hyp="a 你号\nz 多余\n")
    result = json.loads(cli(*command, "--json", "--mode", mode))
    assert (result["lines"], result["errors"]) == expected
    assert "lacks 1 of the reference's 2 ids" in caplog.text


STM = """\ufeff;; a comment\r
talk A ann 0.0 2.0 <o,f0,female> good { morning / day }\r
talk A gap 2.0 4 <o,,unknown> IGNORE_TIME_SEGMENT_IN_SCORING\r
\r
talk\tA\tbo\t4.5\t6.0\tsee you\r
call 1 cy 0 1\r
"""


def test_a_ctm_is_scored_against_stm_segments(cli, refused, tmp_path):
    words = {0.1: "good", 1.7: "morning", 2.5: "music", 4.1: "sea", 7: "you"}
    ctm = "".join(f"talk A {start} 0.4 {word}\n" for start, word in words.items())
    for name, text in {"ref.stm": STM, "hyp.ctm": ctm, "hyp.txt": "good morning sea you"}.items():
        (tmp_path / name).write_bytes(text.encode())
    command = ["score", "--ref", tmp_path / "ref.stm", "--json", "--hyp"]
    for name in ("hyp.ctm", "hyp.txt"):
        result = json.loads(cli(*command, tmp_path / name))
        assert [result[key] for key in ("lines", "reference_length", "errors")] == [3, 4, 1]
    (tmp_path / "hyp.ctm").write_text("talk B 0 1 good\n")
    assert "talk_B" in refused(*command, tmp_path / "hyp.ctm")
    (tmp_path / "ref.stm").write_text("talk A ann soon 2 good\n")
    assert "ref.stm:1: expected" in refused(*command, tmp_path / "hyp.ctm")
