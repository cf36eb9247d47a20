"""What sets spelling and grammar apart: their noise, their edits and their recipes."""

import json
from pathlib import Path
from random import Random

import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st
from recipe import ROOT, run_recipe, stages_run

from asrfix import Corrector
from asrfix.errors import AsrfixError
from asrfix.lang.zh.confusion_sets import read_alikes
from asrfix.models.proposals import Proposing
from asrfix.text.spans import Proposal
from asrfix.text.windows import sentence_windows
from asrfix.training.config import read_config
from asrfix.training.noise import Noise, Rates

CONFIGS = [p for t in ("sighan", "cged", "conll14") for p in sorted(ROOT.glob(f"conf/{t}/*.yaml"))]


def edited(text, start, end, tokens, lang, task):
    proposer = Proposing(lambda lines: [[Proposal(start, end, tokens, 0.9)] for _ in lines])
    return Corrector(proposer, 0.5, lang, task=task).correct(text).text


@pytest.mark.parametrize(
    ("text", "start", "end", "tokens", "expected"),
    [
        ("However it works .", 1, 1, [","], "However , it works ."),
        ("However it works.", 1, 1, [","], "However, it works."),
        ("However it works", 1, 1, [","], "However, it works"),
        ("He said, that it works.", 2, 3, [], "He said that it works."),
        ("He said , that it works .", 2, 3, [], "He said that it works ."),
        ("Tea, coffee.", 1, 2, ["and"], "Tea and coffee."),
        ("Tea and coffee.", 1, 2, [","], "Tea, coffee."),
        ("The people likes it", 0, 2, ["People"], "People likes it"),
        ("the end", 0, 1, ["The"], "The end"),
        ("It costs 3.5 or 1,000", 3, 4, [], "It costs 3.5 or 1,000"),
        ("It costs 3.5 or 1,000", 7, 8, ["."], "It costs 3.5 or 1,000"),
        ("a well-known man", 1, 2, ["good"], "a well-known man"),
        ("a well-known man", 2, 2, ["the"], "a well-known man"),
        ("see example.com now", 1, 2, ["examples"], "see example.com now"),
    ],
)
def test_english_grammar_edits(text, start, end, tokens, expected):
    assert edited(text, start, end, tokens, "en", "grammar") == expected


def test_each_task_has_its_own_chinese_edits():
    def by_task(*proposal):
        return [edited("他来了", *proposal, "zh", task) for task in ("asr", "spelling", "grammar")]

    assert by_task(0, 1, ["她"]) == ["他来了", "她来了", "她来了"]
    assert by_task(2, 3, []) == ["他来", "他来了", "他来"]
    assert by_task(3, 3, ["。"]) == ["他来了", "他来了", "他来了。"]


@given(st.text("字。”", min_size=1, max_size=200))
def test_sentence_windows_own_every_place_once(text):
    found = list(sentence_windows(text))
    assert [place for window in found for place in window.owned] == list(range(len(text) + 1))
    assert not any("。字" in text[window.start : window.end] for window in found)


def test_confusion_sets_in_each_layout(tmp_path):
    path = tmp_path / "sets.txt"
    path.write_text("漢字\t同音\r\n門\t們\t問\r\n\r\n,甲\n门:闷\n人,入人\n", "utf-8")
    assert read_alikes([path]) == {"人": "入", "门": "们问闷"}
    path.write_text("人,入\nnot a row\n", "utf-8")
    with pytest.raises(AsrfixError, match=r"sets\.txt:2"):
        read_alikes([path])


def test_spelling_noise_draws_on_the_sets_at_its_rate(corpus):
    noise = Noise(substitution_rate=0.15, sound_alikes=[corpus / "sounds"])
    (line,) = noise.noiser("spelling", "zh", Rates()).noise(["房间" * 2000], Random(0))
    assert (len(line), set(line)) == (4000, {"房", "防", "间"})
    assert line.count("防") == pytest.approx(300, abs=50)


@pytest.mark.parametrize(
    ("lang", "written", "meant"), [("zh", "我门很忙", "我们很忙"), ("en", "he go", "he goes")]
)
def test_habits_are_made_again(tmp_path, lang, written, meant):
    pairs = toy.write_pairs(tmp_path / "pairs", [(written, meant)] * 4)
    noise = Noise(substitution_rate=0, deletion_rate=0, insertion_rate=0, habits=[pairs])
    lines = noise.noiser("grammar", lang, Rates()).noise([meant] * 400, Random(0))
    assert set(lines) == {written, meant}
    assert lines.count(written) == pytest.approx(200, abs=40)


def test_english_slips_are_learners_errors():
    noiser = Noise().noiser("grammar", "en", Rates())
    lines = set(noiser.noise(["She reads the books in London."] * 500, Random(0)))
    wanted = ("read the books in", "reads books in", "reads the book in", "reads the books of")
    assert {f"She {middle} London ." for middle in wanted} <= lines
    assert all("London" in line for line in lines)


@pytest.mark.parametrize("path", CONFIGS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_the_task_configs_are_valid(path):
    sets = ["paths.sound_alikes=[a]", "paths.look_alikes=[b]"] * (path.parent.name == "sighan")
    config = read_config(path, ["paths.data=data", *sets])
    assert config.goal.metric == {"conll14": "m2"}.get(path.parent.name, path.parent.name)


def write(path, lines):
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return path


def quick(base, *settings):
    settings = ("precision='no'", "batch_tokens=256", "accumulate=1", *settings)
    return ["--base-model", base, *(f"--set={s}" for s in settings)]


def test_the_sighan_recipe_from_official_files(tmp_path, corpus, toy_base):
    essays = (
        f'<ESSAY><TEXT><PASSAGE id="A-{i}">{toy.substituted(meant)}</PASSAGE></TEXT>\n'
        f'<MISTAKE id="A-{i}" location="7"><WRONG>{toy.substituted(meant)[4:]}</WRONG>'
        f"<CORRECTION>{meant[4:]}</CORRECTION></MISTAKE></ESSAY>"
        for i, meant in enumerate(toy.TRAIN)
    )
    test = write(
        tmp_path / "TestInput.txt", ["(pid=1)\t老師今天打掃防間", "(pid=2)\t學生明天修理電腦"]
    )
    write(tmp_path / "TestTruth.txt", ["1, 7, 房", "2, 0"])
    options = ["--recipe", "sighan", "--system", "bert", "--exp", tmp_path / "exp", "--test", test]
    options += ["--train", write(tmp_path / "train.sgml", essays)]
    options += ["--sound-alikes", corpus / "sounds", "--look-alikes", corpus / "shapes"]
    options += quick(toy_base, "stages.1.epochs=25", "stages.1.learning_rate=4e-3")
    assert stages_run(tmp_path, *options) == "1678"
    (record,) = json.loads((tmp_path / "exp/results.json").read_text("utf-8"))
    assert Path(record["ref"]).read_text("utf-8") == "1 老师今天打扫房间\n2 学生明天修理电脑\n"
    assert record["task_scores"]["correction"]["f_score"] == 100
    assert Path(record["hyp"]).with_name("sighan.txt").read_text("utf-8") == "1, 7, 房\n2, 0\n"
    assert stages_run(tmp_path, *options) == ""


def test_the_cged_recipe_with_an_ensemble(tmp_path, toy_base):
    def unit(fault, sentences):
        return "".join(f"{fault(sentence)}。" for sentence in sentences)

    pairs = [toy.TRAIN[i : i + 2] for i in range(0, len(toy.TRAIN), 2)]
    documents = (
        f'<DOC><TEXT id="1">\n{unit(toy.with_extra, two)}\n</TEXT>\n'
        f"<CORRECTION>\n{unit(str, two)}\n</CORRECTION></DOC>"
        for two in pairs
    )
    nlpcc = (f"1\t1\t{toy.with_extra(meant)}\t{meant}" for meant in toy.TRAIN)
    options = ["--recipe", "cged", "--system", "tmu_small", "--seeds", 2, "--exp", tmp_path / "exp"]
    options += ["--train", write(tmp_path / "train.xml", documents)]
    options += ["--nlpcc", write(tmp_path / "nlpcc.txt", nlpcc)]
    for name, sentences in {"dev": toy.DEV, "test": toy.TEST}.items():
        units = write(tmp_path / f"{name}.txt", [f"a\t{unit(toy.with_extra, sentences[:2])}"])
        truth = write(tmp_path / f"{name}_truth.txt", ["a, 5, 5, R", "a, 15, 15, R"])
        options += [f"--{name}", units, f"--{name}-truth", truth]
    options += quick(
        toy_base, "model.width=32", "stages.1.epochs=12", "stages.1.learning_rate=4e-3"
    )
    assert stages_run(tmp_path, *options) == "167678"
    (record,) = json.loads((tmp_path / "exp/results.json").read_text("utf-8"))
    assert record["task_scores"]["position"]["f_score"] == 100


@pytest.mark.slow
def test_the_conll_recipe_reads_m2(tmp_path):
    def m2(name, things):
        edit = "A 1 2|||SVA|||likes|||REQUIRED|||-NONE-|||0\n"
        return write(tmp_path / name, (f"S She like the {thing} .\n{edit}" for thing in things))

    options = ["--recipe", "conll14", "--system", "transformer_big", "--exp", tmp_path / "exp"]
    options += ["--train", m2("train.m2", ["tea", "sea", "cat", "house", "town", "man", "water"])]
    options += ["--dev", m2("dev.m2", ["cat"]), "--test", m2("test.m2", ["tea"])]
    sizes = ("model.layers=1", "model.width=32", "model.feed_forward=32", "model.heads=2")
    options += [f"--set={setting}" for setting in (*sizes, "stages.0.epochs=2")]
    assert stages_run(tmp_path, *options) == "1678"
    trained = (tmp_path / "exp/data/train/ref").read_text("utf-8")
    assert (trained.count("She likes the"), "tea" in trained, "cat" in trained) == (5, False, False)
    (record,) = json.loads((tmp_path / "exp/results.json").read_text("utf-8"))
    assert record["task_scores"]["gold"] == 1


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["sighan"], "--train and --test"),
        (["sighan", "--system", "x"], "pinyin"),
        (["cged", "--train", "a", "--test", "b"], "--dev-truth"),
        (["conll14", "--train", "a", "--test", "b", "--seeds", "0"], "--seeds"),
    ],
)
def test_a_task_recipe_says_what_it_lacks(tmp_path, arguments, problem):
    status, output = run_recipe(tmp_path, "--recipe", *arguments)
    assert (status, output.count("\n")) == (1, 1)
    assert problem in output
