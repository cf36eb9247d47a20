"""A comparison's RESULTS.md and results.json."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from asrfix.scoring.report import interval, markdown_table, percent
from asrfix.scoring.results import LEGEND, write_report
from asrfix.training.comparison.plan import Run
from asrfix.training.comparison.plots import write_plots
from asrfix.training.comparison.runs import scored
from asrfix.training.comparison.summary import Summary

_NOTES = """
Figures are means over a system's seeds. The task score is SIGHAN's correction F1, the mean F1 of
CGED's levels, or MaxMatch's F0.5. A gain is in points of WERR. Its first interval resamples the
test lines, and its second is Student's over the seeds.
"""


def _systems_table(summaries: Sequence[Summary]) -> str:
    header = ("System", "Test set", "Seeds", "Before", "After", "WERR", "95% interval", "Harm")
    rows = (
        (
            summary.system.name,
            summary.records[0]["test_set"],
            str(len(summary.records)),
            *(percent(summary.mean(key)) for key in ("baseline_error_rate", "error_rate", "werr")),
            interval(summary.interval),
            percent(summary.mean("harm")),
            "" if summary.task_score is None else f"{summary.task_score:.2f}",
            f"{summary.mean('lines_per_second'):.0f}",
        )
        for summary in summaries
    )
    return markdown_table((*header, "Task score", "Lines/s"), rows)


def _gains_table(summaries: Sequence[Summary]) -> str:
    by_name, rows = {summary.system.name: summary for summary in summaries}, []
    for name, summary in by_name.items():
        if rival := summary.system.against:
            seeds, mean, *intervals = summary.gain_over(by_name[rival])
            rows.append((name, rival, str(seeds), f"{mean:+.2f}", *map(interval, intervals)))
    header = ("System", "Against", "Seeds", "Gain", "Over lines", "Over seeds")
    return markdown_table(header, rows) if rows else ""


def write_comparison(runs: Sequence[Run], folder: Path, command: str) -> str:
    """Return the tables."""
    summaries = [
        Summary(system, list(map(scored, its)))
        for system, its in groupby(runs, key=lambda run: run.system)
    ]
    tables = "\n".join(filter(None, (_systems_table(summaries), _gains_table(summaries))))
    images = [f"![{p.stem}](plots/{p.name})" for p in write_plots(summaries, folder / "plots")]
    records = [record for summary in summaries for record in summary.records]
    write_report(folder, records, command, tables + LEGEND + _NOTES, *images)
    return tables
