"""The decoder, its loss and its proposer. An architecture adds an encoder and embeddings."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from asrfix.models.base import CorrectorModel
from asrfix.models.examples import Example
from asrfix.models.proposals import Proposer
from asrfix.models.transformer.cursor import cursors
from asrfix.models.transformer.layers import Cache, DecoderLayer, Stack
from asrfix.models.transformer.pointer import Pointer, favour
from asrfix.models.transformer.positions import sinusoids
from asrfix.models.transformer.search import Search
from asrfix.models.transformer.settings import DecoderSettings
from asrfix.models.transformer.symbols import END, PADDING, Symbols
from asrfix.text.alignment import Tokens


@dataclass(frozen=True)
class State:
    """A batch of encoded lines, and what the decoder has written for them.

    Attributes:
        sources: Each line's symbols. `ids` holds the same with `END` and padding.
        offered: [line, source position, symbol] probabilities that the pointer copies from;
            None copies the source symbols themselves.
    """

    sources: list[list[int]]
    ids: Tensor
    memory: Tensor
    offered: Tensor | None
    caches: list[Cache]

    def select(self, rows: Sequence[int]) -> "State":
        index = torch.tensor(rows, device=self.ids.device)
        return State(
            [self.sources[row] for row in rows],
            self.ids[index],
            self.memory[index],
            None if self.offered is None else self.offered[index],
            [cache.select(index) for cache in self.caches],
        )


class Steps(NamedTuple):
    """The arguments of `advance`, and which [line, step] are no padding."""

    state: State
    outputs: Sequence[list[int]]
    starts: Sequence[int]
    real: Tensor


class Autoregressive(CorrectorModel):
    settings: DecoderSettings
    positions: Tensor

    def add_decoder(self, symbols: Symbols, pointer: bool) -> None:
        self.symbols, settings = symbols, self.settings
        self.decoder = Stack(DecoderLayer, settings.layers, settings)
        self.pointer = Pointer(settings.width) if pointer else None
        self.dropout = nn.Dropout(settings.dropout)
        self.register_buffer("positions", torch.tensor(sinusoids(settings.width)), persistent=False)

    @abstractmethod
    def read(
        self, ids: Tensor, shown: Sequence[Tokens], heard: Sequence[Tokens]
    ) -> tuple[Tensor, Tensor | None]:
        """Encode lines into the `memory` and `offered` of a `State`."""

    @abstractmethod
    def embed(self, ids: Tensor) -> Tensor:
        """The decoder's input vectors."""

    @abstractmethod
    def logits(self, hidden: Tensor) -> Tensor:
        """The decoder's own view of the next symbol."""

    def cursors(self, source: Sequence[int], output: Sequence[int]) -> list[int]:
        """Where in the source a draft goes on, after each prefix."""
        return cursors(source, output)

    def fuse(self, plain: Tensor, hidden: Tensor, steps: Steps) -> Tensor:
        """A last word on the log-probabilities."""
        return plain

    def symbol_rows(self, lines: Sequence[list[int]]) -> Tensor:
        return self.padded([[*line, END] for line in lines], PADDING)

    def start(self, shown: Sequence[Tokens], heard: Sequence[Tokens]) -> State:
        sources = list(map(self.symbols.ids, shown))
        ids = self.symbol_rows(sources)
        memory, offered = self.read(ids, shown, heard)
        caches = [cast(DecoderLayer, layer).new_cache(memory) for layer in self.decoder.layers]
        return State(sources, ids, memory, offered, caches)

    def advance(self, state: State, outputs: Sequence[list[int]], starts: Sequence[int]) -> Tensor:
        """Log-probabilities of the symbol after each prefix of each output, end to end.

        Prefixes shorter than a line's entry in `starts` are already in `state`, and are skipped.
        """
        fresh = [[END, *output][start:] for output, start in zip(outputs, starts, strict=True)]
        ids, present = self.padded(fresh, PADDING), state.ids != PADDING
        steps = torch.arange(max(starts) + ids.shape[1], device=ids.device)
        positions = ids.new_tensor(starts)[:, None] + steps[: ids.shape[1]]
        real = steps[: ids.shape[1]] < ids.new_tensor(list(map(len, fresh)))[:, None]
        # Padding may run past the table's end.
        hidden = self.embed(ids) + self.positions[positions * real]
        if self.pointer:
            lines = zip(state.sources, outputs, starts, strict=True)
            places = self.padded([cursors(line, out)[start:] for line, out, start in lines], 0)
            hidden = hidden + self.pointer.at_cursor(state.memory, places)
        hidden, earlier = self.dropout(hidden), steps <= positions[..., None]
        for layer, cache in zip(self.decoder.layers, state.caches, strict=True):
            hidden = layer(hidden, cache, positions, earlier, present)
        hidden = self.decoder.layer_norm(hidden)
        logits = self.logits(hidden[real]).float()
        if not self.pointer:
            return logits.log_softmax(dim=1)
        weights = self.pointer.point(hidden, state.memory, places, present)
        reliance = self.pointer.reliance_of(hidden)
        # Half precision would round a near certainty to a certainty.
        with torch.autocast(ids.device.type, enabled=False):
            plain = _with_copies(logits, state, weights, reliance, real).log_softmax(dim=1)
        return self.fuse(plain, hidden[real], Steps(state, outputs, starts, real))

    def forward(self, rows: list[Example]) -> Tensor:
        state = self.start([row.shown for row in rows], [row.source for row in rows])
        targets = [self.symbols.ids(row.target) for row in rows]
        scores = self.advance(state, targets, [0] * len(rows))
        smoothing = self.settings.label_smoothing
        meant = state.ids.new_tensor([symbol for target in targets for symbol in (*target, END)])
        loss = functional.nll_loss(scores, meant, reduction="sum")
        return loss.lerp(-scores.mean(dim=1).sum(), smoothing) if smoothing else loss

    def proposer(self) -> Proposer:
        return Search([self], self.settings.beam).proposer()


def _with_copies(
    logits: Tensor, state: State, weights: Tensor, reliance: Tensor, real: Tensor
) -> Tensor:
    if state.offered is not None:
        return logits + reliance[real] * favour((weights @ state.offered)[real])
    # Only the source's own symbols gain, so nothing as wide as the vocabulary is built.
    alike = (state.ids[:, None] == state.ids[..., None]).float()
    shares = reliance * favour(weights @ alike) / alike.sum(dim=1, keepdim=True)
    return logits.scatter_add(1, state.ids[:, None].expand_as(weights)[real], shares[real])
