import json
from dataclasses import replace
from random import Random

import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st
from recipe import stages_run
from tokenizers import Tokenizer

import asrfix
from asrfix import NBest
from asrfix.engines.causal_lm import FILES, NAME, REVISION, TOKENISER, LanguageModel, prefix_trees
from asrfix.lang.en.dictionary import pronunciations
from asrfix.lang.en.noise import EnglishNoiser
from asrfix.lang.noise_profile import NoiseProfile
from asrfix.models.hub import find_files


@pytest.fixture(scope="module")
def english(private_cache):
    return asrfix.load(lang="en")


def test_candidates_are_mixed_in_the_first_ones_case_and_punctuation(english):
    texts = [
        "Well, she red the letter and then shut the doer.",
        "well she read the letter and then shut the doer",
        "well she red the letter and then shut the door",
    ]
    meant = "Well, she read the letter and then shut the door."
    assert english.correct(NBest(texts, [-1, -1.5, -1.6])).text == meant
    assert english.correct(NBest([text.upper() for text in texts])).text == meant.upper()


def test_words_are_added_and_dropped_with_their_spaces(english):
    added = NBest(["He sat at end of the table.", "he sat at the end of the table"], [-1, -1])
    dropped = NBest(["He sat at the the end of it.", "he sat at the end of it"], [-1, -1])
    assert english.correct(added).text == "He sat at the end of the table."
    assert english.correct(dropped).text == "He sat at the end of it."


def test_a_single_line_loses_its_non_words(english):
    assert (
        english.correct("IT WAS A BEAUTIFULL MORNING IN JUNE").text
        == "IT WAS A BEAUTIFUL MORNING IN JUNE"
    )


@pytest.mark.parametrize(
    "text",
    [
        "I think Zorblatt's team shipped v2.1 on 3 May, see https://a.example/teh.",
        "She ordered an iced matcha and a poke bowl after her pilates class.",
        "Je voudrais acheter une maison près de la rivière avec mes enfants.",
        "Wir haben gestern den ganzen Nachmittag im Garten gearbeitet.",
        "这个月的水电废还没有交",
        "",
    ],
)
def test_right_text_and_other_languages_pass_through(english, text):
    assert english.correct(text).text == text


def test_terms_are_found_by_sound_but_spare_ordinary_words(english):
    terms = ["Kubernetes", "JSON", "Redis"]
    written = "Jason said we deploy on cuber netties, and what I read is true."
    assert english.correct(written, terms).text == written.replace("cuber netties", "Kubernetes")


def test_a_model_of_another_language_is_refused(refused, toy_model, corpus):
    assert "a model for 'zh'" in refused(
        "correct", corpus / "test/hyp", "--lang", "en", "--model", toy_model
    )


def test_noise_sounds_alike_and_keeps_case_and_punctuation():
    noiser = EnglishNoiser(NoiseProfile(substitution_rate=0.5, deletion_rate=0, insertion_rate=0))
    lines = noiser.noise(["Write, <unk> 42."] * 200, Random(0))
    words = [line.removesuffix(", <unk> 42.") for line in lines]
    assert 70 < words.count("Write") < 130
    assert max(set(words) - {"Write"}, key=words.count) == "Right"
    assert all(word.lower() in pronunciations() and word[0].isupper() for word in words)


@pytest.mark.slow
def test_the_pairs_recipe_trains_on_english(tmp_path):
    who, what = ["WE", "THEY", "YOU", "I"], ["WRITE LETTERS", "SEE SHIPS", "DON'T KNOW WHY"]
    when = [f"{a} {b}" for a in ("ON", "EVERY", "NEXT") for b in ("MONDAY", "FRIDAY", "SUNDAY")]
    lines = [f"{a} {b} {c}" for a in who for b in what for c in when]
    Random(0).shuffle(lines)
    options = ["--recipe", "pairs", "--lang", "en", "--exp", "exp"]
    for name, part in {"train": lines[:80], "dev": lines[80:94], "test": lines[94:]}.items():
        wrong = [
            s.replace("WRITE", "RIGHT").replace("SEE", "SEA").replace("KNOW", "KNOT") for s in part
        ]
        options += [
            f"--{name}",
            toy.write_pairs(tmp_path / name, zip(wrong + part, part * 2, strict=True)),
        ]
    for setting in (
        "model.width=64",
        "stages.1.epochs=25",
        "stages.1.learning_rate=4e-3",
        "precision='no'",
    ):
        options += ["--set", setting]
    assert stages_run(tmp_path, *options) == "45678"
    assert json.loads((tmp_path / "exp/results.json").read_bytes())[0]["werr"] > 80


def test_the_recognisers_confidence_counts(english):
    text = "IT WAS A BEAUTIFULL MORNING IN JUNE"
    bold = replace(english, min_confidence=0.1)
    sure, doubtful = (bold.correct(NBest([text], confidences=[p] * len(text))) for p in (0.8, 0.1))
    assert sure.edits[0].confidence < doubtful.edits[0].confidence


@given(st.lists(st.lists(st.integers(0, 2), min_size=2, max_size=80).map(tuple), max_size=30))
def test_prefix_trees_hold_every_sequence_with_parents_first(sequences):
    trees = list(prefix_trees(sequences))
    assert all(any(ids[:-1] in tree for tree in trees) for ids in sequences)
    for tree in trees:
        assert len(tree) <= 256
        assert all(tree[prefix[:-1]] < node for prefix, node in tree.items() if prefix[:-1])


def test_gains_from_a_tree_are_those_of_the_original_model(english):
    transformers = pytest.importorskip("transformers")
    import torch

    original = transformers.AutoModelForCausalLM.from_pretrained(
        find_files(NAME, REVISION, FILES), dtype=torch.float32
    )
    tokeniser = Tokenizer.from_file(str(find_files(NAME, REVISION, FILES) / TOKENISER))

    def log_probability(text):
        ids = torch.tensor([[0, *tokeniser.encode(text).ids]])
        return -original(ids, labels=ids).loss.item() * (ids.shape[1] - 1)

    written = "The ship left the harbour at down and sailed north."
    others = [
        written.replace(*change)
        for change in (("down", "dawn"), ("left the", "lifted"), (" and", ""))
    ]
    expected = [log_probability(other) - log_probability(written) for other in others]
    gains = LanguageModel(None, 1).gains([(written, other) for other in others])
    # Rounding to int8 moves a gain by about 0.8, so this allows three times that.
    assert gains == pytest.approx(expected, abs=2.5)
