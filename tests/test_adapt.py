import json

import pytest
import toy

import asrfix
from asrfix.formats.pairs import Pair, read_pairs, read_sentences
from asrfix.lang.noise_profile import NoiseProfile
from asrfix.models.folder import ModelContents, ModelFolder, write_folder
from asrfix.models.phonetic_bert.settings import BertSettings


@pytest.fixture
def adapt(spawn):
    """In a process of its own, since Accelerate fixes the precision for a whole process."""

    def run(*arguments):
        process = spawn("adapt", *arguments)
        output, errors = process.communicate()
        assert process.returncode == 0, errors.decode()
        return output.decode()

    return run


def habit(sentence):
    """An error that the toy model has never met."""
    return sentence.replace("今天", "今午").replace("明天", "明午")


def test_a_new_habit_is_learnt_and_the_gain_reported(adapt, tmp_path, toy_model):
    pairs = toy.write_pairs(
        tmp_path / "pairs", [(f(s), s) for s in toy.SENTENCES for f in (habit, str) * 20]
    )
    files = ["--hyp", pairs / "hyp", "--ref", pairs / "ref", "-o", tmp_path / "mine"]
    report = adapt(*files, "--model", toy_model)
    assert "Before adapting" in report
    assert "fewer errors" in report
    lines = [habit(s) for s in toy.SENTENCES if habit(s) != s]
    right = [
        sum(r.text in toy.SENTENCES for r in asrfix.load(model).correct_many(lines))
        for model in (toy_model, tmp_path / "mine")
    ]
    assert right[0] < right[1] > 0.8 * len(lines)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mine", "pairs"]


def test_no_gain_is_said_plainly(adapt, tmp_path, toy_model):
    rows = ({"text": s, "pred_text": s} for s in toy.SENTENCES)
    (path := tmp_path / "m.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert "is no better" in adapt(
        "--hyp", path, "--ref", path, "-o", tmp_path / "m", "--model", toy_model
    )


def test_text_alone_is_enough(adapt, tmp_path, corpus, toy_model):
    report = adapt("--text", corpus / "clean.txt", "-o", tmp_path / "m", "--model", toy_model)
    assert "synthetic errors" in report
    assert asrfix.load(tmp_path / "m").correct(toy.TEST[0]).text == toy.TEST[0]


@pytest.fixture
def planned(monkeypatch, tmp_path):
    """The config that adapting would train, with its files in place."""
    from asrfix.training import adaptation

    def stop(config, **_):
        raise InterruptedError(config)

    def plan(pairs):
        with pytest.raises(InterruptedError) as stopped:
            adaptation.adapt(pairs, [], tmp_path / "m", "zh", None, 0.02, 0)
        return stopped.value.args[0]

    monkeypatch.setattr(adaptation, "train", stop)
    return plan


@pytest.mark.slow
def test_style_is_neither_counted_nor_learnt(planned):
    pairs = [Pair(f"{toy.substituted(s)} 2次", f"{s[:2]}，{s[2:]}二次。") for s in toy.SENTENCES]
    config = planned(pairs)
    for folder in (config.stages[0].data[0].pairs, *config.dev.pairs):
        found = list(read_pairs(folder))
        assert found
        assert all(ref[:-3] in toy.SENTENCES and toy.substituted(ref) == hyp for hyp, ref in found)
    profile = NoiseProfile.read(config.noise.profile)
    assert (profile.deletion_rate, profile.substituted.keys()) == (0, toy.HOMOPHONES.keys())


@pytest.mark.slow
@pytest.mark.parametrize("copies", [1, 50])
def test_general_text_has_its_share_of_each_stage_and_of_the_fit(planned, copies):
    config, total = planned([Pair(habit(s), s) for s in toy.SENTENCES] * copies), 0
    for stage in config.stages:
        sizes = {
            source.name: source.repeat * sum(len(pair.reference) + 2 for pair in source.read())
            for source in stage.data
        }
        assert sizes["general"] / sum(sizes.values()) == pytest.approx(0.2, abs=0.01)
        total += sum(sizes.values())
    assert total < 382_000
    fitted = list(read_pairs(config.dev.fit_sets[1].pairs))
    assert 0.2 < sum(hyp != ref for hyp, ref in fitted) / len(fitted) <= 0.5
    assert {ref for _, ref in fitted}.isdisjoint(read_sentences(stage.data[-1].text))


@pytest.mark.parametrize(("task", "has_pairs"), [("spelling", False), ("grammar", True)])
def test_the_task_is_kept(adapt, tmp_path, corpus, toy_model, task, has_pairs):
    parent, folder = tmp_path / "parent", ModelFolder.open(toy_model)
    settings = BertSettings(**folder.config.settings)
    contents = ModelContents(settings, folder.tensors, folder.vocabulary)
    write_folder(
        parent, folder.config.architecture, contents, 0.5, "zh", task, folder.config.rescorer
    )
    pairs = ["--hyp", corpus / "train/hyp", "--ref", corpus / "train/ref"]
    given = pairs if has_pairs else ["--text", corpus / "clean.txt"]
    adapt(*given, "-o", tmp_path / "m", "--model", parent)
    adapted = asrfix.load(tmp_path / "m")
    assert adapted.task == task
    assert adapted.correct("老师今天打扫防间").text == "老师今天打扫房间"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--hyp", "few.txt", "-o", "m"], "give --hyp and --ref"),
        (["--text", "few.txt", "-o", "m"], "at least 50"),
        (["--text", "few.txt", "-o", "."], "holds other files"),
    ],
)
def test_mistakes_get_one_line(refused, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "few.txt").write_text("\n".join(toy.TEST), "utf-8")
    assert message in refused("adapt", *arguments)
