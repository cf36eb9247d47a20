"""The ESPnet wrapper, around stand-ins that return what ESPnet's recognisers do."""

import copy
import pickle
from types import SimpleNamespace

import pytest

from asrfix.espnet import with_correction
from asrfix.formats.splice import Edit, splice

OLD, NEW = ("金鱼", ["金", "鱼"], [2, 3], None), ("鲸鱼", ["金", "鱼"], [2, 3], None)


class Whales:
    def correct(self, line):
        text = line if isinstance(line, str) else line.texts[0]
        edits = [Edit(i, i + 1, c, "鲸", 1) for i, c in enumerate(text) if c == "金"]
        return SimpleNamespace(text=splice(text, edits), edits=edits)


class Recogniser:
    nbest = 1

    def __call__(self):
        return [OLD] * self.nbest


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        (([OLD], {6: ["金"]}), ([NEW], {6: ["金"]})),
        ([[OLD], [OLD]], [[NEW], [NEW]]),
        ([(None, *OLD[1:])], [(None, *OLD[1:])]),
        ([], []),
        (
            [("<zho><asr><0.00> 看<1.00><1.00>金鱼<2.00>", [], [], "看金鱼", None)],
            [("<zho><asr><0.00> 看<1.00><1.00>鲸鱼<2.00>", [], [], "看鲸鱼", None)],
        ),
    ],
)
def test_each_shape_is_kept(results, expected):
    assert with_correction(lambda: results, Whales())() == expected


def test_a_transducer_is_corrected_when_its_hypotheses_are_spelt():
    def transducer():
        return [SimpleNamespace(score=-1.0, yseq=[0, 2, 3])]

    transducer.hypotheses_to_results = lambda hypotheses: [(*OLD[:3], h) for h in hypotheses]
    wrapped = with_correction(transducer, Whales())
    assert wrapped.hypotheses_to_results(wrapped()) == [(*NEW[:3], *transducer())]


def test_long_form_segments_are_corrected():
    recogniser = Recogniser()
    recogniser.decode_long = lambda speech: [(0.0, 2.0, "金鱼")]
    assert with_correction(recogniser, Whales()).decode_long(None) == [(0.0, 2.0, "鲸鱼")]


def test_attributes_reach_the_recogniser_and_survive_pickling():
    recogniser = Recogniser()
    wrapped = with_correction(recogniser, Whales())
    wrapped.nbest = 2
    assert recogniser.nbest == 2
    for each in (wrapped, copy.deepcopy(wrapped), pickle.loads(pickle.dumps(wrapped))):
        assert each() == [NEW, OLD]


@pytest.mark.parametrize(
    "arguments", [("model.pth",), (None,), (Recogniser,), (Recogniser(), "exp/model")]
)
def test_wrong_arguments_are_refused_at_once(arguments):
    with pytest.raises(TypeError, match="expected a"):
        with_correction(*arguments)
