"""MaskCorrect: hide some correct source tokens, so that copying is not enough."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from asrfix.models.examples import Example
from asrfix.text.alignment import KEPT

MASK = "<mask>"


def mask_correct(example: Example, ratio: float, vocabulary: Sequence[str], rng: Random) -> Example:
    """Draw `ratio` of the correct tokens; 80% become MASK, 10% a random token, 10% stay.

    Wrong tokens, the target and the durations are never touched.
    """
    correct = [i for i, duration in enumerate(example.durations) if duration == KEPT]
    shown = list(example.source)
    for position in rng.sample(correct, int(ratio * len(correct) + rng.random())):
        draw = rng.random()
        if draw < 0.8:
            shown[position] = MASK
        elif draw < 0.9:
            shown[position] = rng.choice(vocabulary)
    return replace(example, shown=shown)
