"""The scripts' choice of a Python, among stand-ins that only give a version and log their calls."""

import shutil
import subprocess

import pytest
from recipe import ROOT

PYTHON = """#!/bin/sh
case $2 in
  import*) echo {version} ;;
  venv) mkdir -p "$4/bin" && cp "$0" "$4/bin/python" && cp "$0" "$4/bin/pip" ;;
  pytest) echo "{version} $*" && [ "$FAILING" != {version} ] ;;
  *) echo "{version} $*" ;;
esac
"""


@pytest.fixture
def run(tmp_path):
    for name in ("test.sh", "pyproject.toml", ".python-version", "local/environment.sh"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    (folder := tmp_path / "bin").mkdir()
    for tool in ("bash", "cat", "cksum", "cp", "dirname", "mkdir", "mktemp", "rm"):
        (folder / tool).symlink_to(shutil.which(tool))

    def with_pythons(script, **versions):
        for name, version in versions.items():
            (python := folder / name.replace("_", ".")).write_text(PYTHON.format(version=version))
            python.chmod(0o755)
        settings = {"cwd": tmp_path, "env": {"PATH": str(folder)}, "text": True}
        return subprocess.run([folder / "bash", "-c", script], capture_output=True, **settings)

    return with_pythons


def test_without_a_python_for_espnet_the_other_tests_run(run):
    done = run("./test.sh", python3="3.14")
    assert "[train,dev]\n3.14 -m pytest" in done.stdout
    assert "its tests are skipped" in done.stderr


def test_a_recipe_says_how_to_get_a_python_for_espnet(run):
    done = run('. local/environment.sh; use_environment "$PWD" espnet', python3="3.14")
    assert (done.returncode, done.stdout) == (1, "")
    assert "ESPnet needs Python 3.13 or 3.12; install one" in done.stderr


def test_each_environment_gets_its_own_python(run):
    quick = run("./test.sh --quick", python3="3.15", python3_14="3.14", python3_12="3.12").stdout
    assert "[train,dev]\n3.14 -m pytest" in quick
    assert "-m not slow" in quick
    assert "espnet" not in quick
    whole = run("./test.sh")
    assert whole.returncode == 0
    assert whole.stdout.startswith("3.14 -m pytest")
    assert "[espnet,dev]\n3.12 -m pytest tests/test_espnet.py" in whole.stdout


@pytest.mark.parametrize("version", ["3.13", "3.14"])
def test_a_failure_in_either_environment_fails_the_run(run, version):
    assert run(f"FAILING={version} ./test.sh", python3="3.14", python3_13="3.13").returncode == 1


def test_an_environment_of_an_older_python_is_replaced(run, tmp_path):
    assert "3.12 -m pytest" in run("./test.sh --quick", python3="3.12").stdout
    (tmp_path / "pyproject.toml").write_text("# upgraded")
    assert "3.14 -m pytest" in run("./test.sh --quick", python3="3.14").stdout
