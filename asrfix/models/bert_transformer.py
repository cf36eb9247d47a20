"""The autoregressive corrector on the pretrained encoder.

The pointer copies from what the encoder takes each token to have been, not just from the token.
So the decoder starts as good as the encoder, and learns only what the output so far adds.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from asrfix.models.autoregressive.model import Autoregressive
from asrfix.models.autoregressive.settings import BertTransformerSettings
from asrfix.models.autoregressive.symbols import END, SPECIALS, UNKNOWN, Symbols
from asrfix.models.base import Material
from asrfix.models.bert.inventory import SILENT
from asrfix.models.bert.labels import Fate
from asrfix.models.bert.settings import AdapterSettings
from asrfix.models.folder import ModelContents, ModelFolder
from asrfix.models.sound_bert import SoundBert, new_footing, saved_footing
from asrfix.settings import validate
from asrfix.text.alignment import Tokens
from asrfix.text.sounds import Sounds


class BertTransformer(SoundBert, Autoregressive):
    settings_class = BertTransformerSettings
    settings: BertTransformerSettings

    def __init__(self, settings: BertTransformerSettings, sounds: Sounds, base: Path) -> None:
        super().__init__(settings, sounds, base)
        self.settings, width = settings, self.character_vectors.shape[1]
        self.add_decoder(Symbols(sounds.characters), pointer=True)
        self.special_vectors = nn.Parameter(torch.randn(len(SPECIALS), width) * 0.02)
        self.narrow_memory, self.narrow_input = (
            nn.Sequential(nn.Linear(width, settings.width), nn.LayerNorm(settings.width))
            for _ in range(2)
        )
        self.widen = nn.Linear(settings.width, width, bias=False)
        nn.init.zeros_(self.widen.weight)

    @classmethod
    def create(cls, settings: BertTransformerSettings, material: Material) -> Self:
        return cls(settings, *new_footing(settings, material))

    @classmethod
    def load(cls, folder: ModelFolder, base_model: Path | None = None) -> Self:
        settings = validate(BertTransformerSettings, folder.config.settings, folder.path)
        model = cls(settings, *saved_footing(settings, folder, base_model))
        model.load_trained_state(folder.tensors)
        return model

    @classmethod
    def grow(
        cls, settings: BertTransformerSettings, parent: ModelFolder, base_model: Path | None
    ) -> Self:
        if parent.config.architecture != "bert_fastcorrect":
            return super().grow(settings, parent, base_model)
        adapter = {key: parent.config.settings[key] for key in AdapterSettings.model_fields}
        settings = settings.model_copy(update=adapter)
        model = cls(settings, *saved_footing(settings, parent, base_model))
        model.load_trained_state(model.trained_state() | parent.tensors)
        return model

    def contents(self) -> ModelContents:
        return self.stored(self.settings)

    def read(
        self, ids: Tensor, shown: Sequence[Tokens], heard: Sequence[Tokens]
    ) -> tuple[Tensor, Tensor]:
        output = self.predict(list(map(self.inventory.row, shown, heard)))
        # Without [CLS], positions match the symbols', and [SEP] stands for the end.
        hidden, characters, fates, _ = (part[:, 1:] for part in output)
        if not self.training:
            index = self.inventory.sounds.index
            written = self.padded(
                [[*(index.get(t, SILENT) for t in h), SILENT] for h in heard], SILENT
            )
            affinities = self.affinities[written]
            own = affinities.gather(2, written.clamp(min=0)[..., None])
            characters = characters + self.settings.sound * (affinities - own).clamp(max=0)
        stays = (ids == END) + (ids == UNKNOWN) * fates.softmax(dim=2)[..., Fate.KEPT]
        offered = functional.pad(
            characters.softmax(dim=2) * (1 - stays[..., None]), (len(SPECIALS), 0)
        )
        return self.narrow_memory(hidden), offered.scatter_add(2, ids[..., None], stays[..., None])

    def embed(self, ids: Tensor) -> Tensor:
        count = len(SPECIALS)
        special = functional.embedding(ids.clamp(max=count - 1), self.special_vectors)
        plain = self.character_vectors[(ids - count).clamp(min=0)]
        embedded: Tensor = self.narrow_input(torch.where(ids[..., None] < count, special, plain))
        return embedded

    def logits(self, hidden: Tensor) -> Tensor:
        wide = self.widen(hidden)
        return torch.cat([wide @ self.special_vectors.T, wide @ self.character_vectors.T], dim=1)
