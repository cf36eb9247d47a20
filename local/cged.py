"""Turn the CGED and NLPCC-2018 files into pair folders."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from pathlib import Path

import task_data

from asrfix.errors import AsrfixError
from asrfix.formats.blocks import Input
from asrfix.formats.cged import diagnosis_lines, read_diagnoses, read_units
from asrfix.formats.pairs import Pair, read_columns, read_tsv_pairs
from asrfix.text.alignment import align
from asrfix.text.diagnosis import mended
from asrfix.text.windows import sentence_ends
from asrfix.training.splits import held_out, lines_of, shuffled_without

_VALIDATION_PAIRS = 5000


def annotated(path: Path) -> Iterator[Pair]:
    if path.suffix == ".tsv":
        yield from read_tsv_pairs(path)
        return
    for unit in task_data.read_markup(path).split("</CORRECTION>")[:-1]:
        if texts := list(task_data.elements("TEXT", unit)):
            sides = texts[-1][1], unit.rpartition("<CORRECTION>")[2]
            yield Pair(*(" ".join(side.split()) for side in sides))


def lang8(path: Path) -> Iterator[Pair]:
    for number, cells in read_columns(path):
        if len(cells) < 3 or not cells[1].isdecimal():
            raise AsrfixError(f"{path}:{number}: expected index, count, source and corrections")
        yield from (Pair(cells[2], correction) for correction in cells[3:] or cells[2:3])


def by_sentence(pairs: Iterable[Pair]) -> Iterator[Pair]:
    for source, target in filter(all, pairs):
        reached = list(accumulate(map(abs, align(source, target)), initial=0))
        for start, end in pairwise([0, *sentence_ends(source)]):
            yield Pair(source[start:end], target[reached[start] : reached[end]])


def write_scored(folder: Path, inputs: list[Path], truths: list[Path]) -> list[Pair]:
    """`ref` is the text as far as the truth corrects it; the scores come from `truth`."""
    (units_file,), (truth_file,) = inputs, truths
    units, truth = read_units(Input(units_file)), read_diagnoses(Input(truth_file))
    if not (names := [name for name in units if name in truth]):
        raise AsrfixError(f"{truth_file}: has none of the units of {units_file}")
    pairs = {name: Pair(units[name], mended(units[name], truth[name])) for name in names}
    lines = (line for name in names for line in diagnosis_lines(name, truth[name]))
    task_data.write_set(folder, pairs, lines)
    return list(by_sentence(pairs.values()))


def prepare(options: argparse.Namespace, folder: Path) -> None:
    unseen = write_scored(folder / "dev", options.dev, options.dev_truth)
    unseen += write_scored(folder / "test" / options.test[0].stem, options.test, options.test_truth)
    train = list(by_sentence(task_data.read_all(annotated, options.train)))
    task_data.write_training(folder, train, options.text, unseen)

    # The TMU system validates each stage on a part of that stage's own pairs.
    known = lines_of(unseen)
    for name, pairs in {"nlpcc": task_data.read_all(lang8, options.nlpcc), "cged": train}.items():
        parts = held_out(shuffled_without(pairs, known), _VALIDATION_PAIRS)
        for part, its in zip(("train", "dev"), parts, strict=True):
            task_data.write_set(folder / name / part, task_data.numbered(its))


if __name__ == "__main__":
    sys.exit(task_data.run("cged.py", prepare, "dev-truth", "test-truth", "nlpcc"))
