"""Run rows through the network, in batches that never change a row's result."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from dataclasses import dataclass

import numpy as np

from asrfix.lang.zh.pinyin import Floats
from asrfix.models.batching import token_batches
from asrfix.models.phonetic_bert.heads import Batch, Network, Outputs, log_softmax
from asrfix.models.phonetic_bert.inventory import Inventory, Row

BATCH_TOKENS = 1280
_IN_POOL = ContextVar("in_pool", default=False)


@dataclass(frozen=True)
class Reader:
    network: Network
    inventory: Inventory
    threads: int = 1
    batch_tokens: int = BATCH_TOKENS

    def in_batches[Item: Sized, Result](
        self,
        work: Callable[[list[Item]], list[Result]],
        items: Sequence[Item],
        shape: Callable[[Item], Hashable] = len,
    ) -> list[Result]:
        """Give `work` items of one shape at a time, and return its results in the items' order.

        Padding would shift float sums by a last bit, which int8 rounding can magnify.
        """
        alike: defaultdict[Hashable, list[Item]] = defaultdict(list)
        for item in items:
            alike[shape(item)].append(item)
        size = self.batch_tokens
        batches = [batch for same in alike.values() for batch in token_batches(same, size)]
        # Threads take whole batches if there are enough, and otherwise share each one.
        if len(batches) >= self.threads > 1 and not _IN_POOL.get():
            batches.sort(key=lambda batch: -len(batch) * len(batch[0]))
            with ThreadPoolExecutor(
                self.threads, initializer=_IN_POOL.set, initargs=(True,)
            ) as pool:
                outputs = list(pool.map(work, batches))
        else:
            outputs = list(map(work, batches))
        results = {
            id(item): result
            for batch, output in zip(batches, outputs, strict=True)
            for item, result in zip(batch, output, strict=True)
        }
        return [results[id(item)] for item in items]

    def read[R: Row, Result](
        self,
        rows: Sequence[R],
        interpret: Callable[[list[R], Outputs], list[Result]],
        only_masks: bool = False,
        keep_cache: bool = False,
    ) -> list[Result]:
        """Return a result for each row.

        `interpret` gets rows of one length, and their outputs with the rows end to end.
        """

        def run(batch: list[R]) -> list[Result]:
            tokens = np.array([row.tokens for row in batch])
            heard = np.array([row.heard for row in batch])
            wanted = np.flatnonzero((tokens == self.inventory.mask) | (not only_masks))
            contexts = [row.context for row in batch if row.context]
            threads = 1 if _IN_POOL.get() else self.threads
            outputs = self.network.run(Batch(tokens, heard, wanted, contexts, keep_cache), threads)
            return interpret(batch, Outputs.of(tokens.flat[wanted], heard.flat[wanted], *outputs))

        return self.in_batches(run, rows, _shape)

    def characters(self, computed: Outputs) -> Floats:
        """[position, character] log-probabilities, given that the token is not deleted."""
        logits = self.network.character_logits(computed.meaning)
        for row, trust, heard in zip(logits, computed.trust, computed.heard.tolist(), strict=True):
            row += trust * self.inventory.sounds.confusion_scores(heard)
        shown = np.flatnonzero((computed.tokens != self.inventory.mask) & (computed.heard >= 0))
        logits[shown, computed.heard[shown]] += computed.copying[shown]
        return log_softmax(logits)


def _shape(row: Row) -> Hashable:
    return len(row), row.context and (id(row.context.kv_cache), len(row.context.others))
