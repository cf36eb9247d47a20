"""Run the recipes as a user does."""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def start_recipe(folder, *arguments):
    return subprocess.Popen(
        [ROOT / "run.sh", *map(str, arguments)],
        cwd=folder,
        env=os.environ | {"ASRFIX_VENV": sys.prefix},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )


def run_recipe(folder, *arguments):
    """Return the exit status and all that was printed."""
    process = start_recipe(folder, *arguments)
    output = process.communicate()[0]
    return process.returncode, output


def stages_run(folder, *arguments):
    status, output = run_recipe(folder, *arguments)
    assert status == 0, output
    return "".join(re.findall(r"Stage (\d) \(.*\)$", output, re.MULTILINE))
