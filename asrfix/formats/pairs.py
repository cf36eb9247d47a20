"""Pair folders (Kaldi-format `hyp` and `ref`), tab-separated pairs and clean text."""

from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from asrfix.errors import AsrfixError
from asrfix.formats.segments import Segment, read_segments
from asrfix.formats.transcripts import read_matched
from asrfix.text.tags import without_tags


class Pair(NamedTuple):
    hypothesis: str
    reference: str


def read_utterances(path: Path) -> Iterator[Segment]:
    return (segment for segment in read_segments(path, "kaldi") if segment.id)


def _in_step(folder: Path) -> bool:
    """Whether both files list the same ids in the same order."""
    rows = zip_longest(read_utterances(folder / "hyp"), read_utterances(folder / "ref"))
    return all(hyp and ref and hyp.id == ref.id for hyp, ref in rows)


def _spoken(hypothesis: str, reference: str) -> Pair:
    return Pair(without_tags(hypothesis, keep_unknown=True), without_tags(reference))


def read_pairs(folder: Path, verbatim: bool = False) -> Iterator[Pair]:
    """Yield pairs in the order of `ref`, in constant memory if `hyp` has that order too.

    Non-speech tags are left out, unless `verbatim`.
    """
    pair = Pair if verbatim else _spoken
    if _in_step(folder):
        rows = zip(read_utterances(folder / "hyp"), read_utterances(folder / "ref"), strict=True)
        return (pair(hyp.text, ref.text) for hyp, ref in rows)
    references, hypotheses = read_matched([folder / "ref", folder / "hyp"], "kaldi")
    return map(pair, hypotheses, references)


def read_sentences(path: Path | None, format_name: str = "text") -> Iterator[str]:
    """Yield the lines of a clean text file that are not blank."""
    return filter(None, (segment.text.strip() for segment in read_segments(path, format_name)))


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
