"""The settings of the BERT FastCorrect."""

from pathlib import Path
from typing import Self

from pydantic import PositiveInt

from asrfix.models.hub import commit_of
from asrfix.settings import Settings, Share


class BaseModelSettings(Settings):
    # A hub name or a local folder.
    base_model: str = "google-bert/bert-base-chinese"
    revision: str = "main"

    def pinned(self, base_folder: Path) -> Self:
        """A branch may move on, and trained weights fit only the commit that they were made on."""
        commit = commit_of(self.base_model, base_folder)
        return self.model_copy(update={"revision": commit or self.revision})


class AdapterSettings(BaseModelSettings):
    rank: PositiveInt = 32


class BertSettings(AdapterSettings):
    # The share of training examples that go to the masked pass rather than the first.
    decoder_share: Share = 0.35
    # The share of correct tokens left out of the loss: an ablation, in place of MaskCorrect.
    omitted_share: Share = 0.0
