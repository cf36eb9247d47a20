"""The settings that every model on a plain pretrained encoder has."""

from pydantic import NonNegativeInt

from asrfix.models.phonetic_bert.settings import BaseModelSettings
from asrfix.settings import Share


class MaskedLMSettings(BaseModelSettings):
    # The adapter's rank. 0 trains the whole encoder, as the publications do.
    rank: NonNegativeInt = 32
    encoder_dropout: Share = 0.0
