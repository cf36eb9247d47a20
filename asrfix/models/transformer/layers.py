"""Transformer layers that compute, and name their weights, as fairseq's do.

PyTorch's own keep no keys and values between steps, which step-by-step decoding needs.
"""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from asrfix.models.transformer.settings import DecoderSettings


@dataclass
class Cache:
    """One decoder layer's keys and values, as [line, 2, head, position, width]."""

    source: Tensor
    written: Tensor | None = None

    def select(self, rows: Tensor) -> "Cache":
        return Cache(self.source[rows], None if self.written is None else self.written[rows])

    def write(self, new: Tensor, positions: Tensor, length: int) -> Tensor:
        """Each line writes at its own positions, over whatever a rejected draft left there."""
        if self.written is None:
            self.written = new
        else:
            room = functional.pad(self.written, (0, 0, 0, length - self.written.shape[3]))
            self.written = room.scatter_(3, positions[:, None, None, :, None].expand_as(new), new)
        return self.written


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.q_proj, self.k_proj, self.v_proj, self.out_proj = (
            nn.Linear(width, width) for _ in range(4)
        )

    def _by_head(self, hidden: Tensor) -> Tensor:
        return hidden.unflatten(2, (self.heads, -1)).transpose(1, 2)

    def keys_and_values(self, hidden: Tensor) -> Tensor:
        return torch.stack([self._by_head(p(hidden)) for p in (self.k_proj, self.v_proj)], dim=1)

    def forward(self, hidden: Tensor, seen: Tensor, visible: Tensor) -> Tensor:
        mixed = functional.scaled_dot_product_attention(
            self._by_head(self.q_proj(hidden)), seen[:, 0], seen[:, 1], visible[:, None]
        )
        attended: Tensor = self.out_proj(mixed.transpose(1, 2).flatten(2))
        return attended


class _Layer(nn.Module):
    def __init__(self, settings: DecoderSettings) -> None:
        super().__init__()
        width, self.pre_norm = settings.width, settings.pre_norm
        self.self_attn = Attention(width, settings.heads)
        self.self_attn_layer_norm, self.final_layer_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.fc1 = nn.Linear(width, settings.feed_forward)
        self.fc2 = nn.Linear(settings.feed_forward, width)
        self.activation = nn.GELU() if settings.activation == "gelu" else nn.ReLU()
        self.dropout = nn.Dropout(settings.dropout)

    def _add(self, hidden: Tensor, norm: nn.Module, block: Callable[[Tensor], Tensor]) -> Tensor:
        hidden = hidden + self.dropout(block(norm(hidden) if self.pre_norm else hidden))
        return hidden if self.pre_norm else norm(hidden)

    def _feed_forward(self, hidden: Tensor) -> Tensor:
        return self._add(
            hidden, self.final_layer_norm, lambda x: self.fc2(self.activation(self.fc1(x)))
        )


class EncoderLayer(_Layer):
    def forward(self, hidden: Tensor, present: Tensor) -> Tensor:
        def attend(x: Tensor) -> Tensor:
            return self.self_attn(x, self.self_attn.keys_and_values(x), present[:, None])

        return self._feed_forward(self._add(hidden, self.self_attn_layer_norm, attend))


class DecoderLayer(_Layer):
    def __init__(self, settings: DecoderSettings) -> None:
        super().__init__(settings)
        self.encoder_attn = Attention(settings.width, settings.heads)
        self.encoder_attn_layer_norm = nn.LayerNorm(settings.width)

    def new_cache(self, memory: Tensor) -> Cache:
        return Cache(self.encoder_attn.keys_and_values(memory))

    def forward(
        self, hidden: Tensor, cache: Cache, positions: Tensor, earlier: Tensor, present: Tensor
    ) -> Tensor:
        """`earlier` is [line, new position, any position], and `present` [line, source]."""

        def look_back(x: Tensor) -> Tensor:
            seen = cache.write(self.self_attn.keys_and_values(x), positions, earlier.shape[2])
            return self.self_attn(x, seen, earlier)

        def look_across(x: Tensor) -> Tensor:
            return self.encoder_attn(x, cache.source, present[:, None])

        hidden = self._add(hidden, self.self_attn_layer_norm, look_back)
        return self._feed_forward(self._add(hidden, self.encoder_attn_layer_norm, look_across))


class Stack(nn.Module):
    def __init__(self, kind: type[_Layer], count: int, settings: DecoderSettings) -> None:
        super().__init__()
        self.layers = nn.ModuleList(kind(settings) for _ in range(count))
        self.layer_norm = nn.LayerNorm(settings.width) if settings.pre_norm else nn.Identity()
