"""Split pairs into sets that share no line."""

import math
from collections.abc import Iterable
from random import Random

from asrfix.formats.pairs import Pair


def held_out(pairs: list[Pair], most: int) -> tuple[list[Pair], list[Pair]]:
    """Split off a dev set of up to a tenth. Pairs with one correction stay on one side."""
    references = sorted({pair.reference for pair in pairs})
    chosen = set(Random(0).sample(references, min(most, math.ceil(len(references) / 10))))
    dev = [pair for pair in pairs if pair.reference in chosen]
    return [pair for pair in pairs if pair.reference not in chosen], dev


def lines_of(pairs: Iterable[Pair]) -> set[str]:
    return {side for pair in pairs for side in pair}


def shuffled_without(pairs: Iterable[Pair], lines: set[str]) -> list[Pair]:
    kept = [pair for pair in dict.fromkeys(pairs) if lines.isdisjoint(pair)]
    # Training shuffles only some thousands of lines at a time.
    Random(0).shuffle(kept)
    return kept
