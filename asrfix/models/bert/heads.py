"""What the network says of each position, in NumPy."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from asrfix.text.sounds import Floats, Integers

AGREEMENT_GAIN = 5.0


class Network(Protocol):
    """The BERT FastCorrect, in PyTorch or on the fast engine."""

    def judged(
        self, tokens: Integers, heard: Integers, wanted: Integers, threads: int
    ) -> tuple[Floats, Floats]:
        """The meaning and the judge's logits at the `wanted` positions of the flattened rows."""
        ...

    def character_logits(self, meaning: Floats) -> Floats:
        """Before sound and copying have their say."""
        ...


def log_softmax(logits: NDArray) -> NDArray:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    shifted -= np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return shifted


class Judgement(NamedTuple):
    """One row for each position judged. `fates` holds log-probabilities and `gaps` logits."""

    tokens: Integers
    heard: Integers
    meaning: Floats
    fates: Floats
    gaps: Floats
    trust: Floats
    copying: Floats

    @classmethod
    def of(cls, tokens: Integers, heard: Integers, meaning: Floats, logits: Floats) -> "Judgement":
        return cls(tokens, heard, meaning, log_softmax(logits[:, :-3]), *logits.T[-3:])

    def at(self, positions: Integers) -> "Judgement":
        return Judgement._make([column[positions] for column in self])
