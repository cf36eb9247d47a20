import json
import re
import shutil
from functools import partial
from pathlib import Path

import pytest
from recipe import run_recipe, stages_run


def test_pairs_recipe_runs_skips_and_reruns(tmp_path, corpus, toy_base):
    data, exp = shutil.copytree(corpus, tmp_path / "Li's data, v2"), tmp_path / "my exp"
    options = ["--recipe", "pairs", "--exp", exp.name, "--base-model", toy_base]
    for name in ("train", "dev", "test"):
        options += [f"--{name}", f"{data.name}/{name}"]
    for setting in ("precision='no'", "stages.1.epochs=12", "stages.1.learning_rate=4e-3"):
        options += ["--set", setting]

    run = partial(stages_run, tmp_path, *options)
    assert run("--stop-stage", 5) == "45"
    assert run() == "678"
    (result,) = json.loads((exp / "results.json").read_bytes())
    assert (result["system"], result["werr"] > 30) == ("bert", True)
    assert Path(result["baseline"]) == data / "test/hyp"
    assert Path(result["hyp"]).is_file()
    assert f"{result['error_rate']:.2f}%" in (exp / "RESULTS.md").read_text()

    assert run() == ""
    (exp / "RESULTS.md").unlink()
    assert run() == "8"
    assert run("--text", data / "clean.txt", "--stop-stage", 5) == "5"
    for name in ("hyp", "ref"):
        with (data / "train" / name).open("a", encoding="utf-8") as stream:
            stream.write("new 你好\n")
    assert run("--stop-stage", 4) == "4"

    status, output = run_recipe(tmp_path, *options, "--stage", 7, "--set", "sead=1")
    assert status == 1
    assert re.search(r"stage 7 \(fine-tune\) failed: .*'sead'.*log/stage7.log$", output)
    assert "unknown key 'sead'" in (exp / "log/stage7.log").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--recipe", "nonesuch"], "choose from: aishell1"),
        (["--corrector", "lstm"], "one of: fastcorrect ar"),
        (["--num-nodes", "2"], "needs --slurm"),
        (["--text", "nowhere.txt"], "nowhere.txt: no such file"),
        (["--exp", "a,b"], "comma"),
        (["--recipe", "custom", "--train", ".", "--dev", ".", "--test", "."], "wav.scp and text"),
        (["--recipe", "pairs"], "give --train, --dev and --test"),
        (["--recipe", "pairs", "--stag", "4"], "unknown option --stag"),
        (["--recipe", "pairs", "--stage=x"], "whole number"),
        (["--recipe", "pairs", "--train", ".", "--dev", ".", "--test", "."], "needs the files"),
    ],
)
def test_bad_options_get_one_line(tmp_path, arguments, message):
    status, output = run_recipe(tmp_path, *arguments)
    assert status != 0
    assert output.count("\n") == 1
    assert message in output
