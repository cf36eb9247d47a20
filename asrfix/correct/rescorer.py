"""Confusion sets, and the rescorer that gives each its posterior."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from operator import add, mul

from asrfix.models.rescorer_weights import RescorerWeights, Weights
from asrfix.sources.base import Candidate, Features

# More would only lengthen the list of alternatives.
_LARGEST_SET = 6
# Confidence 1 is never reached, so a minimum of 1 always means no edits.
SUREST = 0.999


@dataclass(eq=False, slots=True)
class Option:
    """A candidate with its features. `costly` is empty unless it survived pruning.

    `line` is the text in which it was weighed. In the second iteration, that has changes made.
    """

    candidate: Candidate
    features: Features
    line: Sequence[str]
    costly: Features = field(default_factory=dict)
    probability: float = 0.0


@dataclass(eq=False, slots=True)
class ConfusionSet:
    """Candidates that exclude each other. `keep` is the probability that the written text is right.

    The probability that is left over says that it is wrong, and no candidate mends it.
    """

    options: list[Option]
    keep: float = 1.0

    @property
    def finalists(self) -> list[Option]:
        return [option for option in self.options if option.costly]

    @property
    def best(self) -> Option:
        return max(self.options, key=lambda option: option.probability)


def score(weights: Mapping[str, float], features: Features) -> float:
    return sum(map(mul, map(weights.get, features, repeat(0.0)), features.values()), 0.0)


def _compete(first: Candidate, second: Candidate) -> bool:
    """Changes side by side are mostly two ways to mend one fault, unless each stands alone."""
    stands_alone = not {first.origin, second.origin}.isdisjoint(("term", "proposer"))
    return first.overlaps(second) if stands_alone else first.touches(second)


def confusion_sets(options: Iterable[Option], weights: RescorerWeights) -> list[ConfusionSet]:
    """The best candidate left, with all that compete with it, forms the next set."""
    sets: list[ConfusionSet] = []
    for option in sorted(options, key=lambda o: -score(weights.pruning.candidate, o.features)):
        home = next((s for s in sets if _compete(s.options[0].candidate, option.candidate)), None)
        if not home:
            sets.append(ConfusionSet([option]))
        elif len(home.options) < _LARGEST_SET:
            home.options.append(option)
    for confusion_set in sets:
        rescore(confusion_set, weights)
    return sets


def _posterior(weights: Weights, rows: Sequence[Features]) -> list[float]:
    """Of keeping, of none, and of each candidate. None is scored on the first one's features."""
    scores = [0.0, score(weights.none, rows[0]), *(score(weights.candidate, row) for row in rows)]
    if weights.hidden:
        of_candidates, of_none = weights.hidden_scores(rows).T.tolist()
        scores = list(map(add, scores, [0.0, of_none[0], *of_candidates]))
    top = max(scores)
    odds = [math.exp(each - top) for each in scores]
    total = sum(odds)
    return [each / total for each in odds]


def rescore(confusion_set: ConfusionSet, weights: RescorerWeights) -> None:
    """Set the probabilities, from all the features that the options have so far."""
    options, finalists = confusion_set.options, confusion_set.finalists
    keep, none, *shares = _posterior(weights.pruning, [option.features for option in options])
    probabilities = dict(zip(options, shares, strict=True))
    # Pooled features come after pruning, and may put a pruned candidate in front.
    if max(options, key=probabilities.__getitem__).costly:
        left = none + sum(probabilities[option] for option in options if not option.costly)
        keep, none, *shares = _posterior(weights.final, [o.features | o.costly for o in finalists])
        # To the final weights, the pruned candidates are part of "none".
        probabilities = {option: p * none / (left or 1) for option, p in probabilities.items()}
        probabilities.update(zip(finalists, shares, strict=True))
    confusion_set.keep = keep
    for option, probability in probabilities.items():
        option.probability = probability


def rounded(probability: float) -> float:
    return min(round(probability, 3), SUREST)


def confidence(line: Sequence[str], option: Option, confusion_set: ConfusionSet) -> float:
    """A change is also right if a candidate that includes it is."""
    own = set(option.candidate.edits(line))
    including = (
        o for o in confusion_set.options if o is option or own < set(o.candidate.edits(line))
    )
    return rounded(sum(other.probability for other in including))


def likeliest_option(
    line: Sequence[str], confusion_set: ConfusionSet, min_confidence: float
) -> tuple[Option, float] | None:
    """The likeliest one that is sure enough, with its confidence."""
    if rounded(1 - confusion_set.keep) >= min_confidence:
        for option in sorted(confusion_set.options, key=lambda option: -option.probability):
            if (sureness := confidence(line, option, confusion_set)) >= min_confidence:
                return option, sureness
    return None
