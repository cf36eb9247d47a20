"""Score a model on the dev sets, and choose its threshold there."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

from asrfix.correct.assembly import Evidence
from asrfix.correct.corrector import Corrector
from asrfix.correct.rescorer import ConfusionSet, confidence
from asrfix.errors import AsrfixError
from asrfix.scoring.results import distinct_names
from asrfix.scoring.score import score
from asrfix.scoring.tasks.sets import Item, headline, read_set, score_set
from asrfix.sources.utterance import Utterance
from asrfix.tasks import Goal

DevSets = dict[str, list[Item]]
# The last one turns the model off, for when no other keeps harm within the limit.
_THRESHOLDS = (*(step / 20 for step in range(2, 20)), 0.98, 0.995, 1.0)
# Where many false alarms are allowed, a step of the threshold moves them far.
_FINE_THRESHOLDS = (*(step / 50 for step in range(2, 50)), 0.995, 1.0)
# A person reads marks only if they are few, and if a fair share of them are errors.
_SUGGESTED_SHARE, _LEAST_SUGGESTION = 0.05, 0.04


class Result(NamedTuple):
    """In percent. `dev_score` is the goal's measure, or None for a set with no errors."""

    dev_score: float | None
    harm: float | None


@dataclass(frozen=True)
class Validation:
    min_confidence: float
    results: dict[str, Result]
    min_suggestion: float = _LEAST_SUGGESTION

    @property
    def dev_score(self) -> float:
        """The mean over the sets that have errors, so that each counts alike."""
        return fmean(
            [r.dev_score for r in self.results.values() if r.dev_score is not None] or [0.0]
        )

    @property
    def harm(self) -> float:
        """The share of correct lines changed, from 0 to 1, on the set where it is highest."""
        return max(result.harm or 0.0 for result in self.results.values()) / 100


def read_dev_sets(folders: Sequence[Path], goal: Goal, most_lines: int | None = None) -> DevSets:
    sets = {}
    for name, folder in distinct_names(folders).items():
        items = read_set(folder, goal.metric)
        if not any(item.reference.strip() for item in items):
            raise AsrfixError(f"{folder / 'ref'}: no text; a dev set needs references")
        sets[name] = Random(0).sample(items, min(len(items), most_lines or len(items)))
    return sets


def _result(items: list[Item], texts: list[str], metric: str | None) -> Result:
    if metric:
        values = score_set(metric, items, texts)
        return Result(headline(values), values["false_positive_rate"])
    gain = score([i.reference for i in items], texts, [i.hypothesis for i in items]).comparison
    assert gain, "a baseline was given"
    return Result(gain.werr, gain.harm)


def validate_model(corrector: Corrector, sets: DevSets, goal: Goal) -> Validation:
    """Return the threshold with the best score among those that keep within the harm allowed."""
    thresholds = _FINE_THRESHOLDS if goal.task == "grammar" else _THRESHOLDS
    results: dict[float, dict[str, Result]] = {threshold: {} for threshold in thresholds}
    marked = []
    for name, items in sets.items():
        lines = [Utterance.of(item.hypothesis) for item in items]
        found, texts = (
            corrector.confusion_sets(Evidence(lines)),
            [item.hypothesis for item in items],
        )
        confidences = [
            [confidence(line.view.tokens, option, each) for each in own for option in each.options]
            for line, own in zip(lines, found, strict=True)
        ]
        above, result = math.inf, None
        for threshold in reversed(thresholds):
            selector = replace(corrector, min_confidence=threshold, min_suggestion=1.0)
            changed = [
                i for i, own in enumerate(confidences) if any(threshold <= c < above for c in own)
            ]
            for i in changed:
                texts[i] = selector.select(lines[i].view, found[i]).text
            result = _result(items, texts, goal.metric) if changed or not result else result
            results[threshold][name], above = result, threshold
        marked.append(list(zip(lines, found, strict=True)))
    tried = [Validation(threshold, by_set) for threshold, by_set in results.items()]
    safe = [validation for validation in tried if validation.harm <= goal.max_harm] or tried[-1:]
    # Among equals, take the threshold nearest to even odds.
    best = max(safe, key=lambda v: (v.dev_score, -abs(v.min_confidence - 0.5)))
    chosen = replace(
        corrector, min_confidence=best.min_confidence, min_suggestion=_LEAST_SUGGESTION
    )
    return replace(best, min_suggestion=max(_min_suggestion(chosen, lines) for lines in marked))


def _min_suggestion(
    corrector: Corrector, lines: list[tuple[Utterance, list[ConfusionSet]]]
) -> float:
    """The lowest probability at which suggestions cover no more than their share of the text."""
    found = [s for line, sets in lines for s in corrector.select(line.view, sets).suggestions]
    room = _SUGGESTED_SHARE * sum(
        end - start for line, _ in lines for start, end in line.view.spans
    )
    for suggestion in sorted(found, key=lambda each: -each.error_probability):
        if (room := room - len(suggestion.before)) < 0:
            return suggestion.error_probability
    return _LEAST_SUGGESTION
