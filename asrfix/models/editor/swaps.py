"""Errors of word order, as two neighbouring stretches of text that change places."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from asrfix.models.examples import Example
from asrfix.text.alignment import Tokens
from asrfix.text.diagnosis import joined_changes

_RANK = 64


class Swap(NamedTuple):
    """Tokens `start` to `middle` belong behind tokens `middle` to `end`."""

    start: int
    middle: int
    end: int

    def made_in(self, line: Tokens) -> list[str]:
        return [*line[self.middle : self.end], *line[self.start : self.middle]]


def split_swaps(example: Example, longest: int) -> tuple[Example, list[Swap]]:
    """The example's other errors, with the target in the source's order, and its swaps."""
    source, target, swaps = example.source, list(example.target), []
    for start, end, new_start, new_end in joined_changes(source, example.target):
        middles = range(max(start + 1, end - longest), min(end, start + longest + 1))
        for swap in (Swap(start, middle, end) for middle in middles):
            if swap.made_in(source) == target[new_start:new_end]:
                target[new_start:new_end] = source[start:end]
                swaps.append(swap)
                break
    return replace(Example.of(source, target), shown=example.shown) if swaps else example, swaps


class SwapScores(NamedTuple):
    """Logits that a gap is a swap's middle, and by [line, middle, side, gap] of its two ends."""

    middles: Tensor
    ends: Tensor

    def loss(self, swaps: Sequence[Sequence[Swap]], counted: Tensor) -> Tensor:
        """`counted` marks the gaps that have a label."""
        found = [(row, *swap) for row, own in enumerate(swaps) for swap in own]
        rows, start, middle, end = torch.tensor(found).long().view(-1, 4).to(counted.device).T
        labels = torch.zeros_like(self.middles)
        labels[rows, middle] = 1
        return functional.binary_cross_entropy_with_logits(
            self.middles, labels, counted.float(), reduction="sum"
        ) + functional.cross_entropy(
            self.ends[rows, middle].transpose(1, 2), torch.stack([start, end], 1), reduction="sum"
        )


class SwapHead(nn.Module):
    """Finds the gap where the order goes wrong, and points from it to where each stretch ends."""

    def __init__(self, width: int, longest: int) -> None:
        super().__init__()
        self.longest = longest
        self.middle = nn.Linear(width, 1)
        nn.init.zeros_(self.middle.weight)
        nn.init.constant_(self.middle.bias, -6.0)
        self.queries, self.keys = (nn.Linear(width, 2 * _RANK) for _ in range(2))
        self.length_bias = nn.Parameter(-0.3 * torch.arange(longest + 1.0))

    def forward(self, features: Tensor, lengths: Tensor) -> SwapScores:
        """`features` describes each gap of lines with `lengths` tokens."""
        queries, keys = (f(features).unflatten(2, (2, _RANK)) for f in (self.queries, self.keys))
        fit = torch.einsum("bmsr,bgsr->bmsg", queries, keys).float() / _RANK**0.5
        gaps = torch.arange(features.shape[1], device=features.device)
        reach = torch.stack([gaps[:, None] - gaps, gaps - gaps[:, None]], dim=1)
        possible = (reach > 0) & (reach <= self.longest) & (gaps <= lengths[:, None, None, None])
        fit = fit + self.length_bias[reach.clamp(0, self.longest)]
        middles = self.middle(features)[..., 0].float()
        return SwapScores(
            middles.masked_fill(~possible.any(dim=3).all(dim=2), -1e4),
            fit.masked_fill(~possible, -1e4),
        )
