"""A system's results over its seeds, and its gain over another system."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from scipy import stats

from asrfix.formats.transcripts import read_matched
from asrfix.scoring.bootstrap import reduction_interval
from asrfix.scoring.tasks.sets import headline
from asrfix.scoring.units import Units
from asrfix.training.comparison.plan import System

Interval = tuple[float, float] | None


def _line_errors(record: dict[str, Any], side: str) -> NDArray:
    references, texts = read_matched([Path(record["ref"]), Path(record[side])], "kaldi")
    units = Units(normalisation=record["normalisation"])
    meant, written = map(units.split, references), map(units.split, texts, references)
    return np.array(list(map(Levenshtein.distance, meant, written)))


def _interval(before: NDArray, after: NDArray) -> Interval:
    return reduction_interval(list(zip(before.tolist(), after.tolist(), strict=True)))


class Gain(NamedTuple):
    """In points of WERR, with 95% intervals for the luck of the test lines and of the seeds."""

    seeds: int
    mean: float
    over_lines: Interval
    over_seeds: Interval


@dataclass(frozen=True)
class Summary:
    """`records` has one for each seed."""

    system: System
    records: Sequence[dict[str, Any]]

    def mean(self, key: str) -> float | None:
        values = [record[key] for record in self.records]
        return None if None in values else fmean(values)

    @property
    def task_score(self) -> float | None:
        scores = [headline(r["task_scores"]) for r in self.records if "task_scores" in r]
        return fmean(scores) if scores else None

    @cached_property
    def before(self) -> NDArray:
        return _line_errors(self.records[0], "baseline")

    @cached_property
    def after(self) -> dict[int, NDArray]:
        return {record["seed"]: _line_errors(record, "hyp") for record in self.records}

    @cached_property
    def interval(self) -> Interval:
        return _interval(self.before * len(self.after), np.sum([*self.after.values()], axis=0))

    def gain_over(self, rival: "Summary") -> Gain:
        saved = np.array(
            [rival.after[s] - own for s, own in self.after.items() if s in rival.after]
        )
        gains, before = (
            100 * saved.sum(axis=1) / max(self.before.sum(), 1),
            self.before * len(saved),
        )
        mean, over_seeds = float(gains.mean()), None
        if len(gains) > 1:
            reach = float(stats.t.ppf(0.975, len(gains) - 1) * stats.sem(gains))
            over_seeds = mean - reach, mean + reach
        return Gain(len(gains), mean, _interval(before, before - saved.sum(axis=0)), over_seeds)
