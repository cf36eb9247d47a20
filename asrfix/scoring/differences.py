"""Find each line's errors."""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from asrfix.text.alignment import Tokens

KINDS = {"replace": "substitutions", "delete": "deletions", "insert": "insertions"}


class Difference(NamedTuple):
    """One unit that differs, with its position in the original and the unit written there."""

    kind: str
    position: int
    written: str


def _of_line(original: Tokens, output: Tokens) -> list[Difference]:
    return [
        Difference(
            KINDS[step.tag], step.src_pos, "" if step.tag == "delete" else output[step.dest_pos]
        )
        # With a hint, the time grows with the errors, and not with the square of the length.
        for step in (Levenshtein.editops(original, output, score_hint=0))
    ]


def differences(originals: Sequence[Tokens], outputs: Sequence[Tokens]) -> list[list[Difference]]:
    """For each line, the fewest changes that turn the original into the output."""
    return [_of_line(*pair) for pair in zip(originals, outputs, strict=True)]
