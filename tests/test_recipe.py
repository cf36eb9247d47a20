import json
import re
import shutil
from functools import partial
from pathlib import Path

import pytest
from recipe import run_recipe, stages_run

import asrfix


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
    assert (result["system"], result["werr"] > 30) == ("bert_fastcorrect", True)
    assert Path(result["baseline"]) == data / "test/hyp"
    assert Path(result["hyp"]).is_file()
    assert f"{result['error_rate']:.2f}%" in (page := (exp / "RESULTS.md").read_text())
    assert f"asrfix {asrfix.__version__}, 20" in page
    assert "    ./run.sh --recipe pairs --exp my\\ exp" in page
    assert f"occur in training: 0 of {result['lines']} in test" in page
    assert "The shipped model has no row" in page

    assert run() == ""
    (exp / "RESULTS.md").unlink()
    assert stages_run(tmp_path, *options[:4], "--test", data / "train", "--stage", 8) == "8"
    assert re.search(r"training: ([1-9]\d*) of \1 in train", (exp / "RESULTS.md").read_text())

    def contents():
        return {path: path.read_bytes() for path in exp.glob("corrector/*/*") if path.is_file()}

    before = contents()
    status, output = run_recipe(tmp_path, *options, "--stage", 7, "--mask-ratio", 0.3)
    assert status == 1
    assert re.search(
        r"stage 7 \(fine-tune\) failed: .*'pretrain' has not .*log/stage7_p0.3", output
    )
    status, output = run_recipe(tmp_path, *options, "--stage", 8, "--corrector", "ar")
    assert (status, "corrector_bert_transformer" in output) == (1, True)
    assert run("--stage", 7, "--set", "stages.1.epochs=1") == "78"
    assert (
        len(list(exp.glob("results_*/RESULTS.md"))) == len(list(exp.glob("corrector_*/model"))) == 1
    )
    assert contents() == before

    assert run("--text", data / "clean.txt", "--stop-stage", 5) == "5"
    for name in ("hyp", "ref"):
        with (data / "train" / name).open("a", encoding="utf-8") as stream:
            stream.write("new 你好\n")
    assert run("--stop-stage", 4) == "4"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--recipe", "nonesuch"], "choose from: aishell1"),
        (["--corrector", "lstm"], "one of: fastcorrect ar"),
        (["--num-nodes", "2"], "needs --slurm"),
        (["--text", "nowhere.txt"], "nowhere.txt: no such file"),
        (["--exp", "a,b"], "comma"),
        (["--set", "sead=1"], "unknown key 'sead'"),
        (["--recipe", "pairs", "--stop-stage", "3"], "has stages 4 5 6 7 8"),
        (["--pretrain", "false", "--stage", "5", "--stop-stage", "6"], "no stage from 5 to 6"),
        (["--asr-model", ".", "--early-epochs", "2"], "--early-epochs has no effect with"),
        (["--pretrain", "false", "--copies", "3"], "--copies has no effect"),
        (["--recipe", "pairs", "--asr-set", "a=1"], "unknown option"),
        (["--speeds", "fast"], "--speeds takes numbers"),
        (["--start-from", "nowhere"], "--start-from takes"),
        (["--recipe", "custom", "--train", ".", "--dev", ".", "--test", "."], "wav.scp and text"),
        (["--recipe", "pairs"], "give --train"),
        (["--recipe", "pairs", "--stag", "4"], "unknown option --stag"),
        (["--recipe", "pairs", "--stage=x"], "whole number"),
        (["--recipe", "pairs", "--train", ".", "--dev", ".", "--test", "."], "needs the files"),
    ],
)
def test_bad_options_get_one_line(tmp_path, arguments, message):
    status, output = run_recipe(tmp_path, "--exp", "exp", *arguments)
    assert status != 0
    assert output.count("\n") == 1
    assert message in output
