"""The settings of the BERT FastCorrect."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat, PositiveInt

from asrfix.settings import Settings, Share


class Decoding(Settings):
    """The defaults were chosen on the shipped model's dev sets."""

    # The first pass's probability of a change at which a place is weighed at all, and at
    # which it earns a second pass.
    least_doubt: Annotated[float, Field(gt=0, lt=1)] = 0.05
    second_pass_doubt: Annotated[float, Field(gt=0, lt=1)] = 0.2
    second_pass_rows: PositiveInt = 3
    # The weights of a reading's log-probabilities, and what each change costs it.
    first_pass: NonNegativeFloat = 0.4
    second_pass: NonNegativeFloat = 0.3
    lexicon: NonNegativeFloat = 0.13
    change_cost: float = 0.7
    insertion_cost: float = 2.8
    # A change must be this many times as likely as what is written.
    least_odds: NonNegativeFloat = 1.5


class BertSettings(Settings):
    # A hub name or a local folder.
    base_model: str = "google-bert/bert-base-chinese"
    revision: str = "main"
    rank: PositiveInt = 32
    # The share of training examples that go to the decoder pass rather than the encoder pass.
    decoder_share: Share = 0.35
    decoding: Decoding = Decoding()
