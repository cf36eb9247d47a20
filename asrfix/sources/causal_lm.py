"""How much likelier a causal language model finds an English line with a candidate in it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from asrfix.sources.base import Candidate, Features, Segment, Source
from asrfix.text.alignment import Tokens

# Each candidate pays for the tokens read after it, and later ones say little about it.
_AFTER = 5
# Shows the model that a line without capitals will have no punctuation either.
_PRIMER = "chapter two well i said to mister brown"
# Larger gains come from rare words that are cut into many pieces, and mean no more.
_WIDEST_GAIN = 15.0


class Scorer(Protocol):
    def gains(self, pairs: Sequence[tuple[str, str]]) -> list[float]: ...


def _shown(tokens: Tokens, cased: bool) -> str:
    """Each token with the space in front of it. Capitals throughout read badly."""
    if not cased:
        tokens = ["I" + t[1:] if t.lower().split("'")[0] == "i" else t.lower() for t in tokens]
    return "".join(" " * (token[0].isalnum() or token in "(“") + token for token in tokens)


def _readings(segment: Segment, candidate: Candidate) -> tuple[str, str]:
    """The text as it is written, and with the candidate."""
    line, written = segment.line, "".join(segment.tokens)
    cased = not (written.isupper() or written.islower())
    left = ("" if cased else _PRIMER) + _shown(line[segment.window.start : candidate.start], cased)
    right = _shown(line[candidate.end : candidate.end + _AFTER], cased)
    old, new = _shown(line[candidate.start : candidate.end], cased), _shown(candidate.tokens, cased)
    return left + old + right, left + new + right


@dataclass(frozen=True)
class CausalLM(Source):
    model: Scorer

    def costly_features(self, items: Sequence[tuple[Segment, Candidate]]) -> list[Features]:
        # A pass for each segment, so that no line sways another's rounding.
        grouped: defaultdict[Segment, list[Candidate]] = defaultdict(list)
        for segment, candidate in items:
            grouped[segment].append(candidate)
        gains = {
            segment: iter(self.model.gains([_readings(segment, each) for each in candidates]))
            for segment, candidates in grouped.items()
        }
        return [_features(candidate, next(gains[segment])) for segment, candidate in items]


def _features(candidate: Candidate, gain: float) -> Features:
    gain = max(min(gain, _WIDEST_GAIN), -_WIDEST_GAIN)
    if candidate.origin == "term":
        # The model does not know that the user expects this word.
        return {"lm.term": 1, "lm.term_gain": gain}
    if candidate.origin == "lexicon":
        return {"lm.respelling": 1, "lm.respelling_gain": gain}
    growth = len(candidate.tokens) - (candidate.end - candidate.start)
    return {"lm.read": 1, "lm.gain": gain, "lm.added_words": growth}
