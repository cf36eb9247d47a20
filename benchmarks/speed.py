"""Time asrfix beside pycorrector's MacBertCorrector, and measure the commands' memory.

Needs `pip install '.[train,benchmark]'`, $ASRFIX_DATA and an otherwise idle Linux machine.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from evaluation_data import data_folder

from asrfix.data.pairs import Pair, read_pairs
from asrfix.data.pseudo import write_pairs
from asrfix.models.bert.pretrained import find_base_model
from asrfix.models.bert.settings import BertSettings
from asrfix.models.folder import ModelFolder
from asrfix.scoring.report import markdown_table

CONTENDERS = ("asrfix", "pycorrector")
COLD_STARTS = 3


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


def race(pairs: list[Pair], threads: int, folder: Path) -> Iterator[list[str]]:
    many, one = folder / "many.txt", folder / "one.txt"
    many.write_text("\n".join(pair.hypothesis for pair in pairs), encoding="utf-8")
    one.write_text(pairs[0].hypothesis, encoding="utf-8")
    # The long runs come first, so the cold starts find a converted model and warm disk caches.
    runs = [contend(name, threads, many) for name in CONTENDERS]
    rates = [run["lines_per_second"] for run in runs]
    singles = [1000 * run["single"] for run in runs]
    colds = [
        median(contend(name, threads, one)["cold"] for _ in range(COLD_STARTS))
        for name in CONTENDERS
    ]
    for measure, (ours, theirs), gain in (
        ("Lines per second", rates, rates[0] / rates[1]),
        ("One line at a time, ms", singles, singles[1] / singles[0]),
        ("Cold process to first line, s", colds, colds[1] / colds[0]),
    ):
        yield [measure, str(threads), f"{ours:.3g}", f"{theirs:.3g}", f"{gain:.1f}×"]


def time_commands(pairs: list[Pair], size: int, folder: Path) -> Iterator[list[str]]:
    write_pairs(islice(cycle(pairs), size), folder)
    hyp, ref, out = folder / "hyp", folder / "ref", folder / "corrected"
    commands: dict[str, list[str | Path]] = {
        "correct": [hyp, "-o", out],
        "score": ["--ref", ref, "--hyp", out, "--baseline", hyp],
        "align": [folder, "-o", folder / "align"],
        "noise": [ref, "--format", "kaldi", "--profile", folder / "align/noise.json"],
    }
    for name, arguments in commands.items():
        start = time.perf_counter()
        command = [sys.executable, "-m", "asrfix", name, *arguments]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"asrfix {name} failed")
        seconds = time.perf_counter() - start
        yield [f"`asrfix {name}`", f"{size:,}", f"{seconds:.1f}", f"{usage.ru_maxrss / 1024:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, nargs="*", default=[1, 2], help="for the race")
    parser.add_argument("--sizes", type=int, nargs="*", default=[1, 10_000, 100_000])
    options = parser.parse_args()
    pairs = list(read_pairs(data_folder() / "asr/test/aishell1_wenet"))
    Random(0).shuffle(pairs)
    with TemporaryDirectory() as name:
        rows = (row for n in options.threads for row in race(pairs[:1000], n, Path(name)))
        print(markdown_table(("Measure", "Threads", *CONTENDERS, "Gain"), rows), flush=True)
        rows = (row for size in options.sizes for row in time_commands(pairs, size, Path(name)))
        print(markdown_table(("Command", "Lines", "Seconds", "Peak memory, MB"), rows))


if __name__ == "__main__":
    main()
