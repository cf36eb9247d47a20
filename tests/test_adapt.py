import json

import pytest
import toy

import asrfix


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
