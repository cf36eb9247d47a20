"""An encoder-decoder on a plain pretrained encoder, as in the TMU system."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

from torch import Tensor
from torch.nn import functional

from asrfix.models.masked_lm.model import MaskedLM
from asrfix.models.transformer.borrowed import OnBorrowedVectors
from asrfix.models.transformer.settings import Seq2SeqSettings
from asrfix.models.transformer.symbols import END, SPECIALS, UNKNOWN, Symbols
from asrfix.settings import Settings
from asrfix.text.alignment import Tokens


class Seq2Seq(MaskedLM, OnBorrowedVectors):
    settings_class: ClassVar[type[Settings]] = Seq2SeqSettings

    def __init__(self, settings: Seq2SeqSettings, base: Path, tables: dict[str, Any]) -> None:
        super().__init__(settings, base, tables)
        self.add_decoder(Symbols(self.lexis.words, glue=" "), settings.pointer)
        self.borrow(self.word_vectors)
        self.transform.requires_grad_(settings.pointer)

    def read(
        self, ids: Tensor, shown: Sequence[Tokens], heard: Sequence[Tokens]
    ) -> tuple[Tensor, Tensor | None]:
        # Without the opening mark, positions match the symbols', and the closing one is the end.
        hidden = self.encode(shown).hidden[:, 1:]
        if not self.pointer:
            return self.narrow_memory(hidden), None
        # The pointer copies from what the pretrained head takes each token to have been.
        stays = ((ids == END) | (ids == UNKNOWN))[..., None].float()
        offered = self.word_logits(self.transform(hidden)).softmax(dim=2) * (1 - stays)
        offered = functional.pad(offered, (len(SPECIALS), 0)).scatter_add(2, ids[..., None], stays)
        return self.narrow_memory(hidden), offered
