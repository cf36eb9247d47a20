"""The settings of the BERT FastCorrect."""

from pydantic import PositiveInt

from asrfix.settings import Settings, Share


class BaseModelSettings(Settings):
    # A hub name or a local folder.
    base_model: str = "google-bert/bert-base-chinese"
    revision: str = "main"


class AdapterSettings(BaseModelSettings):
    rank: PositiveInt = 32


class BertSettings(AdapterSettings):
    # The share of training examples that go to the masked pass rather than the first.
    decoder_share: Share = 0.35
    # The share of correct tokens left out of the loss: an ablation, in place of MaskCorrect.
    omitted_share: Share = 0.0
