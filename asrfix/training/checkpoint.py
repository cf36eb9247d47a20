"""A stage's saved state. It is replaced whole, so a kill at any moment leaves a good one."""

import hashlib
import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from asrfix.files import staged
from asrfix.formats.lines import open_input
from asrfix.models.folder import ModelFolder
from asrfix.training.config import TrainConfig

# Stored fingerprints hold these keys of the noise profile even at their defaults.
_NOISE_ALWAYS_COUNTED = {
    *("substitution_rate", "deletion_rate", "insertion_rate"),
    *("repeat_share", "substituted", "inserted"),
}


@dataclass
class Checkpoint:
    fingerprint: str
    step: int = 0
    tokens: int = 0
    position: tuple[int, int, int] = (0, 0, 0)
    progress: float = 0.0
    finished: bool = False
    weights: dict[str, Tensor] = field(default_factory=dict)
    optimiser: dict[str, Any] = field(default_factory=dict)
    best_weights: dict[str, Tensor] = field(default_factory=dict)
    # The dev score of those: dev WERR, or what the config chooses by in its place.
    best_werr: float = -math.inf
    # The weights at the latest validations, for averaging.
    recent: list[dict[str, Tensor]] = field(default_factory=list)

    @classmethod
    def resume(cls, path: Path, fingerprint: str) -> "Checkpoint":
        """The saved state, or a fresh one if none was saved for these inputs."""
        if path.exists():
            saved = cls(**torch.load(path, map_location="cpu", weights_only=True))
            if saved.fingerprint == fingerprint:
                return saved
        return cls(fingerprint)

    def save(self, path: Path) -> None:
        with staged(path) as scratch:
            torch.save(vars(self), scratch)


def digest_of(path: Path) -> bytes:
    with open_input(path) as stream:
        return hashlib.file_digest(stream, "sha256").digest()


def fingerprints(config: TrainConfig) -> list[str]:
    """For each stage, a digest of all that its weights depend on, earlier stages included.

    Files count by content, so data can move without a restart. Keys at their defaults do not
    count, so neither does a release that adds one.
    """
    unrelated = {"paths", "output", "noise", "stages", "dev", "checkpoint_seconds", "card"}
    unrelated |= {"workers"}
    # These two have done their work on the stages.
    unrelated |= {"skip", "mask_ratio"}
    # No weight depends on the lexicon.
    unrelated |= {"word_counts"}
    left_out: dict[str, Any] = dict.fromkeys(unrelated, True) | {"model": {"decoding"}}
    digest = hashlib.sha256(
        config.model_dump_json(exclude=left_out, exclude_defaults=True).encode()
    )
    profile = config.noise.load()
    counted = _NOISE_ALWAYS_COUNTED | profile.model_dump(exclude_defaults=True).keys()
    digest.update(profile.model_dump_json(include=counted).encode())
    for path in config.noise.files:
        digest.update(digest_of(path))
    if config.start_from:
        digest.update(ModelFolder.open(config.start_from).config.model_dump_json().encode())
    digests = []
    for stage in config.stages:
        located: dict[str, Any] = {"dev": True, "data": {"__all__": {"text", "pairs"}}}
        digest.update(stage.model_dump_json(exclude=located, exclude_defaults=True).encode())
        for path in (path for source in stage.data for path in source.files):
            digest.update(digest_of(path))
        digests.append(digest.hexdigest())
    return digests
