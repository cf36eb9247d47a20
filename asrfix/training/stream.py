"""A stage's batches: noised, aligned and masked on the fly, the same on every run."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, count, islice
from random import Random
from typing import Any, NamedTuple

from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from asrfix.lang.base import Noiser
from asrfix.lang.zh.speech import as_cues, as_spoken, with_disfluencies
from asrfix.models.base import CorrectorModel
from asrfix.models.batching import token_batches
from asrfix.models.examples import Example, cut, thin
from asrfix.models.masking import mask_correct
from asrfix.text.alignment import NgramCounts, Tokens, count_ngrams
from asrfix.text.script import to_simplified
from asrfix.text.view import tokenise
from asrfix.training.config import Stage, TrainConfig
from asrfix.training.data import Drawn, mix

# Lines shuffled and sorted by length together.
_POOL_LINES = 8192


class Position(NamedTuple):
    """Where a stage goes on. Each pool has its own seed, so earlier ones need no rebuilding."""

    epoch: int = 0
    pool: int = 0
    step: int = 0


class Step(NamedTuple):
    batches: list[list[Any]]
    progress: float
    following: Position

    @property
    def tokens(self) -> int:
        return sum(len(row) for batch in self.batches for row in batch)

    def share(self, process: int, processes: int) -> list[list[Any]]:
        """One process's batches. If they do not divide evenly, each is first cut into parts."""
        cuts = processes // math.gcd(len(self.batches), processes)
        parts = [batch[i::cuts] for batch in self.batches for i in range(cuts)]
        return [part for part in parts[process::processes] if part]


class StageStream(IterableDataset):
    def __init__(self, config: TrainConfig, stage: Stage, model: CorrectorModel) -> None:
        self._config, self._stage, self._model = config, stage, model
        self._sizes = [sum(1 for _ in source.read()) for source in stage.data]
        self._start = Position()

    @cached_property
    def _noiser(self) -> Noiser:
        config = self._config
        return config.noise.noiser(config.task, config.lang, self._stage.noise)

    @cached_property
    def _counts(self) -> NgramCounts:
        sample = mix(self._stage.data, self._sizes, "n-grams")
        return count_ngrams(self._model.units(tokenise(line.pair.reference)) for line in sample)

    def steps(self, start: Position) -> Iterator[Step]:
        """Yield the optimiser steps from `start` on."""
        self._start, workers = start, self._config.workers
        # Forked, since the workers need the model's vocabulary and none of its weights.
        context = "fork" if workers else None
        for steps in DataLoader(
            self, None, num_workers=workers, collate_fn=list, multiprocessing_context=context
        ):
            yield from steps

    def __iter__(self) -> Iterator[list[Step]]:
        """The steps of each pool. Workers take turns."""
        worker = get_worker_info()
        turn, turns = (worker.id, worker.num_workers) if worker else (0, 1)
        for epoch, number, pool in islice(self._pools(), turn, None, turns):
            groups = self._group(pool, Random(f"{self._seed(epoch)}/pool/{number}"))
            first, last, steps = pool[0].progress, pool[-1].progress, []
            for i, batches in enumerate(groups):
                if (epoch, number, i) >= self._start:
                    progress = epoch + first + (last - first) * i / len(groups)
                    following = Position(epoch, number, i + 1)
                    steps.append(Step(batches, progress / self._stage.epochs, following))
            yield steps

    def _seed(self, epoch: int) -> str:
        return f"{self._config.seed}/{self._stage.name}/{epoch}"

    def _pools(self) -> Iterator[tuple[int, int, list[Drawn]]]:
        for epoch in range(self._start.epoch, self._stage.epochs):
            lines = mix(self._stage.data, self._sizes, self._seed(epoch))
            for number in count():
                if not (pool := list(islice(lines, _POOL_LINES))):
                    break
                if (epoch, number) >= self._start[:2]:
                    yield epoch, number, pool

    def _group(self, pool: list[Drawn], rng: Random) -> list[list[list[Any]]]:
        model, config, ratio = self._model, self._config, self._stage.mask_ratio
        rows = []
        for source, target in chain(self._pseudo_pairs(pool, rng), _real_pairs(pool, rng)):
            whole = Example.of(model.units(source), model.units(target), self._counts)
            for example in cut(whole, config.longest_line):
                rows.append(model.row(mask_correct(example, ratio, model.plain_tokens, rng), rng))
        rng.shuffle(rows)
        batches = list(token_batches(rows, config.batch_tokens))
        rng.shuffle(batches)
        size = self._stage.accumulate or config.accumulate
        return [batches[i : i + size] for i in range(0, len(batches), size)]

    def _pseudo_pairs(self, pool: list[Drawn], rng: Random) -> Iterator[tuple[Tokens, Tokens]]:
        to_noise: list[str] = []
        to_keep: list[str] = []
        for _, source, pair in pool:
            if source.text:
                text = to_simplified(pair.reference)
                keep = source.noised < 1 and rng.random() >= source.noised
                if source.disfluent and rng.random() < source.disfluent:
                    text = with_disfluencies(text, rng)
                texts, draw = [text], rng.random()
                if draw < source.spoken + source.cues:
                    texts = (as_spoken if draw < source.spoken else as_cues)(text, rng)
                (to_keep if keep else to_noise).extend(texts)
        noised = self._noiser.noise(to_noise, rng) if to_noise else []
        for written, meant in zip(noised + to_keep, to_noise + to_keep, strict=True):
            yield tokenise(written), tokenise(meant)


def _real_pairs(pool: list[Drawn], rng: Random) -> Iterator[tuple[Tokens, Tokens]]:
    for _, source, pair in pool:
        if source.pairs:
            written, meant = tokenise(pair.hypothesis), tokenise(pair.reference)
            if not source.admits(written, meant):
                continue
            if source.keep_errors is not None:
                written = thin(written, meant, source.keep_errors, rng)
            if written != meant:
                yield written, meant
            else:
                whole, share = divmod(source.keep_correct, 1)
                yield from [(written, meant)] * (int(whole) + (rng.random() < share))
