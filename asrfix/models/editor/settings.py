"""The settings of the grammar editor."""

from pydantic import NonNegativeFloat, NonNegativeInt

from asrfix.models.masked_lm.settings import MaskedLMSettings
from asrfix.settings import Settings, Share


class EditWeights(Settings):
    """What is added to the tagger's log-odds for an edit. `dev.fit_rescorer` fits these."""

    # Times the log-probability of the new words, or of a swap's two ends.
    filling: NonNegativeFloat = 0.3
    # Times the log-odds of the new words against the old, by their context alone.
    fluency: NonNegativeFloat = 0.1
    # Times the log-probability that the tagger leaves the mended place alone.
    verified: NonNegativeFloat = 0.0
    # For a candidate other than the tagger's first.
    alternative: float = -2.0
    # For the best edit of its sentence.
    lead: float = 0.0
    # Times the probability of another fault in the sentence.
    company: float = 0.0
    insertion: float = 0.0
    deletion: float = 0.0
    swap: float = 0.0
    punctuation: float = 0.0


class EditorSettings(MaskedLMSettings):
    # The share of faulty training lines that teach filling rather than tagging.
    filling_share: Share = 0.2
    # The most tokens in each of two stretches that may change places. 0 never reorders.
    longest_swap: NonNegativeInt = 0
    decoding: EditWeights = EditWeights()
