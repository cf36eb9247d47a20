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
    steps = Levenshtein.editops(original, output).as_list() if original != output else ()
    return [Difference(KINDS[k], at, "" if k == "delete" else output[to]) for k, at, to in steps]


def differences(originals: Sequence[Tokens], outputs: Sequence[Tokens]) -> list[list[Difference]]:
    """For each line, the fewest changes that turn the original into the output."""
    return [_of_line(*pair) for pair in zip(originals, outputs, strict=True)]
