"""Turn the SIGHAN spelling files into pair folders, in simplified characters."""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import task_data

from asrfix.formats.blocks import Input
from asrfix.formats.cged import read_units
from asrfix.formats.pairs import Pair, read_tsv_pairs
from asrfix.formats.tables import check_same_ids
from asrfix.scoring.tasks.sighan import read_passages
from asrfix.text.script import is_traditional, to_simplified
from asrfix.training.splits import held_out

_DEV_PAIRS = 400


def _mended(text: str, mistakes: list[tuple[str, str]]) -> str:
    """A mistake quotes its context, and gives the position of one character in that."""
    for attributes, content in mistakes:
        position = int(re.findall(r"(?:location|position)=\"?(\d+)", attributes)[0])
        for (_, wrong), (_, right) in zip(
            task_data.elements("WRONG", content),
            task_data.elements("CORRECT(?:ION)?", content),
            strict=False,
        ):
            start = text.find(wrong, max(position - len(wrong), 0))
            if 0 <= start <= position and len(wrong) == len(right):
                text = text[:start] + right + text[start + len(wrong) :]
    return text


def _annotated(markup: str) -> Iterator[Pair]:
    for _, essay in task_data.elements("(?:ESSAY|DOC)", markup):
        mistakes = list(task_data.elements("MISTAKE", essay))
        for attributes, text in task_data.elements("(?:PASSAGE|P)", essay):
            own = [mistake for mistake in mistakes if attributes.strip() in mistake[0]]
            yield Pair(text, _mended(text, own))


def _tested(path: Path) -> Iterator[Pair]:
    truth = path.with_name(path.name.replace("Input", "Truth").replace("input", "truth"))
    units, passages = read_units(Input(path)), read_passages(Input(truth))
    check_same_ids(path, units, truth, passages)
    for name, text in units.items():
        yield Pair(text, "".join(passages[name].get(str(i), c) for i, c in enumerate(text, 1)))


def read(path: Path) -> Iterator[Pair]:
    if path.suffix == ".tsv":
        pairs = read_tsv_pairs(path)
    else:
        is_test = "input" in path.name.lower()
        pairs = _tested(path) if is_test else _annotated(task_data.read_markup(path))
    for pair in pairs:
        yield Pair(*map(to_simplified, pair)) if is_traditional(pair.reference) else pair


def prepare(options: argparse.Namespace, folder: Path) -> None:
    train = list(dict.fromkeys(task_data.read_all(read, options.train)))
    if options.dev:
        dev = task_data.read_all(read, options.dev)
    else:
        train, dev = held_out(train, _DEV_PAIRS)
        # Nearly all training passages have errors, but only half of a test's do.
        dev = list(dict.fromkeys([*dev, *(Pair(p.reference, p.reference) for p in dev)]))
    task_data.write_set(folder / "dev", task_data.numbered(dev))
    for path in options.test:
        pairs = task_data.read_all(read, [path])
        task_data.write_set(folder / "test" / path.stem, task_data.numbered(pairs))
        dev += pairs
    task_data.write_training(folder, train, options.text, dev)


if __name__ == "__main__":
    sys.exit(task_data.run("sighan.py", prepare))
