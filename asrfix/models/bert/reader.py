"""Run rows through an encoder and the heads, in batches that never change a row's result."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby
from typing import TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from asrfix.data.batching import token_batches
from asrfix.models.bert.heads import Heads, Judgement
from asrfix.models.bert.inventory import Inventory, Row
from asrfix.text.sounds import Floats

_BATCH_TOKENS = 768
_BLAS = ThreadpoolController()
R = TypeVar("R", bound=Row)
Result = TypeVar("Result")


@dataclass(frozen=True)
class Reader:
    """`encode` turns rows of one length into [row, position, width] hidden states."""

    encode: Callable[[Sequence[Row]], Floats]
    heads: Heads
    inventory: Inventory
    threads: int = 1

    def read(
        self, rows: Sequence[R], interpret: Callable[[list[R], Judgement], list[Result]]
    ) -> list[Result]:
        """Return a result for each row.

        `interpret` gets rows of one length, and their judgement with the rows end to end.
        """

        def run(batch: list[R]) -> list[Result]:
            hidden = self.encode(batch)
            tokens = np.ravel([row.tokens for row in batch])
            heard = np.ravel([row.heard for row in batch])
            judged = self.heads.judge(hidden.reshape(len(tokens), -1), tokens, heard)
            return interpret(batch, judged)

        batches = list(_unpadded_batches(rows))
        # BLAS must start no threads of its own beside these.
        with _BLAS.limit(limits=1, user_api="blas"), ThreadPoolExecutor(self.threads) as pool:
            outputs = (pool.map if self.threads > 1 and len(batches) > 1 else map)(run, batches)
            results = {
                row: result
                for batch, output in zip(batches, outputs, strict=True)
                for row, result in zip(batch, output, strict=True)
            }
        return [results[row] for row in rows]


def _unpadded_batches(rows: Sequence[R]) -> Iterator[list[R]]:
    """Padding would shift float sums by a last bit, which int8 rounding can magnify."""
    for _, alike in groupby(sorted(rows, key=len, reverse=True), key=len):
        yield from token_batches(alike, _BATCH_TOKENS)
