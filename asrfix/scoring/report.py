"""Scores as text for people."""

from collections.abc import Iterable, Sequence
from typing import Any

from asrfix.scoring.score import Comparison, Score

_METRIC_NAMES = {"mixed": "Mixed error rate", "cer": "CER", "wer": "WER"}


def percent(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.2f}%"


def interval(bounds: tuple[float, float] | None) -> str:
    return "undefined" if bounds is None else f"{bounds[0]:.2f} to {bounds[1]:.2f}"


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def _comparison_rows(result: Comparison) -> dict[str, str]:
    mended = (f"{result.mended[kind]} of {n} {kind}" for kind, n in result.baseline_errors.items())
    return {
        "Baseline": percent(result.baseline_error_rate),
        "WERR": f"{percent(result.werr)} (95% interval {interval(result.werr_interval)})",
        "Lines changed": f"{result.lines_better} better, {result.lines_worse} worse",
        "Harm": f"{percent(result.harm)} "
        f"({result.harmed_lines} of {result.correct_lines} correct lines changed)",
        "Mended": ", ".join(mended),
        "Edits right": f"{percent(result.edit_precision)} ({result.right_edits} of {result.edits})",
    }


def summary(result: Score, oracle: float | None = None) -> dict[str, str]:
    rows = {
        _METRIC_NAMES[result.metric]: f"{percent(result.error_rate)} ({result.errors} errors "
        f"in {result.reference_length} units, {result.lines} lines)",
        "Errors": f"{result.substitutions} substitutions, {result.deletions} deletions, "
        f"{result.insertions} insertions",
        "Normalisation": ", ".join(result.normalisation) or "none",
    }
    if result.comparison:
        rows |= _comparison_rows(result.comparison)
    return rows | ({} if oracle is None else {"N-best oracle": percent(oracle)})


def task_summary(values: dict[str, Any]) -> dict[str, str]:
    """Rows for a shared task's result."""
    rows = {"Metric": ", ".join(filter(None, (values["metric"].upper(), values.get("variant"))))}
    if "false_positive_rate" in values:
        rows["False positives"] = percent(values["false_positive_rate"])
    levels = {name: level for name, level in values.items() if isinstance(level, dict)}
    for name, level in (levels or {"edits": values}).items():
        rows[name.replace("_", " ").capitalize()] = (
            f"P {level['precision']:.2f}  R {level['recall']:.2f}  "
            f"F{values.get('beta', 1)} {level['f_score']:.2f}  "
            f"({level['hits']} right, {level['proposed']} proposed, {level['gold']} gold)"
        )
    return rows


def describe(rows: dict[str, str]) -> str:
    width = max(17, *map(len, rows))
    return "\n".join(f"{name:<{width}} {value}" for name, value in rows.items())
