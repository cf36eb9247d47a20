"""What the network says of each position, in NumPy."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from asrfix.lang.zh.pinyin import Floats, Integers
from asrfix.models.phonetic_bert.inventory import CachedContext, KVCache

AGREEMENT_GAIN = 5.0


class Batch(NamedTuple):
    """Rows of one shape. `wanted` are the positions to output, with the rows end to end."""

    tokens: Integers
    heard: Integers
    wanted: Integers
    contexts: list[CachedContext]
    keep_cache: bool


class Network(Protocol):
    """The BERT FastCorrect, in PyTorch or on the fast engine."""

    def run(self, batch: Batch, threads: int) -> tuple[Floats, Floats, KVCache]:
        """The meaning, the heads' logits and, if it was asked for and is offered, a KV cache."""
        ...

    def character_logits(self, meaning: Floats) -> Floats:
        """Before sound and copying have their say."""
        ...


def log_softmax(logits: NDArray) -> NDArray:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    shifted -= np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return shifted


class Outputs(NamedTuple):
    """One row for each position wanted. `edit_tags` holds log-probabilities and `gaps` logits."""

    tokens: Integers
    heard: Integers
    meaning: Floats
    edit_tags: Floats
    gaps: Floats
    trust: Floats
    copying: Floats
    kv_cache: KVCache

    @classmethod
    def of(
        cls, tokens: Integers, heard: Integers, meaning: Floats, logits: Floats, kv_cache: KVCache
    ) -> "Outputs":
        gaps, trust, copying = logits.T[-3:]
        edit_tags = log_softmax(logits[:, :-3])
        return cls(tokens, heard, meaning, edit_tags, gaps, trust, copying, kv_cache)

    def at(self, positions: Integers) -> "Outputs":
        return Outputs._make([*(column[positions] for column in self[:-1]), []])
