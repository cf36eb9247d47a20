"""A frozen BERT with pinyin and an adapter, and what it makes of each token of a line."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import BertForMaskedLM

from asrfix.lang.zh.confusion import estimate_sounds
from asrfix.lang.zh.confusion_sets import Alikes
from asrfix.lang.zh.pinyin import TONES, Floats, PinyinInventory
from asrfix.models.adapters import add_adapter, encoder_for_inference, load_frozen
from asrfix.models.base import IGNORED, BuildInputs, CorrectorModel
from asrfix.models.folder import ModelContents, ModelFolder
from asrfix.models.masking import MASK
from asrfix.models.phonetic_bert.heads import AGREEMENT_GAIN
from asrfix.models.phonetic_bert.inventory import SILENT, Inventory, Row, read_sounds
from asrfix.models.phonetic_bert.labels import EditTag, Slot
from asrfix.models.phonetic_bert.pretrained import (
    base_signature,
    check_base_model,
    find_base_model,
    read_base_tokens,
)
from asrfix.models.phonetic_bert.settings import AdapterSettings
from asrfix.settings import validate

HEAD_WIDTH = 256
# Adam moves every weight at one pace. These factors slow or hasten the few that need another.
_SOUND_PACE = 0.2
_GAIN_PACE = 5.0


class Output(NamedTuple):
    """By position: the state; logits of the characters, each `EditTag` and a following gap; and
    what the heads drew the last two from.
    """

    hidden: Tensor
    characters: Tensor
    edit_tags: Tensor
    gaps: Tensor
    features: Tensor


class Encoded(NamedTuple):
    hidden: Tensor
    meaning: Tensor
    features: Tensor
    logits: Tensor


class Shown(Protocol):
    @property
    def shown(self) -> str: ...

    @property
    def heard(self) -> str: ...


def new_base_resources(
    settings: AdapterSettings, build_inputs: BuildInputs
) -> tuple[PinyinInventory, Path]:
    """The sounds and the base model's folder, for an untrained model."""
    base_folder = find_base_model(settings, build_inputs.base_model)
    return estimate_sounds(build_inputs.profile, set(read_base_tokens(base_folder))), base_folder


def saved_base_resources(
    settings: AdapterSettings, folder: ModelFolder, base_model: Path | None
) -> tuple[PinyinInventory, Path]:
    base_folder = find_base_model(settings, base_model)
    check_base_model(base_folder, folder)
    return read_sounds(folder), base_folder


class SoundBert(CorrectorModel):
    # Tables derived from the base model and the inventory.
    centroids: Tensor
    toneless: Tensor
    tones: Tensor
    sound_ids: Tensor
    character_ids: Tensor
    character_vectors: Tensor
    base_bias: Tensor
    confusion_scores: Tensor

    def __init__(self, settings: Any, sounds: PinyinInventory, base_folder: Path) -> None:
        super().__init__()
        self.settings, self.base_folder = settings.pinned(base_folder), base_folder
        self.inventory = Inventory(read_base_tokens(base_folder), sounds)
        base = load_frozen(base_folder)
        self.bert, self.transform = base.bert, base.cls.predictions.transform
        add_adapter(self.bert, settings.rank)
        self.transform.requires_grad_(True)
        self._derive_tables(base)

        width = base.config.hidden_size
        self.sound_gain = nn.Parameter(torch.zeros(()))
        self.toneless_offsets = nn.Parameter(torch.zeros(len(sounds.toneless_confusion), width))
        self.tone_offsets = nn.Parameter(torch.zeros(TONES, width))
        self.character_bias = nn.Parameter(torch.zeros(len(sounds.characters)))
        # One small network describes each token: its edit tag, the gap after it, how far to trust
        # its sound, and how much to favour copying it. Model folders store it by these names.
        self.judge_in = nn.Linear(2 * width, HEAD_WIDTH)
        self.judge_out = nn.Linear(HEAD_WIDTH, len(EditTag) + 3)
        nn.init.zeros_(self.judge_out.weight)
        self.judge_out.bias.data = torch.tensor([0.0, -2.5, -5.0, -5.0, 0.8, 0.0])

    def _derive_tables(self, base: BertForMaskedLM) -> None:
        sounds, ids = self.inventory.sounds, torch.tensor(self.inventory.character_ids)
        vectors = base.bert.embeddings.word_embeddings.weight[ids]
        # A syllable starts as the centred mean embedding of the characters it may stand for.
        heard = (sounds.confusion[:, sounds.readings] * sounds.reading_shares).sum(axis=2)
        weights = torch.from_numpy(heard * np.sqrt(sounds.frequencies))
        centroids = functional.normalize(weights, p=1, dim=1) @ vectors
        tables = {
            "centroids": centroids - centroids.mean(dim=0),
            "toneless": torch.from_numpy(sounds.toneless),
            "tones": torch.from_numpy(sounds.tones),
            "sound_ids": torch.tensor(self.inventory.sound_ids),
            "character_ids": ids,
            "character_vectors": vectors,
            "base_bias": base.cls.predictions.bias[ids],
            "confusion_scores": torch.from_numpy(
                sounds.confusion_matrix(np.r_[: len(ids), SILENT])
            ),
        }
        for name, table in tables.items():
            self.register_buffer(name, table, persistent=False)

    def for_inference(self, bf16: bool = False) -> Self:
        encoder_for_inference(self.bert, bf16)
        return super().for_inference()

    def adopt_shapes(self, alikes: Alikes) -> None:
        """Let a character also stand for those that look like it."""
        if alikes:
            sounds = self.inventory.sounds = self.inventory.sounds.with_shapes(alikes)
            self.confusion_scores[:-1] = torch.from_numpy(
                sounds.confusion_matrix(np.r_[: len(sounds.characters)])
            )

    @classmethod
    def create(cls, settings: Any, build_inputs: BuildInputs) -> Self:
        return cls(settings, *new_base_resources(settings, build_inputs))

    @classmethod
    def load(cls, folder: ModelFolder, base_model: Path | None = None) -> Self:
        settings: Any = validate(cls.settings_class, folder.config.settings, folder.path)
        model = cls(settings, *saved_base_resources(settings, folder, base_model))
        model.load_trained_state(folder.tensors)
        return model

    def contents(self) -> ModelContents:
        sounds = self.inventory.sounds
        halved = {name: tensor.astype(np.float16) for name, tensor in self.arrays().items()}
        vocabulary = {
            "characters": sounds.characters,
            "syllables": sounds.syllables,
            "base_signature": base_signature(self.base_folder),
        }
        return ModelContents(self.settings, halved | sounds.tensors(), vocabulary)

    @torch.no_grad()
    def arrays(self) -> dict[str, Floats]:
        derived = {"sound_table": self.sound_table(), "output_bias": self.output_bias()}
        return {name: t.cpu().numpy() for name, t in (self.trained_state() | derived).items()}

    @property
    def plain_tokens(self) -> Sequence[str]:
        return self.inventory.sounds.characters

    def sound_table(self) -> Tensor:
        """The vector added to a token for its sound. Row 0 is silence."""
        offsets = self.toneless_offsets[self.toneless] + self.tone_offsets[self.tones]
        table = (1.5 + _GAIN_PACE * self.sound_gain) * self.centroids + _SOUND_PACE * offsets
        return functional.pad(table, (0, 0, 1, 0))

    def output_bias(self) -> Tensor:
        return self.base_bias + _GAIN_PACE * self.character_bias

    def run_heads(self, tokens: Tensor, heard: Tensor, present: Tensor | None = None) -> Encoded:
        words = self.bert.embeddings.word_embeddings(tokens)
        sounds = functional.embedding(self.sound_ids[heard], self.sound_table())
        hidden = self.bert(inputs_embeds=words + sounds, attention_mask=present)[0]
        meaning = self.transform(hidden)
        # Where the pretrained head disagrees with the token shown, an error is likely.
        features = self.judge_in(torch.cat([hidden, meaning * words * AGREEMENT_GAIN], -1)).relu()
        return Encoded(hidden, meaning, features, self.judge_out(features).float())

    def plain_logits(self, meaning: Tensor) -> Tensor:
        return functional.linear(meaning, self.character_vectors).float() + self.output_bias()

    def predict(self, rows: Sequence[Row]) -> Output:
        tokens = self.padded([row.tokens for row in rows], 0)
        heard = self.padded([row.heard for row in rows], SILENT)
        computed = self.run_heads(tokens, heard, self.padded([[1] * len(row) for row in rows], 0))
        edit_tags, gaps, trust, copying = computed.logits.split([len(EditTag), 1, 1, 1], dim=-1)
        characters = torch.addcmul(
            self.plain_logits(computed.meaning), trust, self.confusion_scores[heard]
        )
        characters = characters + copying * (tokens[..., None] == self.character_ids)
        return Output(computed.hidden, characters, edit_tags, gaps.squeeze(-1), computed.features)

    def predict_slots(self, lines: Sequence[Sequence[Shown]]) -> Output:
        row = self.inventory.row
        return self.predict(
            [row((s.shown for s in line), (s.heard for s in line)) for line in lines]
        )

    def filling_loss(self, output: Output, lines: Sequence[Sequence[Slot]]) -> Tensor:
        """Of the masked positions only."""
        index = self.inventory.sounds.index
        meant = [[index.get(s.meant * (s.shown == MASK), IGNORED) for s in line] for line in lines]
        return self.loss(output.characters, self.labels(meant))
