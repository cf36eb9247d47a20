"""What the trainer and the corrector need from an architecture."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any, ClassVar, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from asrfix.errors import AsrfixError
from asrfix.formats.pairs import Pair
from asrfix.lang.noise_profile import NoiseProfile
from asrfix.lang.zh.confusion_sets import ConfusionSets
from asrfix.lang.zh.pinyin import Floats
from asrfix.models import model_class
from asrfix.models.examples import Example
from asrfix.models.folder import ModelContents, ModelFolder
from asrfix.models.phonetic_bert.passes import PhoneticModel
from asrfix.models.proposals import Proposer
from asrfix.settings import Settings
from asrfix.tasks import Task
from asrfix.text.alignment import Tokens

IGNORED = -100


@dataclass(frozen=True)
class BuildInputs:
    """What a new model may build its vocabulary and tables from."""

    profile: NoiseProfile
    # A sample of the training lines. Clean text comes as pairs with equal sides.
    pairs: Iterable[Pair]
    # A local copy of the pretrained model that the settings name.
    base_model: Path | None = None
    confusions: ConfusionSets = field(default_factory=lambda: ConfusionSets({}, {}))
    task: Task = "asr"
    word_counts: Path | None = None

    def confusion_tables(self, system: str) -> dict[str, Any]:
        if not all(self.confusions):
            raise AsrfixError(
                f"{system} needs confusion sets; give noise.sound_alikes and look_alikes"
            )
        return self.confusions._asdict()

    def sentences(self) -> Iterator[str]:
        return (text for pair in self.pairs for text in dict.fromkeys(pair))


class CorrectorModel(nn.Module, ABC):
    settings_class: ClassVar[type[Settings]]

    @classmethod
    @abstractmethod
    def create(cls, settings: Any, build_inputs: BuildInputs) -> Self:
        """Build an untrained model."""

    @classmethod
    @abstractmethod
    def load(cls, folder: ModelFolder, base_model: Path | None = None) -> Self:
        """Rebuild the model from what `contents` gave."""

    @classmethod
    def grow(cls, settings: Any, parent: ModelFolder, build_inputs: BuildInputs) -> Self:
        """Build a model on what another has learnt."""
        if model_class(parent.config.architecture) is cls:
            return cls.load(parent, build_inputs.base_model)
        raise AsrfixError(
            f"start_from: this architecture cannot start from a {parent.config.architecture} model"
        )

    @abstractmethod
    def contents(self) -> ModelContents:
        """Everything that a model folder must hold."""

    @property
    @abstractmethod
    def plain_tokens(self) -> Sequence[str]:
        """The tokens that MaskCorrect may show in place of a correct one."""

    def units(self, tokens: Tokens) -> Tokens:
        """Recut a view's tokens into the units that the model aligns and predicts."""
        return tokens

    def row(self, example: Example, rng: Random) -> Any:
        """Turn an example into an item of a batch; its `len` is its number of tokens."""
        return example

    @abstractmethod
    def forward(self, rows: list[Any]) -> Tensor:
        """Return the loss, summed over the batch's tokens."""

    @abstractmethod
    def proposer(self) -> Proposer | PhoneticModel:
        """Decode with the current weights."""

    def for_inference(self, bf16: bool = False) -> Self:
        """Make ready for correcting only. `bf16` is for any pretrained encoder."""
        return self.eval()

    def trained_state(self) -> dict[str, Tensor]:
        return {name: p.detach() for name, p in self.named_parameters() if p.requires_grad}

    def trained_arrays(self) -> dict[str, Floats]:
        return {name: tensor.cpu().numpy() for name, tensor in self.trained_state().items()}

    def load_trained_state(self, state: dict[str, Any]) -> None:
        for name, parameter in self.trained_state().items():
            parameter.copy_(torch.as_tensor(state[name]))

    def padded(self, rows: Sequence[Sequence[int]], fill: int) -> Tensor:
        longest = max(map(len, rows))
        filled = [[*row, *[fill] * (longest - len(row))] for row in rows]
        table = torch.from_numpy(np.array(filled, np.int64))
        return table.to(next(self.parameters()).device, non_blocking=True)

    def labels(self, rows: Sequence[Sequence[int]]) -> Tensor:
        """Lay out a label for each token, between the marks that open and close a BERT's line."""
        return self.padded([[IGNORED, *row, IGNORED] for row in rows], IGNORED)

    @staticmethod
    def loss(logits: Tensor, labels: Tensor) -> Tensor:
        return functional.cross_entropy(logits.flatten(0, -2), labels.flatten(), reduction="sum")
