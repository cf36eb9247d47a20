"""Glances, the verdict and its fitting, and sequels."""

import json
import shutil
from random import Random

import numpy as np
import pytest
from asrfix.models.phonetic_bert.glances import Passed, changed
from asrfix.models.phonetic_bert.rereading import Trial, reread
from asrfix.models.phonetic_bert.sequels import Sequel
from hypothesis import given
from hypothesis import strategies as st

import asrfix
from asrfix.models.folder import ModelFolder
from asrfix.models.phonetic_bert.settings import Verdict
from asrfix.models.proposals import Proposal
from asrfix.training.fitting import Lesson, fitted

LINE = "银行下调了贷款利绿买房的人多了起来"


@given(st.integers(1, 30), st.integers(1, 8), st.data())
def test_a_glance_covers_its_places_and_leaves_something_to_read(length, focus, data):
    first = data.draw(st.integers(0, 2 * length))
    places = {first, data.draw(st.integers(first, min(first + 6, 2 * length)))}
    span = Passed("字" * length, np.zeros(length), [np.zeros(1)], 0, focus).span(places)
    assert 0 <= span.start < span.stop <= length
    assert places <= changed("字" * length, dict.fromkeys(places, "改"), span).keys()


def test_a_glance_at_unchanged_text_sees_what_the_first_pass_saw(corrector):
    model = corrector.proposer
    for _, passed in model.read([LINE, LINE[::-1]]):
        trials = [Trial(passed, {2 * i + 1: token}) for i, token in enumerate(passed.text)]
        for eases in reread(model.reader, trials):
            assert len(eases) == model.weights.focus < len(LINE)
            expected = np.exp([passed.kept[place // 2] for place in eases])
            assert np.exp([ease.kept for ease in eases.values()]) == pytest.approx(
                expected, abs=0.1
            )


@pytest.mark.parametrize("focus", [0, 5])
def test_rereading_prefers_the_right_character(corrector, focus):
    model, place = corrector.proposer.with_weights(focus=focus), 2 * LINE.index("绿") + 1
    ((_, passed),) = model.read([LINE])
    right, wrong = reread(model.reader, [Trial(passed, {place: text}) for text in "率滤"])
    assert right[place].kept > np.log(0.9) > np.log(0.7) > wrong[place].kept


@pytest.mark.parametrize("line", ["的", "的的", "了了了", "啊的"])
def test_a_reading_may_leave_nothing_of_a_line(corrector, line):
    model = corrector.proposer
    ((_, passed),) = model.read([line])
    emptied = Trial(passed, {2 * i + 1: "" for i in range(len(line))})
    assert reread(model.reader, [emptied]) == [{}]


def test_a_sequel_speaks_only_of_untouched_tokens_nearby():
    made = [Proposal(1, 2, [""], 0.9), Proposal(3, 3, ["加"], 0.9), Proposal(4, 5, ["换"], 0.9)]
    sequel = Sequel.of("零一二三四五六七八九", made, 4, 5, reach=3)
    assert "".join(sequel.text) == "零二加三换五六七八九"
    later = [Proposal(i, i + 1, [token], 0.5) for i, token in enumerate(sequel.text)]
    placed = [(p.start, *p.tokens) for p in sequel.placed(later)]
    assert placed == [(2, "二"), (3, "三"), (5, "五"), (6, "六"), (7, "七")]


def test_fitting_finds_the_sign_that_tells_and_keeps_what_it_cannot_judge():
    rng, lessons = Random(0), []
    for _ in range(400):
        signs = {"bias": 1.0, "telling": rng.gauss(0, 1), "idle": rng.gauss(0, 1)}
        lessons.append(Lesson([signs], [1 if signs["telling"] + rng.gauss(0, 0.5) > 0 else -1]))
    weights = fitted(lessons, Verdict(right={"unseen": 0.7})).right
    assert weights["telling"] > 2 > 0.4 > abs(weights["idle"])
    assert weights["unseen"] == 0.7


def test_a_folder_from_before_verdicts_still_corrects(tmp_path):
    folder = shutil.copytree(ModelFolder.open("zh").path, tmp_path / "model")
    config = json.loads((folder / "config.json").read_bytes())
    for key in ("verdict", "focus", "gap_doubt", "second_pass_between"):
        del config["settings"]["decoding"][key]
    (folder / "config.json").write_text(json.dumps(config))
    assert asrfix.load(folder).correct(LINE).text == LINE.replace("绿", "率")


def test_correcting_leaves_no_trace_of_a_report(spawn, corrector, tmp_path, monkeypatch):
    """With reporting on, ONNX Runtime writes a device id to the cache folder."""
    for name in ("ORT_DISABLE_TELEMETRY", "CI", "GITHUB_ACTIONS"):
        monkeypatch.delenv(name, raising=False)
    process = spawn("correct", HOME=str(tmp_path), XDG_CACHE_HOME=str(tmp_path))
    assert process.communicate(f"{LINE}\n".encode())[0].decode() == LINE.replace("绿", "率") + "\n"
    assert not list(tmp_path.iterdir())


def test_long_lists_get_the_same_edits_alone_and_in_a_full_batch(corrector):
    text = "，".join([LINE, *["孩子们放学以后都在操场上踢足球"] * 6])
    lists = [asrfix.NBest([text, text.replace("房", "方", 1)])] * 11
    assert corrector.correct_many(lists)[0] == corrector.correct(lists[0])
    assert corrector.correct(lists[0]).edits
