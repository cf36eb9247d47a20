"""The settings of the BERT FastCorrect."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt

from asrfix.settings import Settings, Share

Probability = Annotated[float, Field(gt=0, lt=1)]

# Measurements of a reading by name, or their weights. `signs.py` defines them.
Signs = dict[str, float]


class Verdict(Settings):
    """The last word on a stretch, after rereading. The weights are fitted on dev."""

    # A reading is heard if it is among the best few, and not too far behind in log-odds.
    readings: PositiveInt = 3
    behind_best: float = 2.5
    behind_written: float = 0.3
    # A lone reading this far ahead is not reread.
    sure: float = 4.0
    # These give the log-odds, against what is written, that a reading is right and that none is.
    right: Signs = Field(default_factory=dict)
    neither: Signs = Field(default_factory=dict)
    # The odds that a reading needs. `caution` adds to them as far as the line looks right.
    least_odds: NonNegativeFloat = 0.85
    caution: NonNegativeFloat = 1.7
    least_chance: Share = 0.15
    # A change whose neighbour then has log-odds of being right below this gets a sequel.
    uneasy: float = 2.5
    # How many tokens on each side of that change the sequel may correct.
    reach: NonNegativeInt = 14
    # A doubled or missing character this far ahead is mended unheard. References keep their
    # readers' slips, so the fitted weights would never mend one.
    slip: float = 1.6


class Decoding(Settings):
    """The defaults were chosen on the shipped model's dev sets."""

    # The first pass's probability of a change at which a place is weighed at all, and at
    # which it earns a second pass.
    least_doubt: Probability = 0.04
    second_pass_doubt: Probability = 0.15
    # It must also have a best change whose log-odds, by the first pass and sound, are in between.
    second_pass_between: tuple[float, float] = (-99.0, 99.0)
    # The odds of a missing character at which a gap is weighed, always with a second pass.
    gap_doubt: Probability = 0.15
    second_pass_rows: PositiveInt = 3
    # The tokens that the fast engine computes again for a later look; 0 takes the whole line.
    focus: NonNegativeInt = 0
    # The weights of a reading's log-probabilities.
    first_pass: NonNegativeFloat = 0.35
    second_pass: NonNegativeFloat = 0.3
    lexicon: NonNegativeFloat = 0.17
    # The lexicon's weight where a reading adds a character, which should complete a word.
    completion: NonNegativeFloat = 0.4
    # Good recognisers stay closer to the sound than the weak ones in the training data.
    sound: NonNegativeFloat = 0.34
    # What each change costs a reading. Training shows far more missing and extra characters
    # than recognisers make, so those cost more.
    substitution_cost: float = 3.7
    deletion_cost: float = 1.5
    repeat_cost: float = 0.0
    insertion_cost: float = 4.0
    # A change must be this many times as likely as what is written. A longer line has more
    # places for a false alarm, so beyond `short_line` tokens the odds grow with its length.
    least_odds: NonNegativeFloat = 1.5
    short_line: PositiveInt = 20
    length_power: NonNegativeFloat = 2.0
    # The weight of a recogniser's own scores, in an n-best list.
    recogniser: NonNegativeFloat = 0.6
    # Without one, the weights above decide alone.
    verdict: Verdict | None = None


class BaseModelSettings(Settings):
    # A hub name or a local folder.
    base_model: str = "google-bert/bert-base-chinese"
    revision: str = "main"


class AdapterSettings(BaseModelSettings):
    rank: PositiveInt = 32


class BertSettings(AdapterSettings):
    # The share of training examples that go to the decoder pass rather than the encoder pass.
    decoder_share: Share = 0.35
    # The share of correct tokens left out of the loss: an ablation, in place of MaskCorrect.
    omitted_share: Share = 0.0
    decoding: Decoding = Decoding()
