"""Every compared system learns the toy language, and is used through its model folder."""

import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

import asrfix
from asrfix.models.editor.swaps import split_swaps
from asrfix.models.examples import Example

SMALL_DECODER = {"layers": 1, "width": 32, "feed_forward": 64, "heads": 2}
# Task, epochs and settings.
SYSTEMS = {
    "bert_speller": ("spelling", 4, {}),
    "soft_masked_bert": ("spelling", 4, {"detector_width": 16}),
    "faspell": ("spelling", 4, {}),
    "spell_gcn": ("spelling", 4, {}),
    "felix": ("asr", 12, {}),
    "levenshtein": ("asr", 18, {"decoding": {"iterations": 3}}),
    "editor": ("grammar", 12, {"filling_share": 0.4, "longest_swap": 4}),
    "seq2seq": ("grammar", 10, SMALL_DECODER),
    "s2a": ("grammar", 10, SMALL_DECODER),
}


@pytest.mark.parametrize("architecture", SYSTEMS)
def test_a_system_learns_to_mend_new_sentences(architecture, tmp_path, corpus, toy_base, cli):
    task, epochs, settings = SYSTEMS[architecture]
    model = {"architecture": architecture, "task": task}
    model["model"] = {"base_model": str(toy_base), "rank": 8, **settings}
    noise = {"sound_alikes": [str(corpus / "sounds")], "look_alikes": [str(corpus / "shapes")]}
    config = toy.write_config(tmp_path / "config.yaml", corpus, model, epochs, noise=noise)
    cli("train", config, "dev.fit_rescorer=true")

    corrector = asrfix.load(tmp_path / "out/model")
    for fault in [str, toy.substituted] if task == "spelling" else [str, *toy.FAULTS]:
        results = corrector.correct_many(map(fault, toy.TEST))
        right = sum(result.text == meant for result, meant in zip(results, toy.TEST, strict=True))
        assert right >= 0.8 * len(toy.TEST), fault.__name__
    odd = ["", "老师 abc 😀 http://a.b/c 3.5", "嗯", toy.TEST[0] * 30]
    texts = [result.text for result in corrector.correct_many(odd)]
    assert texts[0] == ""
    assert all(part in texts[1] for part in ("abc", "😀", "http://a.b/c", "3.5"))


def test_the_editor_learns_to_reorder(tmp_path, toy_base, cli):
    def misordered(sentence):
        return sentence[:2] + sentence[4:] + sentence[2:4]

    for name, sentences in {"train": toy.TRAIN, "dev": toy.DEV}.items():
        toy.write_pairs(tmp_path / name, [(f(s), s) for s in sentences for f in (str, misordered)])
    settings = {"base_model": str(toy_base), "rank": 8, "longest_swap": 4}
    model = {"architecture": "editor", "task": "grammar", "model": settings}
    cli("train", toy.write_config(tmp_path / "config.yaml", tmp_path, model, 12))

    corrector = asrfix.load(tmp_path / "out/model")
    for fault in (str, misordered):
        assert [c.text for c in corrector.correct_many(map(fault, toy.TEST))] == toy.TEST


@given(*[st.text("甲乙丙丁戊", min_size=1, max_size=12)] * 2)
def test_swaps_and_the_other_errors_give_the_target_back(source, target):
    example, swaps = split_swaps(Example.of(list(source), list(target)), 4)
    assert sorted(example.target) == sorted(target) and example.source == list(source)
    assert bool(swaps) == (list(example.target) != list(target))
    assert all("".join(swap.made_in(source)) in target for swap in swaps)
