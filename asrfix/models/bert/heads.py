"""The output layers of `SoundBert.predict` in NumPy, so they can run on few positions."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asrfix.models.bert.inventory import Inventory
from asrfix.text.sounds import Floats, Integers

AGREEMENT_GAIN = 5.0
# Two vectors this long have a dot product below 2**24, where float32 holds every whole number.
_WHOLE_LENGTH = 4000


def _whole(rows: Floats) -> tuple[Floats, Floats]:
    scale = (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-12) / _WHOLE_LENGTH
    return np.rint(rows / scale), scale


class _Linear:
    """A linear layer that gives a row the same bits in any batch.

    BLAS orders its sums by batch shape and thread count. Sums of whole numbers are exact
    in any order, so both sides are rounded to such, which costs about 0.2% in precision.
    """

    def __init__(self, weight: Floats, bias: Floats) -> None:
        (self._weight, self._scale), self._bias = _whole(weight), bias

    def __call__(self, rows: Floats) -> Floats:
        whole, scale = _whole(rows)
        result = whole @ self._weight.T
        result *= scale
        result *= self._scale.T
        result += self._bias
        return result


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

    def at(self, positions: Integers) -> "Judgement":
        return Judgement._make([column[positions] for column in self])


class Heads:
    def __init__(
        self, tensors: Mapping[str, Floats], word_vectors: NDArray, inventory: Inventory
    ) -> None:
        def linear(name: str) -> _Linear:
            return _Linear(tensors[f"{name}.weight"], tensors[f"{name}.bias"])

        self._sounds, self._word_vectors = inventory.sounds, word_vectors
        self._character_ids = np.array(inventory.character_ids)
        self._transform = linear("transform.dense")
        self._norm = tensors["transform.LayerNorm.weight"], tensors["transform.LayerNorm.bias"]
        self._judge_in, self._judge_out = linear("judge_in"), linear("judge_out")
        vectors = word_vectors[self._character_ids].astype(np.float32)
        self._output = _Linear(vectors, tensors["output_bias"])

    def judge(self, hidden: Floats, tokens: Integers, heard: Integers) -> Judgement:
        meaning = self._transform(hidden)
        meaning *= 0.5 + 0.5 * np.tanh(meaning * (0.7978846 + 0.0356774 * meaning**2))  # GELU
        meaning -= meaning.mean(axis=1, keepdims=True)
        meaning /= np.sqrt(np.square(meaning).mean(axis=1, keepdims=True) + 1e-12)
        meaning = meaning * self._norm[0] + self._norm[1]
        agreement = meaning * self._word_vectors[tokens] * AGREEMENT_GAIN
        judged = self._judge_out(np.maximum(self._judge_in(np.hstack([hidden, agreement])), 0))
        return Judgement(tokens, heard, meaning, log_softmax(judged[:, :-3]), *judged.T[-3:])

    def characters(self, judged: Judgement) -> Floats:
        """[position, character] log-probabilities, given that the token is not deleted."""
        logits = self._output(judged.meaning)
        logits += judged.trust[:, None] * self._sounds.affinity(judged.heard)
        rows, shown = np.nonzero(judged.tokens[:, None] == self._character_ids)
        logits[rows, shown] += judged.copying[rows]
        return log_softmax(logits)
