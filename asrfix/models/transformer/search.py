"""Greedy and beam search, with one model or an ensemble."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

import torch
from torch import Tensor

from asrfix.models.proposals import Proposer
from asrfix.models.rewrites import Rewrite, Rewriter
from asrfix.models.transformer.symbols import END, PADDING, Generation, fits, longest_output
from asrfix.text.alignment import Tokens

if TYPE_CHECKING:
    from asrfix.models.transformer.model import Autoregressive

_BATCH_TOKENS = 1024


class _Batch:
    """The members' states for the same rows."""

    def __init__(self, models: Sequence["Autoregressive"], lines: Sequence[Tokens]) -> None:
        self._models, self._states = models, [model.start(lines, lines) for model in models]
        self.sources = self._states[0].sources

    def keep(self, rows: list[int]) -> None:
        if rows and rows != list(range(len(self._states[0].sources))):
            self._states = [state.select(rows) for state in self._states]

    def draft(self, line: int, output: list[int]) -> list[int]:
        """Guess that the rest of the source is right."""
        source = self.sources[line]
        rest = source[self._models[0].cursors(source, output)[-1] :]
        return rest[: longest_output(len(source)) - len(output)]

    def advance(self, outputs: Sequence[list[int]], starts: Sequence[int]) -> Tensor:
        members = zip(self._models, self._states, strict=True)
        each = [model.advance(state, outputs, starts) for model, state in members]
        mean = torch.stack(each).logsumexp(dim=0) - math.log(len(each)) if each[1:] else each[0]
        mean[:, PADDING] = -math.inf
        return mean


@dataclass(frozen=True)
class Search:
    """The models must share their symbols. An ensemble averages their probabilities."""

    models: Sequence["Autoregressive"]
    beam: int = 1
    # Greedy search only. Off, it takes a step for every symbol and gives the same result.
    drafts: bool = True

    def proposer(self) -> Proposer:
        return Rewriter(self.models[0].units, self._rewrite, _BATCH_TOKENS // self.beam)

    def _rewrite(self, lines: Sequence[Tokens]) -> Iterator[list[Rewrite]]:
        return map(self.models[0].symbols.rewrites, lines, self.generate(lines))

    @torch.inference_mode()
    def generate(self, lines: Sequence[Tokens]) -> list[Generation | None]:
        """Each line's output, or None if it is too long or never came to an end."""
        found: list[Generation | None] = [None] * len(lines)
        fitting = [i for i, line in enumerate(lines) if fits(line)]
        if fitting:
            batch = _Batch(self.models, [lines[i] for i in fitting])
            ended = _beam(batch, self.beam) if self.beam > 1 else _greedy(batch, self.drafts)
            for line, generation in ended:
                found[fitting[line]] = generation
        return found


def _greedy(batch: _Batch, drafting: bool) -> Iterator[tuple[int, Generation]]:
    """Each step checks a whole draft, and keeps it up to and including the first other choice."""
    active = {line: Generation([], []) for line in range(len(batch.sources))}
    while active:
        written = [generation.ids for generation in active.values()]
        drafts = [batch.draft(i, g.ids) if drafting else [] for i, g in active.items()]
        guesses = [ids + draft for ids, draft in zip(written, drafts, strict=True)]
        best = batch.advance(guesses, list(map(len, written))).max(dim=1)
        choices, kept = zip(best.indices.tolist(), best.values.tolist(), strict=True), []
        for row, ((line, (ids, scores)), draft) in enumerate(
            zip(list(active.items()), drafts, strict=True)
        ):
            chosen = list(islice(choices, len(draft) + 1))
            for (symbol, score), guess in zip(chosen, [*draft, None], strict=True):
                ids.append(symbol)
                scores.append(score)
                if symbol != guess:
                    break
            if ids[-1] == END:
                yield line, Generation(ids[:-1], scores)
            if ids[-1] == END or len(ids) > longest_output(len(batch.sources[line])):
                del active[line]
            else:
                kept.append(row)
        batch.keep(kept)


def _beam(batch: _Batch, width: int) -> Iterator[tuple[int, Generation]]:
    """Yield ever likelier outputs for each line, by total log-probability."""
    rows = [(line, Generation([], [])) for line in range(len(batch.sources))]
    to_beat = [-math.inf] * len(rows)
    while rows:
        written = [generation.ids for _, generation in rows]
        scores = batch.advance(written, list(map(len, written)))
        top = scores.topk(min(width, scores.shape[1]))
        options: dict[int, list[tuple[float, int, int, float]]] = {}
        for row, ((line, generation), symbols, values) in enumerate(
            zip(rows, top.indices.tolist(), top.values.tolist(), strict=True)
        ):
            total = sum(generation.log_probabilities)
            options.setdefault(line, []).extend(
                (total + value, row, symbol, value)
                for symbol, value in zip(symbols, values, strict=True)
            )
        following, parents = [], []
        for line, extensions in options.items():
            for total, row, symbol, value in sorted(extensions, reverse=True)[:width]:
                # A longer output can only be less likely.
                if total <= to_beat[line]:
                    break
                ids, values = rows[row][1]
                if symbol == END:
                    to_beat[line] = total
                    yield line, Generation(ids, [*values, value])
                elif len(ids) < longest_output(len(batch.sources[line])):
                    following.append((line, Generation([*ids, symbol], [*values, value])))
                    parents.append(row)
        rows = following
        batch.keep(parents)
