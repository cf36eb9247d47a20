"""The autoregressive corrector on the pretrained encoder.

The pointer copies from what the encoder takes each token to have been, not just from the token.
So the decoder starts as good as the encoder, and learns only what the output so far adds.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from torch import Tensor
from torch.nn import functional

from asrfix.lang.zh.pinyin import PinyinInventory
from asrfix.models.base import BuildInputs
from asrfix.models.folder import ModelFolder
from asrfix.models.phonetic_bert.encoder import SoundBert, saved_base_resources
from asrfix.models.phonetic_bert.inventory import SILENT
from asrfix.models.phonetic_bert.labels import EditTag
from asrfix.models.phonetic_bert.settings import AdapterSettings
from asrfix.models.transformer.borrowed import OnBorrowedVectors
from asrfix.models.transformer.settings import BertTransformerSettings
from asrfix.models.transformer.symbols import END, SPECIALS, UNKNOWN, Symbols
from asrfix.text.alignment import Tokens


class BertTransformer(SoundBert, OnBorrowedVectors):
    settings_class = BertTransformerSettings
    settings: BertTransformerSettings

    def __init__(
        self, settings: BertTransformerSettings, sounds: PinyinInventory, base: Path
    ) -> None:
        super().__init__(settings, sounds, base)
        self.add_decoder(Symbols(sounds.characters), pointer=True)
        self.borrow(self.character_vectors)

    @classmethod
    def grow(
        cls, settings: BertTransformerSettings, parent: ModelFolder, build_inputs: BuildInputs
    ) -> Self:
        if parent.config.architecture != "bert_fastcorrect":
            return super().grow(settings, parent, build_inputs)
        adapter = {key: parent.config.settings[key] for key in AdapterSettings.model_fields}
        settings = settings.model_copy(update=adapter)
        model = cls(settings, *saved_base_resources(settings, parent, build_inputs.base_model))
        model.load_trained_state(model.trained_state() | parent.tensors)
        return model

    def read(
        self, ids: Tensor, shown: Sequence[Tokens], heard: Sequence[Tokens]
    ) -> tuple[Tensor, Tensor]:
        output = self.predict(list(map(self.inventory.row, shown, heard)))
        # Without [CLS], positions match the symbols', and [SEP] stands for the end.
        hidden, characters, edit_tags = (part[:, 1:] for part in output[:3])
        if not self.training:
            index = self.inventory.sounds.index
            written = self.padded(
                [[*(index.get(t, SILENT) for t in h), SILENT] for h in heard], SILENT
            )
            confusion_scores = self.confusion_scores[written]
            own = confusion_scores.gather(2, written.clamp(min=0)[..., None])
            characters = characters + self.settings.sound * (confusion_scores - own).clamp(max=0)
        stays = (ids == END) + (ids == UNKNOWN) * edit_tags.softmax(dim=2)[..., EditTag.KEPT]
        offered = functional.pad(
            characters.softmax(dim=2) * (1 - stays[..., None]), (len(SPECIALS), 0)
        )
        return self.narrow_memory(hidden), offered.scatter_add(2, ids[..., None], stays[..., None])
