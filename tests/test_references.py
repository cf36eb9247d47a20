import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asrfix.correct.assembly import Evidence
from asrfix.errors import AsrfixError
from asrfix.formats import references
from asrfix.models.folder import ModelFolder
from asrfix.sources.base import Segment
from asrfix.sources.reference import as_references
from asrfix.sources.utterance import Utterance
from asrfix.text.ngrams import LONGEST_NGRAM, NgramIndex
from asrfix.text.windows import sentence_windows
from asrfix.training.fit_sets import FitSet, documents

NOTES = "闻峤岚负责这次钻探。每段岩芯都要编号，再交给闻峤岚复核。岩芯存放在二号库。"
UNRELATED = "先把土豆切成细丝，用清水冲洗两遍。锅里放油，下蒜末爆香。"
LINE = "这批样品请文乔兰复核一下"


def features_of(corrector, line, material, new):
    """What the material says of the candidate that writes `new`. None if it does not propose it."""
    utterance = Utterance.of(line)
    [segment] = (Segment(utterance, w) for w in sentence_windows(utterance.view.tokens))
    for source in as_references([material]).sources(corrector.model.phonetic):
        source = source.read([segment])
        for candidate in source.propose(segment, {}):
            if "".join(candidate.tokens) == new:
                return source.features(segment, candidate)
    return None


@given(st.text("甲乙丙", max_size=30), st.text("甲乙丙", min_size=1, max_size=LONGEST_NGRAM))
def test_counts_agree_with_a_plain_search(text, ngram):
    assert NgramIndex(text).count(ngram) == sum(text.startswith(ngram, i) for i in range(len(text)))


@given(st.text("甲乙", max_size=20), *[st.text("甲乙", max_size=3)] * 3)
def test_every_ngram_around_a_span_is_found(text, left, middle, right):
    least = int(not middle)
    possible = {
        left[len(left) - before :] + middle + right[:after]
        for before in range(least, len(left) + 1)
        for after in range(least, len(right) + 1)
    }
    expected = {ngram for ngram in possible if ngram in text and len(ngram) <= LONGEST_NGRAM}
    assert {ngram for ngram, _ in NgramIndex(text).around(left, middle, right)} == expected


def test_ngrams_ignore_case_and_punctuation_but_not_the_word():
    index = NgramIndex(["用", "Redis", "，", "存"])
    assert index.count(index.encoded(["用", "redis", "存"])) == 1
    assert index.count(index.encoded(["用", "rust", "存"])) == 0


@pytest.mark.parametrize("material", [NOTES, "聞嶠嵐負責這次鑽探，再交給聞嶠嵐複核。"])
def test_a_name_in_no_dictionary_is_proposed_and_supported(corrector, material):
    found = features_of(corrector, LINE, material, "闻峤岚")
    assert found["reference.new_term_gain"] > 5
    assert "reference.old_length" not in found


def test_unrelated_material_changes_nothing(corrector):
    lines = [LINE, "图书管今天不开门"]
    assert corrector.correct_many(lines, references=[UNRELATED]) == corrector.correct_many(lines)


def test_the_material_speaks_for_the_written_word_too(corrector):
    material = as_references(["他把书架叫作图书管。"])
    [sets] = corrector.confusion_sets(Evidence([Utterance.of("图书管不开门")], references=material))
    [found] = (o.features for each in sets for o in each.options if o.candidate.tokens == ("馆",))
    assert found["reference.old_gain"] > 0
    assert "reference.new_gain" not in found


def test_latin_words_mend_near_spellings_but_not_mere_sound_alikes(corrector):
    lines = ["数据都在geolog里", "数据都在geolg里", "今年的eps很高", "飞船的尾焰很长"]
    found = corrector.correct_many(lines, references=["用GeoLog、Opus和Maven登记。"])
    assert [each.text for each in found] == ["数据都在GeoLog里"] * 2 + lines[2:]


@pytest.mark.parametrize("given", ["一段文字", [None]])
def test_references_are_a_list_of_texts(corrector, given):
    with pytest.raises(TypeError, match="reference"):
        corrector.correct(LINE, references=given)


def test_the_limit_is_for_all_references_together(monkeypatch):
    monkeypatch.setattr(references, "MOST_CHARACTERS", 50)
    with pytest.raises(AsrfixError, match="over 50 characters"):
        as_references([NOTES, NOTES])


@pytest.fixture
def trusting_model(tmp_path):
    """The shipped model, made to follow any term of the material."""
    folder = shutil.copytree(ModelFolder.open("zh").path, tmp_path / "model")
    config = json.loads((folder / "config.json").read_bytes())
    for stage in ("pruning", "final"):
        config["rescorer"][stage]["candidate"]["reference.new_term_gain"] = 5
    (folder / "config.json").write_text(json.dumps(config))
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("flags", [(), ("--nj", "2")])
def test_the_command_passes_on_both_options(cli, tmp_path, trusting_model, flags):
    (tmp_path / "notes.md").write_text(NOTES, "utf-8")
    (tmp_path / "in.txt").write_text(f"{LINE}\n感谢观看\n", "utf-8")
    options = "--reference", tmp_path / "notes.md", "--drop-hallucinations", *flags
    cli(
        "correct",
        tmp_path / "in.txt",
        "--model",
        trusting_model,
        "-o",
        tmp_path / "o.txt",
        *options,
    )
    assert (tmp_path / "o.txt").read_text("utf-8") == "这批样品请闻峤岚复核一下\n\n"


def test_a_bad_reference_stops_the_command_before_any_output(refused, tmp_path):
    (tmp_path / "in.txt").write_text(LINE, "utf-8")
    assert "gone.txt" in refused(
        "correct", tmp_path / "in.txt", "--reference", tmp_path / "gone.txt"
    )


def test_the_fit_gives_each_document_its_own_material(tmp_path):
    (tmp_path / "reference").mkdir()
    (tmp_path / "reference/drilling.txt").write_text(NOTES, "utf-8")
    for name in ("hyp", "ref"):
        (tmp_path / name).write_text(f"drilling-1 {LINE}\ncooking-1 {LINE}\n", "utf-8")
    found = [each.references for each, _ in documents(FitSet(pairs=tmp_path, documents=True))]
    assert found == [as_references([NOTES]), None]
