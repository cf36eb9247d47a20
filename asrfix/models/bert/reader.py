"""Run rows through the network, in batches that never change a row's result."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby
from typing import TypeVar

import numpy as np

from asrfix.data.batching import token_batches
from asrfix.models.bert.heads import Judgement, Network, log_softmax
from asrfix.models.bert.inventory import Inventory, Row
from asrfix.text.sounds import Floats

_BATCH_TOKENS = 768
R = TypeVar("R", bound=Row)
Result = TypeVar("Result")


@dataclass(frozen=True)
class Reader:
    network: Network
    inventory: Inventory
    threads: int = 1

    def read(
        self,
        rows: Sequence[R],
        interpret: Callable[[list[R], Judgement], list[Result]],
        only_masks: bool = False,
    ) -> list[Result]:
        """Return a result for each row.

        `interpret` gets rows of one length, and their judgement with the rows end to end.
        """
        batches = list(_unpadded_batches(rows))
        # Threads take whole batches if there are enough, and otherwise share each one.
        pooled = len(batches) > self.threads > 1

        def run(batch: list[R]) -> list[Result]:
            tokens = np.array([row.tokens for row in batch])
            heard = np.array([row.heard for row in batch])
            wanted = np.flatnonzero((tokens == self.inventory.mask) | (not only_masks))
            outputs = self.network.judged(tokens, heard, wanted, 1 if pooled else self.threads)
            return interpret(batch, Judgement.of(tokens.flat[wanted], heard.flat[wanted], *outputs))

        with ThreadPoolExecutor(self.threads) as pool:
            outputs = (pool.map if pooled else map)(run, batches)
            results = {
                row: result
                for batch, output in zip(batches, outputs, strict=True)
                for row, result in zip(batch, output, strict=True)
            }
        return [results[row] for row in rows]

    def characters(self, judged: Judgement) -> Floats:
        """[position, character] log-probabilities, given that the token is not deleted."""
        logits = self.network.character_logits(judged.meaning)
        logits += judged.trust[:, None] * self.inventory.sounds.affinity(judged.heard)
        shown = np.flatnonzero(judged.tokens != self.inventory.mask)
        logits[shown, judged.heard[shown]] += judged.copying[shown] * (judged.heard[shown] >= 0)
        return log_softmax(logits)


def _unpadded_batches(rows: Sequence[R]) -> Iterator[list[R]]:
    """Padding would shift float sums by a last bit, which int8 rounding can magnify."""
    for _, alike in groupby(sorted(rows, key=len, reverse=True), key=len):
        yield from token_batches(alike, _BATCH_TOKENS)
