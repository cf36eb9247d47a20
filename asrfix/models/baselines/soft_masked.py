"""Soft-Masked BERT: a GRU's belief in an error blends each character with the mask."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import PositiveInt
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from asrfix.models.baselines.speller import Speller
from asrfix.models.masked_lm.settings import MaskedLMSettings
from asrfix.models.masking import MASK
from asrfix.text.alignment import Tokens


class SoftMaskedSettings(MaskedLMSettings):
    detector_width: PositiveInt = 256


class SoftMaskedBert(Speller):
    settings_class = SoftMaskedSettings
    correction_weight, detection_weight = 0.8, 0.2

    def __init__(self, settings: SoftMaskedSettings, base: Path, tables: dict[str, Any]) -> None:
        super().__init__(settings, base, tables)
        self.norm = nn.LayerNorm(self.width)
        self.gru = nn.GRU(self.width, settings.detector_width, batch_first=True, bidirectional=True)
        self.detector = nn.Linear(2 * settings.detector_width, 1)
        nn.init.constant_(self.detector.bias, -3.0)

    def predict(self, lines: Sequence[Tokens]) -> tuple[Tensor, Tensor]:
        pieces = self.embed_pieces(lines)
        vectors, lengths = pieces.vectors, pieces.present.sum(dim=1).cpu()
        packed = pack_padded_sequence(self.norm(vectors).float(), lengths, True, False)
        errors = self.detector(pad_packed_sequence(self.gru(packed)[0], True)[0]).float()
        mask = self.encoder.embeddings.word_embeddings.weight[self.lexis.cut([MASK])[1]]
        hidden = self.read_pieces(pieces, vectors.lerp(mask, errors.sigmoid())) + vectors
        meaning = self.transform(pieces.by_token(hidden))
        return self.word_logits(meaning), pieces.by_token(errors)[..., 0]
