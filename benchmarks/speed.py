"""Time every feature through the command and Python, beside the peers, with peak memory.

Needs `pip install '.[train,benchmark]'`, Debian's sctk, $ASRFIX_DATA and an idle Linux machine.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import insides
import workloads
from sclite import SCLITE

from asrfix.models.folder import ModelFolder
from asrfix.models.phonetic_bert.pretrained import find_base_model
from asrfix.models.phonetic_bert.settings import BertSettings
from asrfix.scoring.report import markdown_table

PARTS = ("race", "features", "engine", "training")
CONTENDERS = ("asrfix", "pycorrector")
COLD_STARTS = 3
# Each set, and about 15,000 characters' worth of its lines.
RACES = {"aishell1": (workloads.NEWS, 1000), "commentary": ("field/test/commentary", 400)}
# A child's peak memory counts its parent's, so a small process stands between.
METER = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(f"{time.perf_counter() - start:.2f} {usage.ru_maxrss / 1024:.0f}")
sys.exit(bool(status))
"""


def contend(name: str, threads: int, lines: Path) -> dict[str, float]:
    base = find_base_model(BertSettings(**ModelFolder.open("zh").config.settings))
    script = Path(__file__).with_name("contender.py")
    command = list(map(str, (sys.executable, script, name, threads, base, lines)))
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        if not process.stdout.readline():
            sys.exit(f"{name} failed; to see why, run: {' '.join(command)}")
        return {"cold": time.perf_counter() - start, **json.loads(process.stdout.readline())}


def race(name: str, threads: int, folder: Path) -> Iterator[list[str]]:
    source, size = RACES[name]
    pairs = workloads.sample(size, source)
    many, one = folder / "many.txt", folder / "one.txt"
    many.write_text("\n".join(pair.hypothesis for pair in pairs), encoding="utf-8")
    one.write_text(pairs[0].hypothesis, encoding="utf-8")
    # The long runs come first, so the cold starts find a converted model and warm disk caches.
    runs = [contend(each, threads, many) for each in CONTENDERS]
    rates = [run["lines_per_second"] for run in runs]
    singles = [1000 * run["single"] for run in runs]
    colds = [
        median(contend(each, threads, one)["cold"] for _ in range(COLD_STARTS))
        for each in CONTENDERS
    ]
    for measure, (ours, theirs), gain in (
        ("Lines per second", rates, rates[0] / rates[1]),
        ("One line at a time, ms", singles, singles[1] / singles[0]),
        ("Cold process to first line, s", colds, colds[1] / colds[0]),
    ):
        yield [name, measure, str(threads), f"{ours:.3g}", f"{theirs:.3g}", f"{gain:.1f}×"]


def python(folder: Path, *arguments: str) -> list[str]:
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout.split()


def features(size: int, only: str, models: Sequence[Path], folder: Path) -> Iterator[list[str]]:
    workloads.write_inputs(folder, size)
    for name, command, call in workloads.jobs(models):
        if not re.search(only, name):
            continue
        figures = python(folder, "-c", METER, sys.executable, "-m", "asrfix", *shlex.split(command))
        called = f"{float(*python(folder, workloads.__file__, call)):.3f}" if call else ""
        yield [name, f"{size:,}", *figures, called]
        if name == "score trn":
            yield ["sclite", f"{size:,}", *python(folder, "-c", METER, *SCLITE), ""]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--parts", nargs="+", choices=PARTS, default=PARTS)
    add("--threads", type=int, nargs="+", default=[1, 2], help="for the race")
    add("--sizes", type=int, nargs="+", default=[1, 1000, 100_000], help="of the features")
    add("--only", default="", metavar="REGEX", help="the features to time")
    add("--models", type=Path, nargs="*", default=[], help="model folders of other architectures")
    options, pairs = parser.parse_args(), workloads.sample(1000)
    with TemporaryDirectory() as name:
        folder = Path(name)
        tables = {
            "race": (
                ("Set", "Measure", "Threads", *CONTENDERS, "Gain"),
                (row for job in product(RACES, options.threads) for row in race(*job, folder)),
            ),
            "features": (
                ("Feature", "Lines", "Command, s", "Peak memory, MB", "Python, s"),
                (
                    row
                    for size in options.sizes
                    for row in features(size, options.only, options.models, folder)
                ),
            ),
            "engine": (("Engine", "Figure"), insides.engine(pairs, folder)),
            "training": (("Training", "Figure"), insides.training(folder)),
        }
        for part in options.parts:
            print(markdown_table(*tables[part]), flush=True)


if __name__ == "__main__":
    main()
