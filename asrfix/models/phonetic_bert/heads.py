"""What the network says of each position, in NumPy."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from asrfix.lang.zh.pinyin import Floats, Integers
from asrfix.models.phonetic_bert.inventory import Memory, Recall

AGREEMENT_GAIN = 5.0


class Batch(NamedTuple):
    """Rows of one shape. `wanted` are the positions to judge, with the rows end to end."""

    tokens: Integers
    heard: Integers
    wanted: Integers
    recalls: list[Recall]
    remember: bool


class Network(Protocol):
    """The BERT FastCorrect, in PyTorch or on the fast engine."""

    def judged(self, batch: Batch, threads: int) -> tuple[Floats, Floats, Memory]:
        """The meaning, the judge's logits and, if it was asked for and is offered, a memory."""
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
    memory: Memory

    @classmethod
    def of(
        cls, tokens: Integers, heard: Integers, meaning: Floats, logits: Floats, memory: Memory
    ) -> "Judgement":
        gaps, trust, copying = logits.T[-3:]
        fates = log_softmax(logits[:, :-3])
        return cls(tokens, heard, meaning, fates, gaps, trust, copying, memory)

    def at(self, positions: Integers) -> "Judgement":
        return Judgement._make([*(column[positions] for column in self[:-1]), []])
