import json
import subprocess
import sys
import zipfile
from pathlib import Path
from random import Random
from shutil import copytree, ignore_patterns

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asrfix.formats.pairs import read_pairs
from asrfix.formats.splice import splice
from asrfix.scoring.score import score
from asrfix.text.script import HAN_RUN

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("这个月的水电废还没有交", "这个月的水电费还没有交"),
        ("Wi-Fi 的密马是 8 个 6 🙂", "Wi-Fi 的密码是 8 个 6 🙂"),
        ("政府應該加強環境保戶", "政府應該加強環境保護"),
        ("我们已经经收到了你的来信", "我们已经收到了你的来信"),
        ("请把这份报报报告打印出来", "请把这份报告打印出来"),
        ("这两件衣服简直1模1样", "这两件衣服简直一模一样"),
    ],
)
def test_mends_each_kind_of_fault(corrector, wrong, right):
    assert corrector.correct(wrong).text == right
    assert corrector.correct(right).edits == []


def test_a_dropped_character_is_at_least_suggested(corrector):
    result = corrector.correct("中华人民共国成立于一九四九年")
    offered = [s.alternatives[0].text for s in result.suggestions]
    assert [*(edit.after for edit in result.edits), *offered] == ["和"]


def test_garbled_text_is_left_alone(corrector):
    garbled = "".join(Random(0).choices(corrector.model.phonetic.sounds.characters, k=60))
    assert corrector.correct(garbled + "。水电废还没有交").text == garbled + "。水电费还没有交"


def test_an_error_is_found_anywhere_in_a_long_line(corrector):
    filler = "火车晚点了两个小时，大家只好在车站等着。"
    lines = [filler * n + "这个月的水电废还没有交。" + filler * (9 - n) for n in range(10)]
    results = corrector.correct_many(lines)
    assert [result.text for result in results] == [line.replace("废", "费") for line in lines]


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(["水电废", "的", "經濟", "好好"]) | st.text(max_size=3), max_size=12)
)
def test_any_text_survives(corrector, parts):
    text = "".join(parts)
    result = corrector.correct(text)
    assert splice(text, result.edits) == result.text
    assert HAN_RUN.sub("", result.text) == HAN_RUN.sub("", text)


def test_lowers_the_error_rate_of_real_output(corrector, data):
    pairs = list(read_pairs(data / "asr/dev/aishell1_wenet"))[::3]
    hypotheses, references = zip(*pairs, strict=True)
    corrected = [result.text for result in corrector.correct_many(hypotheses)]
    result = score(references, corrected, hypotheses).comparison
    assert result.werr > 25.5
    assert result.harm < 2


def test_gains_on_real_speech_with_context(corrector, data):
    pairs = list(read_pairs(data / "asr/field/dev/commentary"))[:250]
    hypotheses, references = zip(*pairs, strict=True)
    corrected = [result.text for result in corrector.correct_many(hypotheses, context=True)]
    assert score(references, corrected, hypotheses).comparison.werr > 25.5


def test_a_reference_and_another_transcript_spell_a_name(corrector):
    written, meant = "这批样品请文乔兰复核一下", "这批样品请闻峤岚复核一下"
    assert corrector.correct(written).text == written
    assert corrector.correct(written, references=["闻峤岚负责这次钻探。"]).text == meant
    assert corrector.correct(written, also=[[meant], [meant]]).text == meant


def test_the_readme_example(cli, tmp_path):
    example = ROOT / "examples/hyp"
    cli("correct", example, "-o", tmp_path / "corrected")
    command = ["score", "--ref", example.with_name("ref"), "--baseline", example, "--json"]
    assert json.loads(cli(*command, "--hyp", tmp_path / "corrected"))["werr"] > 50


@pytest.mark.slow
def test_the_wheel_carries_the_model_and_works_alone(tmp_path):
    source = copytree(
        ROOT, tmp_path / "source", ignore=ignore_patterns(".*", "exp", "build", "*.egg-info")
    )
    pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps"]
    subprocess.run([*pip, "--wheel-dir", tmp_path, source], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert sum(f.file_size for f in archive.infolist() if "/weights/" in f.filename) < 25e6
        archive.extractall(tmp_path / "site")
    script = "import asrfix; print(asrfix.__file__, asrfix.load().correct('水电废还没有交').text)"
    output = subprocess.check_output(
        [sys.executable, "-X", "utf8", "-c", script], cwd=tmp_path / "site"
    )
    assert output.decode().split() == [str(tmp_path / "site/asrfix/__init__.py"), "水电费还没有交"]
