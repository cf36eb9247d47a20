"""Adapt on one pair folder, and score on its other sentences and on sets that must not suffer.

To see what adapting forgets:

    python benchmarks/adaptation.py --pairs asr/field/dev/commentary --also asr/field/test/aishell2
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from random import Random

from evaluation_data import data_folder

from asrfix.formats.pairs import read_pairs
from asrfix.training.pseudo import write_pairs


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--pairs", default="asr/train/magicdata_weak", help="a pair folder within ASRFIX_DATA")
    add("--lines", type=int, default=5000, help="to adapt on; at most four fifths of the folder")
    add("--also", nargs="*", default=[], help="other pair folders to score")
    add("--model", default="zh", help="the model to start from")
    add("--work", type=Path, default=Path("exp/adaptation"))
    options = parser.parse_args()
    work, pairs = options.work, list(read_pairs(data_folder() / options.pairs))
    Random(0).shuffle(pairs)
    given = pairs[: min(options.lines, len(pairs) * 4 // 5)]
    seen = {pair.reference for pair in given}
    write_pairs(given, work / "given")
    write_pairs((pair for pair in pairs if pair.reference not in seen), work / "unseen")

    def asrfix(*arguments: str | Path) -> None:
        subprocess.run([sys.executable, "-m", "asrfix", *arguments], check=True)

    start, files = time.perf_counter(), ("--hyp", work / "given/hyp", "--ref", work / "given/ref")
    asrfix("adapt", *files, "--model", options.model, "-o", work / "model")
    print(f"Adapting took {(time.perf_counter() - start) / 60:.1f} minutes.", flush=True)
    sets = [work / "unseen", *(data_folder() / name for name in options.also)]
    for name, model in (("default", options.model), ("adapted", str(work / "model"))):
        asrfix("evaluate", *sets, "--model", model, "--system", name, "-o", work / name)


if __name__ == "__main__":
    main()
