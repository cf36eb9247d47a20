"""Adapt on 5,000 pairs of train/magicdata_weak, and score on its other sentences."""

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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("exp/adaptation"))
    work = parser.parse_args().work
    pairs = list(read_pairs(data_folder() / "asr/train/magicdata_weak"))
    Random(0).shuffle(pairs)
    seen = {pair.reference for pair in pairs[:5000]}
    write_pairs(pairs[:5000], work / "given")
    write_pairs((pair for pair in pairs if pair.reference not in seen), work / "unseen")

    def asrfix(*arguments: str | Path) -> None:
        subprocess.run([sys.executable, "-m", "asrfix", *arguments], check=True)

    start = time.perf_counter()
    asrfix("adapt", "--hyp", work / "given/hyp", "--ref", work / "given/ref", "-o", work / "model")
    print(f"Adapting took {(time.perf_counter() - start) / 60:.1f} minutes.", flush=True)
    for name, model in (("default", "zh"), ("adapted", str(work / "model"))):
        asrfix("evaluate", work / "unseen", "--model", model, "--system", name, "-o", work / name)


if __name__ == "__main__":
    main()
