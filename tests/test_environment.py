"""The scripts' choice of a Python, among stand-ins that only give a version and log their calls."""

import shutil
import subprocess

import pytest
from recipe import ROOT

PYTHON = """#!/bin/sh
case $2 in
  import*) echo {version} ;;
  venv) mkdir -p "$3/bin" && cp "$0" "$3/bin/python" ;;
  *) echo "{version} $*" ;;
esac
"""


@pytest.fixture
def run(tmp_path):
    for name in ("test.sh", "pyproject.toml", "local/environment.sh"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    (folder := tmp_path / "bin").mkdir()
    for tool in ("bash", "cksum", "cp", "dirname", "mkdir"):
        (folder / tool).symlink_to(shutil.which(tool))

    def with_pythons(script, **versions):
        for name, version in versions.items():
            (python := folder / name.replace("_", ".")).write_text(PYTHON.format(version=version))
            python.chmod(0o755)
        settings = {"cwd": tmp_path, "env": {"PATH": str(folder)}, "text": True}
        return subprocess.run([folder / "bash", "-c", script], capture_output=True, **settings)

    return with_pythons


def test_without_a_python_for_espnet_the_other_tests_run(run):
    done = run("./test.sh", python3="3.13")
    assert "[train,dev]\n3.13 -m pytest" in done.stdout
    assert "ESPnet's tests are skipped" in done.stderr


def test_a_recipe_says_how_to_get_a_python_for_espnet(run):
    done = run('. local/environment.sh; use_environment "$PWD" espnet', python3="3.13")
    assert (done.returncode, done.stdout) == (1, "")
    assert "ESPnet needs Python 3.11; install it" in done.stderr


def test_a_python_for_espnet_is_found_beside_another_ones_environment(run):
    quick = run("./test.sh --quick", python3="3.13", python3_11="3.11").stdout
    assert "[train,dev]\n3.13 -m pytest" in quick
    assert "-m not slow" in quick
    assert "[espnet,dev]\n3.11 -m pytest" in run("./test.sh").stdout
