"""The differences within a recogniser's n-best list, and its support for any candidate."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from asrfix.sources.base import Candidate, Detected, Features, Segment, Source
from asrfix.sources.utterance import Hypothesis, Utterance
from asrfix.text.alignment import Tokens, token_edits
from asrfix.text.spans import Span, TokenEdit, edited

# A hypothesis further behind than these log-odds is as good as absent.
_HOPELESS = -10.0


class _Aligned(NamedTuple):
    """A hypothesis as changes to the first: each run of edits, and each substitution in one."""

    hypothesis: Hypothesis
    changes: dict[Candidate, None]
    runs: int
    weight: float


def _runs(line: Tokens, other: Tokens, key: Callable[[str], str]) -> list[list[TokenEdit]]:
    """Case and punctuation are the first hypothesis's."""
    places = [i for i, token in enumerate(line) if token[0].isalnum()]
    words = [token for token in other if token[0].isalnum()]
    runs: list[list[TokenEdit]] = []
    end = -1
    for i, old, new in token_edits([line[i] for i in places], words, key) if places else ():
        if old.lower().replace("’", "'") != new.lower().replace("’", "'"):
            position = places[i] if old or not i else places[i - 1] + 1
            if position != end:
                runs.append([])
            runs[-1].append(TokenEdit(position, old, new))
            end = position + bool(old)
    return runs


def _aligned(line: Tokens, hypothesis: Hypothesis, key: Callable[[str], str]) -> _Aligned:
    changes, runs = [], _runs(line, hypothesis.tokens, key)
    for run in runs:
        span = Span(run[0].position, run[-1].position + bool(run[-1].old))
        changes.append(Candidate.minimal(line, span, edited(line, span, run), "nbest"))
        if all(old and new for _, old, new in run):
            changes += [Candidate(i, i + 1, (new,), "nbest") for i, _, new in run]
    # Recognisers are too sure, so their odds are tempered. Without any, weight falls with rank.
    odds = hypothesis.odds
    weight = 1 / (1 + hypothesis.rank) if odds is None else math.exp(_bounded(odds) / 2)
    return _Aligned(hypothesis, dict.fromkeys(changes), len(runs), weight)


def _bounded(odds: float) -> float:
    return max(min(odds, -_HOPELESS), _HOPELESS)


@dataclass(frozen=True)
class NBestSource(Source):
    """Tokens with the same `key` align as if equal."""

    key: Callable[[str], str]
    lists: dict[Utterance, list[_Aligned]] = field(default_factory=dict)

    def _list(self, segment: Segment) -> list[_Aligned]:
        if (utterance := segment.utterance) not in self.lists:
            self.lists[utterance] = [
                _aligned(segment.line, h, self.key) for h in utterance.hypotheses
            ]
        return self.lists[utterance]

    def propose(self, segment: Segment, detected: Detected) -> Iterator[Candidate]:
        for hypothesis, changes, *_ in self._list(segment):
            if (hypothesis.odds or 0) > _HOPELESS:
                yield from changes

    def features(self, segment: Segment, candidate: Candidate) -> Features:
        if not (others := self._list(segment)):
            return {}
        holding = [other for other in others if candidate in other.changes]
        differing = [other for other in others if any(map(candidate.overlaps, other.changes))]
        total = 1 + sum(other.weight for other in others)
        kind = "ranked" if others[0].hypothesis.odds is None else "scored"
        disagreement = sum(other.weight for other in differing) / total
        found = {
            f"nbest.{kind}": 1,
            f"nbest.{kind}_disagreement": disagreement,
            f"nbest.{kind}_disputed": bool(differing),
            # The longer a list, the more it says that a change is not in it.
            "nbest.undisputed": math.log1p(len(others)) * (not differing),
        }
        if not holding:
            lowest = min(other.hypothesis.odds or 0 for other in others)
            return found | {"nbest.lowest_odds": _bounded(lowest)}
        best = max(holding, key=lambda other: other.weight)
        odds, growth = (
            _bounded(best.hypothesis.odds or 0),
            len(candidate.tokens) - candidate.end + candidate.start,
        )
        return found | {
            "nbest.listed": 1,
            f"nbest.{kind}_share": sum(other.weight for other in holding) / total,
            f"nbest.{kind}_rank": math.log(best.hypothesis.rank),
            "nbest.odds": odds,
            "nbest.odds_of_each": odds / best.runs,
            "nbest.other_changes": math.log(best.runs),
            "nbest.longer": growth > 0,
            "nbest.shorter": growth < 0,
        }
