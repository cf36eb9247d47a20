"""The default architecture's passes."""

import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import asrfix
from asrfix.models.masking import MASK
from asrfix.models.phonetic_bert.passes import Variant
from asrfix.text.spans import TokenEdit

LINE = "银行下调了贷款利绿买房的人多了起来"


@given(st.integers(1, 30), st.data())
def test_a_window_covers_its_edits(length, data):
    positions = data.draw(st.sets(st.integers(0, length), min_size=1, max_size=3))
    edits = tuple(TokenEdit(i, "字" * (i < length), "改") for i in sorted(positions))
    first = SimpleNamespace(tokens="字" * length, outputs=SimpleNamespace(kv_cache=[0]))
    window = Variant(first, edits).window()
    assert 0 <= window.start < window.end <= length
    assert all(window.start <= edit.position <= window.end - len(edit.old) for edit in edits)


@pytest.fixture
def model(corrector):
    return corrector.model.phonetic


def test_a_windowed_pass_over_unchanged_text_sees_what_the_first_pass_saw(model):
    for first in model.first_pass([LINE, LINE[::-1]]):
        variants = [Variant(first, (TokenEdit(i, c, c),)) for i, c in enumerate(first.tokens)]
        for window, kept, _ in model.verification_pass(variants):
            assert len(kept) < len(LINE)
            assert np.exp(kept) == pytest.approx(
                np.exp(first.kept[window.start : window.end]), abs=0.1
            )


def test_both_later_passes_prefer_the_right_character(model):
    (first,), position = model.first_pass([LINE]), LINE.index("绿")
    masked, *variants = (
        Variant(first, (TokenEdit(position, "绿", new),)) for new in (MASK, *"率旅")
    )
    right, wrong = (v.kept[position - v.window.start] for v in model.verification_pass(variants))
    assert right > np.log(0.9) > np.log(0.7) > wrong
    assert model.sounds.characters[model.masked_pass([masked])[0].argmax()] == "率"


@pytest.mark.parametrize("line", ["的", "的的", "了了了", "啊的"])
def test_a_candidate_may_leave_nothing_of_a_line(model, line):
    (first,) = model.first_pass([line])
    emptied = Variant(first, tuple(TokenEdit(i, c, "") for i, c in enumerate(line)))
    assert model.verification_pass([emptied])[0].kept == []


def test_a_corrector_survives_pickling(corrector):
    given = asrfix.load(terms=["银行 -> 央行"], min_confidence=0.6)
    copy = pickle.loads(pickle.dumps(given))
    assert copy.min_confidence == 0.6
    assert copy.correct(LINE).text == LINE.replace("绿", "率").replace("银行", "央行")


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
