"""FastCorrect on a frozen BERT with pinyin and an adapter. The encoder also serves as decoder."""

from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Self

import torch
from torch import Tensor
from torch.nn import functional

from asrfix.lang.zh.dictionary import learn_lexicon, lexicon_of, read_word_counts
from asrfix.lang.zh.lexicon import Lexicon
from asrfix.lang.zh.pinyin import Floats, PinyinInventory
from asrfix.models.base import IGNORED, BuildInputs
from asrfix.models.examples import Example
from asrfix.models.folder import ModelContents, ModelFolder
from asrfix.models.phonetic_bert.encoder import SoundBert, new_base_resources, saved_base_resources
from asrfix.models.phonetic_bert.heads import Batch
from asrfix.models.phonetic_bert.inventory import KVCache, read_lexicon
from asrfix.models.phonetic_bert.labels import EditTag, Labelled, decoder_row, encoder_row
from asrfix.models.phonetic_bert.passes import PhoneticModel
from asrfix.models.phonetic_bert.reader import Reader
from asrfix.models.phonetic_bert.settings import BertSettings
from asrfix.settings import validate

# An expanded line can be as long as source and target together, and BERT has 512 positions.
_LONGEST_EXPANDED = 200


def _lexicon(build_inputs: BuildInputs, sounds: PinyinInventory) -> Lexicon:
    if build_inputs.word_counts:
        return lexicon_of(read_word_counts(build_inputs.word_counts), sounds.index)
    return learn_lexicon((pair.reference for pair in build_inputs.pairs), sounds.index)


class BertFastCorrect(SoundBert):
    settings_class = BertSettings

    def __init__(
        self, settings: BertSettings, sounds: PinyinInventory, base_folder: Path, lexicon: Lexicon
    ) -> None:
        super().__init__(settings, sounds, base_folder)
        self.lexicon = lexicon

    @classmethod
    def create(cls, settings: BertSettings, build_inputs: BuildInputs) -> Self:
        sounds, base_folder = new_base_resources(settings, build_inputs)
        model = cls(settings, sounds, base_folder, _lexicon(build_inputs, sounds))
        model.adopt_shapes(build_inputs.confusions.shapes)
        return model

    @classmethod
    def load(cls, folder: ModelFolder, base_model: Path | None = None) -> Self:
        settings = validate(BertSettings, folder.config.settings, folder.path)
        resources = saved_base_resources(settings, folder, base_model)
        model = cls(settings, *resources, read_lexicon(folder))
        model.load_trained_state(folder.tensors)
        return model

    @classmethod
    def grow(cls, settings: BertSettings, parent: ModelFolder, build_inputs: BuildInputs) -> Self:
        model = super().grow(settings, parent, build_inputs)
        if build_inputs.word_counts:
            model.lexicon = _lexicon(build_inputs, model.inventory.sounds)
        model.adopt_shapes(build_inputs.confusions.shapes)
        return model

    def contents(self) -> ModelContents:
        stored = super().contents()
        vocabulary = stored.vocabulary | {"names": self.lexicon.names}
        return replace(
            stored, tensors=stored.tensors | self.lexicon.tensors(), vocabulary=vocabulary
        )

    def proposer(self) -> PhoneticModel:
        return PhoneticModel(Reader(self, self.inventory), self.lexicon)

    @torch.no_grad()
    def run(self, batch: Batch, threads: int) -> tuple[Floats, Floats, KVCache]:
        computed = self.run_heads(*map(self.sound_ids.new_tensor, (batch.tokens, batch.heard)))
        meaning, logits = (
            values.flatten(0, 1).float().cpu().numpy()[batch.wanted]
            for values in (computed.meaning, computed.logits)
        )
        return meaning, logits, []

    @torch.no_grad()
    def character_logits(self, meaning: Floats) -> Floats:
        return self.plain_logits(self.character_vectors.new_tensor(meaning)).cpu().numpy()

    def row(self, example: Example, rng: Random) -> Labelled:
        if rng.random() < self.settings.decoder_share and len(example) <= _LONGEST_EXPANDED:
            return decoder_row(example, rng)
        return encoder_row(example)

    def forward(self, rows: list[Labelled]) -> Tensor:
        index, output = self.inventory.sounds.index, self.predict_slots([row.slots for row in rows])
        meant = self.labels([[index.get(slot.meant, IGNORED) for slot in r.slots] for r in rows])
        edit_tags = self.labels([[slot.edit_tag for slot in row.slots] for row in rows])
        if share := self.settings.omitted_share:
            omitted = (edit_tags == EditTag.KEPT) & (torch.rand_like(output.gaps) < share)
            meant, edit_tags = (
                labels.masked_fill(omitted, IGNORED) for labels in (meant, edit_tags)
            )
        gaps = self.padded([[*row.gaps, IGNORED] for row in rows], IGNORED)
        real = gaps != IGNORED
        return (
            self.loss(output.characters, meant)
            + 0.5 * self.loss(output.edit_tags, edit_tags)
            + functional.binary_cross_entropy_with_logits(
                output.gaps[real], (gaps[real] > 0).float(), reduction="sum"
            )
        )
