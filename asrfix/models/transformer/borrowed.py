"""A decoder that reads and writes through a pretrained model's own word vectors."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from asrfix.models.transformer.model import Autoregressive
from asrfix.models.transformer.symbols import SPECIALS


class OnBorrowedVectors(Autoregressive):
    plain_vectors: Tensor

    def borrow(self, vectors: Tensor) -> None:
        """`vectors` has a row for each plain symbol."""
        wide, narrow = vectors.shape[1], self.settings.width
        self.register_buffer("plain_vectors", vectors, persistent=False)
        self.special_vectors = nn.Parameter(torch.randn(len(SPECIALS), wide) * 0.02)
        self.narrow_memory, self.narrow_input = (
            nn.Sequential(nn.Linear(wide, narrow), nn.LayerNorm(narrow)) for _ in range(2)
        )
        self.widen = nn.Linear(narrow, wide, bias=False)
        nn.init.zeros_(self.widen.weight)

    def embed(self, ids: Tensor) -> Tensor:
        count = len(SPECIALS)
        special = functional.embedding(ids.clamp(max=count - 1), self.special_vectors)
        plain = self.plain_vectors[(ids - count).clamp(min=0)]
        embedded: Tensor = self.narrow_input(torch.where(ids[..., None] < count, special, plain))
        return embedded

    def logits(self, hidden: Tensor) -> Tensor:
        wide = self.widen(hidden)
        return torch.cat([wide @ self.special_vectors.T, wide @ self.plain_vectors.T], dim=1)
