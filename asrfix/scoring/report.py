"""Scores as text for people."""

from collections.abc import Iterable, Sequence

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


def describe(rows: dict[str, str]) -> str:
    return "\n".join(f"{name:<17} {value}" for name, value in rows.items())
