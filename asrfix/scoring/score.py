"""Error rates, and how a corrected file compares with its baseline. Rates are in percent."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from rapidfuzz.distance import Levenshtein

from asrfix.scoring.bootstrap import reduction_interval
from asrfix.scoring.differences import KINDS, Difference, differences
from asrfix.scoring.units import MIXED, Units
from asrfix.text.alignment import Tokens

LineErrors = Sequence[list[Difference]]
# An edit is judged with this many units on each side, so that a long line costs no more.
_CONTEXT = 64


@dataclass(frozen=True)
class Comparison:
    """A share is None when there is nothing to divide by."""

    baseline_error_rate: float | None
    baseline_errors: dict[str, int]
    werr: float | None
    werr_interval: tuple[float, float] | None
    lines_better: int
    lines_worse: int
    # Lines that the baseline had right, and those of them that were changed.
    correct_lines: int
    harmed_lines: int
    harm: float | None
    mended: dict[str, int]
    edits: int
    right_edits: int
    edit_precision: float | None


@dataclass(frozen=True)
class Score:
    metric: str
    normalisation: list[str]
    lines: int
    reference_length: int
    error_rate: float | None
    errors: int
    substitutions: int
    deletions: int
    insertions: int
    comparison: Comparison | None

    def as_dict(self) -> dict[str, Any]:
        values = asdict(self)
        comparison = values.pop("comparison")
        return values | (comparison or {})


def score(
    references: Sequence[str],
    hypotheses: Sequence[str],
    baselines: Sequence[str] | None = None,
    units: Units = MIXED,
) -> Score:
    """Score texts that correspond line by line. Silent references have errors but no rate."""
    meant = list(map(units.split, references))
    written = list(map(units.split, hypotheses, references))
    length = sum(map(len, meant))
    errors = differences(meant, written)
    counts = _by_kind(errors)
    comparison = None
    if baselines is not None:
        comparison = _compare(meant, list(map(units.split, baselines, references)), written, errors)
    return Score(
        metric=units.metric,
        normalisation=list(units.normalisation),
        lines=len(meant),
        reference_length=length,
        error_rate=percent_of(sum(counts.values()), length),
        errors=sum(counts.values()),
        comparison=comparison,
        **counts,
    )


def percent_of(part: int, whole: int) -> float | None:
    return 100 * part / whole if whole else None


def _by_kind(errors: LineErrors) -> dict[str, int]:
    counts = Counter(error.kind for line in errors for error in line)
    return {kind: counts[kind] for kind in KINDS.values()}


def _mended(before: list[Difference], after: list[Difference]) -> list[Difference]:
    """The errors of which no trace is left at their place in the reference."""
    left = Counter((error.position, error.kind == "insertions") for error in after)
    mended = []
    for error in before:
        place = (error.position, error.kind == "insertions")
        left[place] -= 1
        if left[place] < 0:
            mended.append(error)
    return mended


def _right_edits(
    reference: Tokens, baseline: Tokens, edits: list[Difference], errors: list[Difference]
) -> int:
    """Count the edits that, made alone, bring the text around them closer to its reference."""
    # Where each of the baseline's errors ends, and how far the reference is ahead from there on.
    ends, leads = [0], [0]
    for kind, position, _ in errors:
        ends.append(position - leads[-1] + (kind != "deletions"))
        leads.append(leads[-1] + (kind == "deletions") - (kind == "insertions"))
    right = 0
    for kind, position, written in edits:
        start, end = max(position - _CONTEXT, 0), position + _CONTEXT
        first, last = (place + leads[bisect_right(ends, place) - 1] for place in (start, end))
        meant = reference[first if start else 0 : last]
        rest = baseline[position + (kind != "insertions") : end]
        edited = [*baseline[start:position], *([written] if written else []), *rest]
        right += Levenshtein.distance(meant, edited) < Levenshtein.distance(
            meant, baseline[start:end]
        )
    return right


def _compare(
    meant: Sequence[Tokens],
    baselines: Sequence[Tokens],
    written: Sequence[Tokens],
    errors: LineErrors,
) -> Comparison:
    old_errors = differences(meant, baselines)
    before, after = list(map(len, old_errors)), list(map(len, errors))
    counts = list(zip(before, after, strict=True))
    harmed = sum(old == 0 < new for old, new in counts)
    edits = differences(baselines, written)
    edit_count, right = (
        sum(map(len, edits)),
        sum(map(_right_edits, meant, baselines, edits, old_errors)),
    )
    return Comparison(
        baseline_error_rate=percent_of(sum(before), sum(map(len, meant))),
        baseline_errors=_by_kind(old_errors),
        werr=percent_of(sum(before) - sum(after), sum(before)),
        werr_interval=reduction_interval(counts),
        lines_better=sum(new < old for old, new in counts),
        lines_worse=sum(new > old for old, new in counts),
        correct_lines=before.count(0),
        harmed_lines=harmed,
        harm=percent_of(harmed, before.count(0)),
        mended=_by_kind(list(map(_mended, old_errors, errors))),
        edits=edit_count,
        right_edits=right,
        edit_precision=percent_of(right, edit_count),
    )
