"""Let a recogniser's own confidences make a change easier or harder."""

import math

from asrfix.sources.base import Candidate, Features, Segment, Source, log_odds

# A token of this confidence is weighed as if it had none. Recognisers differ widely in how sure
# they say they are, so the log-odds are bounded.
_USUAL, _WIDEST = 0.7, 3.0


class ConfidenceSource(Source):
    def features(self, segment: Segment, candidate: Candidate) -> Features:
        given = segment.utterance.confidences[candidate.start : candidate.end]
        if not (known := [value for value in given if value is not None]):
            return {}
        doubt = log_odds(math.log(_USUAL)) - log_odds(math.log(min(known) + 1e-6))
        return {"confidence.doubt": max(min(doubt, _WIDEST), -_WIDEST)}
