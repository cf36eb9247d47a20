"""The autoregressive corrector from scratch. Without its pointer it is fairseq's Transformer."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from asrfix.models.base import BuildInputs
from asrfix.models.folder import ModelContents, ModelFolder
from asrfix.models.subwords import Subwords
from asrfix.models.transformer.layers import EncoderLayer, Stack
from asrfix.models.transformer.model import Autoregressive
from asrfix.models.transformer.pieces import Pieces
from asrfix.models.transformer.settings import TransformerSettings
from asrfix.models.transformer.symbols import PADDING
from asrfix.settings import validate
from asrfix.text.alignment import Tokens


class Transformer(Autoregressive):
    settings_class = TransformerSettings
    settings: TransformerSettings

    def __init__(self, settings: TransformerSettings, pieces: Pieces) -> None:
        super().__init__()
        self.settings, self.pieces = settings, pieces
        count, width = len(pieces.symbols), settings.width
        # The source's, the target's and the output's, or one for all three.
        self.embeddings = nn.ParameterList(
            torch.randn(count, width) * width**-0.5 for _ in range(1 if settings.tied else 3)
        )
        self.output_bias = nn.Parameter(torch.zeros(count))
        self.encoder = Stack(EncoderLayer, settings.encoder_layers or settings.layers, settings)
        self.add_decoder(pieces.symbols, settings.pointer)

    @classmethod
    def create(cls, settings: TransformerSettings, build_inputs: BuildInputs) -> Self:
        subwords = Subwords.learn(
            build_inputs.sentences(), settings.vocabulary_size, settings.subwords
        )
        return cls(settings, Pieces(subwords.plain_pieces, subwords.serialised))

    @classmethod
    def load(cls, folder: ModelFolder, base_model: Path | None = None) -> Self:
        settings = validate(TransformerSettings, folder.config.settings, folder.path)
        model = cls(settings, Pieces.read(folder))
        model.load_trained_state(folder.tensors)
        return model

    def contents(self) -> ModelContents:
        return self.pieces.stored_with(self.settings, self.trained_arrays())

    @property
    def plain_tokens(self) -> Sequence[str]:
        return self.symbols.plain

    def units(self, tokens: Tokens) -> Tokens:
        return self.pieces.split(tokens)

    def _scaled(self, ids: Tensor, matrix: int) -> Tensor:
        return functional.embedding(ids, self.embeddings[matrix]) * self.settings.width**0.5

    def read(
        self, ids: Tensor, shown: Sequence[Tokens], heard: Sequence[Tokens]
    ) -> tuple[Tensor, None]:
        hidden = self.dropout(self._scaled(ids, 0) + self.positions[: ids.shape[1]])
        for layer in self.encoder.layers:
            hidden = layer(hidden, ids != PADDING)
        return self.encoder.layer_norm(hidden), None

    def embed(self, ids: Tensor) -> Tensor:
        return self._scaled(ids, 0 if self.settings.tied else 1)

    def logits(self, hidden: Tensor) -> Tensor:
        return functional.linear(hidden, self.embeddings[-1], self.output_bias)
