"""Find each line's errors with jiwer."""

from collections.abc import Sequence
from typing import NamedTuple

import jiwer

from asrfix.text.alignment import Tokens

KINDS = {"substitute": "substitutions", "delete": "deletions", "insert": "insertions"}


class Difference(NamedTuple):
    """One unit that differs, with its position in the original and the unit written there."""

    kind: str
    position: int
    written: str


def differences(originals: Sequence[Tokens], outputs: Sequence[Tokens]) -> list[list[Difference]]:
    """For each line, the fewest changes that turn the original into the output."""
    found: list[list[Difference]] = [[] for _ in originals]
    differing = [i for i, (a, b) in enumerate(zip(originals, outputs, strict=True)) if a != b]
    if not differing:
        return found
    split = jiwer.ReduceToListOfListOfWords()
    aligned = jiwer.process_words(
        [" ".join(originals[i]) for i in differing],
        [" ".join(outputs[i]) for i in differing],
        split,
        split,
    )
    for line, chunks in zip(differing, aligned.alignments, strict=True):
        for chunk in chunks:
            if chunk.type != "equal":
                positions = range(chunk.ref_start_idx, chunk.ref_end_idx)
                written = outputs[line][chunk.hyp_start_idx : chunk.hyp_end_idx]
                found[line] += [
                    Difference(KINDS[chunk.type], position, unit)
                    for position, unit in zip(
                        positions or [positions.start] * len(written),
                        written or [""] * len(positions),
                        strict=True,
                    )
                ]
    return found
