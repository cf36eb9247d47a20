"""The settings of the grammar editor."""

from pydantic import NonNegativeFloat

from asrfix.models.masked_lm.settings import MaskedLMSettings
from asrfix.settings import Settings, Share


class EditWeights(Settings):
    """What is added to the tagger's log-odds for an edit. `dev.fit_rescorer` fits these."""

    # Times the log-probability of the new words.
    filling: NonNegativeFloat = 0.3
    # Times the log-odds of the new words against the old, by their context alone.
    fluency: NonNegativeFloat = 0.1
    # Times the probability of another fault in the sentence.
    company: float = 0.0
    insertion: float = 0.0
    deletion: float = 0.0
    punctuation: float = 0.0


class EditorSettings(MaskedLMSettings):
    # The share of faulty training lines that teach filling rather than tagging.
    filling_share: Share = 0.2
    decoding: EditWeights = EditWeights()
