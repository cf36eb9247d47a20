"""Turn M2 files into pair folders."""

import argparse
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import task_data

from asrfix.formats.blocks import Input
from asrfix.formats.pairs import Pair, read_tsv_pairs
from asrfix.scoring.tasks.m2_file import read_m2


def read(path: Path) -> Iterator[Pair]:
    """A pair for each annotator."""
    if path.suffix == ".tsv":
        return read_tsv_pairs(path)
    sentences = read_m2(Input(path))
    return (Pair(" ".join(s.tokens), version) for s in sentences for version in s.corrections())


def write_scored(folder: Path, path: Path) -> list[Pair]:
    """`ref` is the first annotator's; the scores come from `truth`."""
    pairs = [Pair(" ".join(s.tokens), s.corrections()[0]) for s in read_m2(Input(path))]
    task_data.write_set(folder, task_data.numbered(pairs))
    shutil.copyfile(path, folder / "truth")
    return pairs


def prepare(options: argparse.Namespace, folder: Path) -> None:
    unseen = write_scored(folder / "dev", options.dev[0])
    for path in options.test:
        unseen += write_scored(folder / "test" / path.stem, path)
    task_data.write_training(folder, task_data.read_all(read, options.train), options.text, unseen)


if __name__ == "__main__":
    sys.exit(task_data.run("conll14.py", prepare))
