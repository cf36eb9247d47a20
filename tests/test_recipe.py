import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def run_recipe(folder, *arguments):
    return subprocess.run(
        [ROOT / "run.sh", *map(str, arguments)],
        cwd=folder,
        env=os.environ | {"ASRFIX_VENV": sys.prefix},
        capture_output=True,
        text=True,
    )


def test_pairs_recipe_runs_skips_and_reruns(tmp_path, corpus, toy_base):
    data, exp = shutil.copytree(corpus, tmp_path / "Li's data, v2"), tmp_path / "my exp"
    options = ["--recipe", "pairs", "--exp", exp.name, "--base-model", toy_base]
    for name in ("train", "dev", "test"):
        options += [f"--{name}", f"{data.name}/{name}"]
    for setting in ("precision='no'", "stages.1.epochs=12", "stages.1.learning_rate=4e-3"):
        options += ["--set", setting]

    def stages_run(*more):
        result = run_recipe(tmp_path, *options, *more)
        assert result.returncode == 0, result.stdout + result.stderr
        return "".join(re.findall(r"Stage (\d) \(.*\)$", result.stderr, re.MULTILINE))

    assert stages_run("--stop-stage", 5) == "45"
    assert stages_run() == "678"
    (result,) = json.loads((exp / "results.json").read_bytes())
    assert (result["system"], result["werr"] > 30) == ("bert", True)
    assert Path(result["baseline"]) == data / "test/hyp"
    assert Path(result["hyp"]).is_file()
    assert f"{result['error_rate']:.2f}%" in (exp / "RESULTS.md").read_text()

    assert stages_run() == ""
    (exp / "RESULTS.md").unlink()
    assert stages_run() == "8"
    assert stages_run("--text", data / "clean.txt", "--stop-stage", 5) == "5"
    for name in ("hyp", "ref"):
        with (data / "train" / name).open("a", encoding="utf-8") as stream:
            stream.write("new 你好\n")
    assert stages_run("--stop-stage", 4) == "4"

    failed = run_recipe(tmp_path, *options, "--stage", 7, "--set", "sead=1")
    assert failed.returncode == 1
    assert "stage 7 (fine-tune) failed" in failed.stderr
    assert "unknown key 'sead'" in (exp / "log/stage7.log").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--recipe", "nonesuch"], "choose from: pairs"),
        (["--recipe", "pairs"], "give --train, --dev and --test"),
        (["--recipe", "pairs", "--stag", "4"], "unknown option --stag"),
        (["--recipe", "pairs", "--stage=x"], "whole number"),
        (["--recipe", "pairs", "--train", ".", "--dev", ".", "--test", "."], "needs the files"),
    ],
)
def test_bad_options_get_one_line(tmp_path, arguments, message):
    result = run_recipe(tmp_path, *arguments)
    assert result.returncode != 0
    assert result.stderr.count("\n") == 1
    assert message in result.stderr
