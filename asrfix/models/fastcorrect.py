"""The published FastCorrect: encoder, duration predictor and parallel decoder, from scratch."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import torch
from pydantic import PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from asrfix.models.base import BuildInputs, CorrectorModel
from asrfix.models.examples import Example
from asrfix.models.folder import SUBWORDS_FILE, ModelContents, ModelFolder
from asrfix.models.proposals import Proposer
from asrfix.models.rewrites import Rewrite, Rewriter
from asrfix.models.sizes import Sizes
from asrfix.models.subwords import PADDING, Subwords
from asrfix.settings import validate
from asrfix.text.alignment import KEPT, Tokens

_LONGEST_DURATION = 3


class FastCorrectSettings(Sizes):
    vocabulary_size: PositiveInt = 40_000
    duration_blocks: PositiveInt = 5


class DurationPredictor(nn.Module):
    def __init__(self, width: int, blocks: int) -> None:
        super().__init__()
        self.convolutions = nn.ModuleList(
            nn.Conv1d(width, width, 3, padding=1) for _ in range(blocks)
        )
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(blocks))
        self.dropout = nn.Dropout(0.1)
        self.duration, self.unchanged = (
            nn.Sequential(nn.Linear(width, width // 2), nn.ReLU(), nn.Linear(width // 2, 1))
            for _ in range(2)
        )

    def forward(self, hidden: Tensor, padding: Tensor) -> tuple[Tensor, Tensor]:
        """Return each token's absolute duration, and the logit of its being unchanged."""
        for convolution, norm in zip(self.convolutions, self.norms, strict=True):
            # Zeroed padding keeps a line's result apart from the lines batched with it.
            hidden = convolution(hidden.masked_fill(padding[..., None], 0).mT).mT
            hidden = self.dropout(norm(hidden.relu()))
        return self.duration(hidden)[..., 0].float(), self.unchanged(hidden)[..., 0].float()


class FastCorrect(CorrectorModel):
    settings_class = FastCorrectSettings

    def __init__(self, settings: FastCorrectSettings, subwords: Subwords) -> None:
        super().__init__()
        self.settings, self.subwords = settings, subwords
        width, layers = settings.width, settings.layers
        self.embedding = nn.Embedding(len(subwords.pieces), width)
        nn.init.normal_(self.embedding.weight, std=width**-0.5)
        self.dropout = nn.Dropout(settings.dropout)
        shape: dict[str, Any] = {
            "d_model": width,
            "nhead": settings.heads,
            "dim_feedforward": settings.feed_forward,
            "dropout": settings.dropout,
            "batch_first": True,
        }
        self.encoder = nn.ModuleList(nn.TransformerEncoderLayer(**shape) for _ in range(layers))
        self.decoder = nn.ModuleList(nn.TransformerDecoderLayer(**shape) for _ in range(layers))
        self.durations = DurationPredictor(width, settings.duration_blocks)

    @classmethod
    def create(cls, settings: FastCorrectSettings, build_inputs: BuildInputs) -> Self:
        return cls(settings, Subwords.learn(build_inputs.sentences(), settings.vocabulary_size))

    @classmethod
    def load(cls, folder: ModelFolder, base_model: Path | None = None) -> Self:
        settings = validate(FastCorrectSettings, folder.config.settings, folder.path)
        model = cls(settings, Subwords((folder.path / SUBWORDS_FILE).read_bytes()))
        model.load_trained_state(folder.tensors)
        return model

    def contents(self) -> ModelContents:
        vocabulary = {"pieces": self.subwords.pieces}
        return ModelContents(
            self.settings,
            self.trained_arrays(),
            vocabulary,
            {SUBWORDS_FILE: self.subwords.serialised},
        )

    @property
    def plain_tokens(self) -> Sequence[str]:
        return self.subwords.plain_pieces

    def units(self, tokens: Tokens) -> Tokens:
        return self.subwords.split(tokens)

    def _ids(self, lines: Sequence[Tokens]) -> Tensor:
        return self.padded([self.subwords.ids(line) for line in lines], PADDING)

    def _embed(self, ids: Tensor) -> Tensor:
        width = self.settings.width
        speeds = 10_000 ** -(torch.arange(0, width, 2, device=ids.device) / width)
        angles = torch.arange(ids.shape[1], device=ids.device)[:, None] * speeds
        positions = torch.cat([angles.sin(), angles.cos()], dim=1)
        embedded: Tensor = self.dropout(self.embedding(ids) * math.sqrt(width) + positions)
        return embedded

    def _encode(self, source: Tensor) -> Tensor:
        hidden = self._embed(source)
        for layer in self.encoder:
            hidden = layer(hidden, src_key_padding_mask=source == PADDING)
        return hidden

    def _decode(self, source: Tensor, memory: Tensor, durations: Tensor) -> Tensor:
        """Repeat each token by its duration. Return the logits of all lines, end to end."""
        ends = durations.cumsum(dim=1)
        # One more position, which is never hidden, gives an empty line something to attend to.
        places = torch.arange(int(ends.max()) + 1, device=ends.device).repeat(len(ends), 1)
        origins = torch.searchsorted(ends, places, right=True)
        expanded = functional.pad(source, (0, 1), value=PADDING).gather(1, origins)
        hidden, padding = self._embed(expanded), expanded == PADDING
        unseen = padding.clone()
        unseen[:, 0] = False
        for layer in self.decoder:
            hidden = layer(
                hidden,
                memory,
                tgt_key_padding_mask=unseen,
                memory_key_padding_mask=source == PADDING,
            )
        return functional.linear(hidden[~padding], self.embedding.weight).float()

    def forward(self, rows: list[Example]) -> Tensor:
        source, target = self._ids([r.shown for r in rows]), self._ids([r.target for r in rows])
        signed, real = self.padded([row.durations for row in rows], 0), source != PADDING
        memory = self._encode(source)
        durations, unchanged = self.durations(memory, ~real)
        token_loss = functional.cross_entropy(
            self._decode(source, memory, signed.abs()),
            target[target != PADDING],
            label_smoothing=self.settings.label_smoothing,
            reduction="sum",
        )
        capped = signed[real].abs().clamp(max=_LONGEST_DURATION).float()
        duration_loss = functional.mse_loss(durations[real], capped, reduction="sum")
        unchanged_loss = functional.binary_cross_entropy_with_logits(
            unchanged[real], (signed[real] == KEPT).float(), reduction="sum"
        )
        return token_loss + 0.5 * (duration_loss + unchanged_loss)

    def proposer(self) -> Proposer:
        return Rewriter(self.units, self._rewrite)

    @torch.no_grad()
    def _rewrite(self, lines: Sequence[Tokens]) -> Iterator[list[Rewrite]]:
        source = self._ids(lines)
        memory = self._encode(source)
        predicted, unchanged = self.durations(memory, source == PADDING)
        durations = predicted.round().clamp(0, _LONGEST_DURATION).long() * (source != PADDING)
        best = self._decode(source, memory, durations).softmax(dim=1).max(dim=1)
        outputs = zip(best.indices.tolist(), best.values.tolist(), strict=True)
        plain, pieces = set(self.subwords.plain_pieces), self.subwords.pieces
        for line, counts, doubts in zip(
            lines, durations.tolist(), (-unchanged).sigmoid().tolist(), strict=True
        ):
            rewrites = []
            for before, count, doubt in zip(line, counts, doubts, strict=False):
                written = [next(outputs) for _ in range(count)]
                after = [pieces[i] for i, _ in written]
                # An unknown piece cannot be spelt, so the source stays.
                text = "".join(after) if plain.issuperset(after) else before
                rewrites.append(Rewrite(before, text, doubt * math.prod(p for _, p in written)))
            yield rewrites
