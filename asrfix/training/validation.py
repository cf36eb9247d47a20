"""Score a model on the dev sets, and choose its threshold there."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

from asrfix.correct.corrector import Corrector
from asrfix.errors import AsrfixError
from asrfix.models.proposals import Proposer
from asrfix.scoring.results import distinct_names
from asrfix.scoring.score import score
from asrfix.scoring.tasks.sets import Item, headline, read_set, score_set
from asrfix.sources.line import Line
from asrfix.tasks import Goal

DevSets = dict[str, list[Item]]
# The last one turns the model off, for when no other keeps harm within the limit.
_THRESHOLDS = (*(step / 20 for step in range(2, 20)), 0.98, 0.995, 1.0)
# Where many false alarms are allowed, a step of the threshold moves them far.
_FINE_THRESHOLDS = (*(step / 50 for step in range(2, 50)), 0.995, 1.0)


class Result(NamedTuple):
    """In percent. `merit` is the goal's measure, or None for a set with no errors."""

    merit: float | None
    harm: float | None


@dataclass(frozen=True)
class Validation:
    min_confidence: float
    results: dict[str, Result]

    @property
    def merit(self) -> float:
        """The mean over the sets that have errors, so that each counts alike."""
        return fmean([r.merit for r in self.results.values() if r.merit is not None] or [0.0])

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


def validate_model(proposer: Proposer, sets: DevSets, goal: Goal) -> Validation:
    """Return the threshold with the best score among those that keep within the harm allowed."""
    thresholds = _FINE_THRESHOLDS if goal.task == "grammar" else _THRESHOLDS
    results: dict[float, dict[str, Result]] = {threshold: {} for threshold in thresholds}
    corrector = Corrector(proposer, 0.0, goal.lang, task=goal.task)
    for name, items in sets.items():
        lines = [Line.of(item.hypothesis) for item in items]
        proposals, texts = corrector.propose(lines), [item.hypothesis for item in items]
        above = math.inf
        for threshold in reversed(thresholds):
            for i, found in enumerate(proposals):
                if any(threshold <= proposal.confidence < above for proposal in found):
                    texts[i] = corrector.apply(lines[i].view, found, threshold).text
            results[threshold][name], above = _result(items, texts, goal.metric), threshold
    tried = [Validation(threshold, by_set) for threshold, by_set in results.items()]
    safe = [validation for validation in tried if validation.harm <= goal.max_harm] or tried[-1:]
    # Among equals, take the threshold nearest to even odds.
    return max(safe, key=lambda v: (v.merit, -abs(v.min_confidence - 0.5)))
