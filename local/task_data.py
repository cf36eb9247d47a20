"""What the spelling and grammar recipes' preparation scripts share."""

import argparse
import math
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from random import Random

from asrfix.cli.main import guarded
from asrfix.errors import AsrfixError
from asrfix.files import new_folder, text_writer
from asrfix.formats.lines import open_input
from asrfix.formats.pairs import Pair, read_sentences
from asrfix.formats.segments import read_segments


def read_markup(path: Path) -> str:
    """The released files are not well-formed, and a few hold bytes that are not UTF-8."""
    with open_input(path) as stream:
        return stream.read().decode("utf-8-sig", "replace")


def elements(name: str, markup: str) -> Iterator[tuple[str, str]]:
    """The attributes and the content of each element."""
    found = re.finditer(rf"<{name}\b([^>]*)>(.*?)</{name}>", markup, re.DOTALL)
    return ((match[1], match[2].strip()) for match in found)


def read_columns(path: Path) -> Iterator[tuple[int, list[str]]]:
    rows = (row for row in read_segments(path, "text") if row.text.strip())
    return ((row.line, row.text.strip().split("\t")) for row in rows)


def read_tsv_pairs(path: Path) -> Iterator[Pair]:
    rows = list(read_columns(path))
    # Released files have bare quotes in their text, but a spreadsheet may quote every cell.
    if all(cell[:1] == cell[-1:] == '"' for _, cells in rows for cell in cells):
        rows = [(n, [cell[1:-1].replace('""', '"') for cell in cells]) for n, cells in rows]
    for number, cells in rows:
        if len(cells) != 2:
            raise AsrfixError(f"{path}:{number}: expected a source, a tab and its correction")
        if not (number == 1 and all(cell.isascii() and cell.isidentifier() for cell in cells)):
            yield Pair(cells[0].strip(), cells[1].strip())


def read_all(read: Callable[[Path], Iterable[Pair]], paths: Iterable[Path]) -> list[Pair]:
    pairs = []
    for path in paths:
        if not (found := list(read(path))):
            raise AsrfixError(f"{path}: holds no pairs; see --help for the formats")
        pairs += found
    return pairs


def held_out(pairs: list[Pair], most: int) -> tuple[list[Pair], list[Pair]]:
    """Split off a dev set of up to a tenth. Pairs with one correction stay on one side."""
    references = sorted({pair.reference for pair in pairs})
    chosen = set(Random(0).sample(references, min(most, math.ceil(len(references) / 10))))
    dev = [pair for pair in pairs if pair.reference in chosen]
    return [pair for pair in pairs if pair.reference not in chosen], dev


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with text_writer(path) as stream:
        stream.writelines(f"{line}\n" for line in lines)


def write_set(folder: Path, pairs: dict[str, Pair], truth: Iterable[str] | None = None) -> None:
    folder.mkdir(parents=True)
    for side, name in enumerate(("hyp", "ref")):
        write_lines(folder / name, (f"{key} {pair[side]}" for key, pair in pairs.items()))
    if truth is not None:
        write_lines(folder / "truth", truth)


def numbered(pairs: Iterable[Pair]) -> dict[str, Pair]:
    return {str(number): pair for number, pair in enumerate(pairs, 1)}


def lines_of(pairs: Iterable[Pair]) -> set[str]:
    return {side for pair in pairs for side in pair}


def shuffled_without(pairs: Iterable[Pair], lines: set[str]) -> list[Pair]:
    kept = [pair for pair in dict.fromkeys(pairs) if lines.isdisjoint(pair)]
    # Training shuffles only some thousands of lines at a time.
    Random(0).shuffle(kept)
    return kept


def write_training(
    folder: Path, pairs: list[Pair], texts: Iterable[Path], unseen: Iterable[Pair]
) -> None:
    """Write `train`, `references.txt` and `text.txt`, without any line of a dev or test set."""
    known = lines_of(unseen)
    pairs = shuffled_without(pairs, known)
    write_set(folder / "train", numbered(pairs))
    write_lines(folder / "references.txt", dict.fromkeys(pair.reference for pair in pairs))
    lines = (line for path in texts for line in read_sentences(path))
    write_lines(folder / "text.txt", (line for line in lines if line not in known))


def run(program: str, prepare: Callable[[argparse.Namespace, Path], None], *lists: str) -> int:
    parser = argparse.ArgumentParser(program)
    parser.add_argument("output", type=Path)
    for name in ("train", "dev", "test", "text", *lists):
        parser.add_argument(f"--{name}", type=Path, nargs="*", default=[])
    options = parser.parse_args()

    def work() -> None:
        with new_folder(options.output) as folder:
            prepare(options, folder)

    return guarded(program, work)
