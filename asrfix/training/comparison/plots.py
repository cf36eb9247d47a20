"""A comparison's plots."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from asrfix.files import staged
from asrfix.training.comparison.summary import Interval, Summary

_LABEL = "WERR (%), with its 95% interval"
_GAIN_LABEL = "Gain in points of WERR, with its 95% interval over lines"


def _bars(points: Sequence[tuple[float, Interval]]) -> tuple[list[float], list[list[float]]]:
    """The means, and how far each interval reaches below and above."""
    reach = [[abs(ends[side] - mean) if ends else 0 for mean, ends in points] for side in (0, 1)]
    return [mean for mean, _ in points], reach


def _werr(summary: Summary) -> tuple[float, Interval]:
    return summary.mean("werr") or 0.0, summary.interval


def _axes(height: float) -> Axes:
    axes = Figure((7, height), layout="constrained").subplots()
    axes.grid(alpha=0.3)
    return axes


def _saved(axes: Axes, folder: Path, title: str) -> Path:
    path = folder / (re.sub(r"\W+", "_", title.lower()) + ".svg")
    figure = axes.get_figure(root=True)
    assert figure, "the axes were made on one"
    with staged(path) as scratch:
        figure.savefig(scratch, format="svg")
    return path


def write_plots(summaries: Sequence[Summary], folder: Path) -> Iterator[Path]:
    folder.mkdir(exist_ok=True)
    axes, (means, reach) = _axes(1 + 0.3 * len(summaries)), _bars(list(map(_werr, summaries)))
    axes.errorbar(means, [s.system.name for s in summaries], xerr=reach, fmt="o", capsize=3)
    axes.invert_yaxis()
    axes.set_xlabel(_LABEL)
    yield _saved(axes, folder, "systems")

    by_name = {summary.system.name: summary for summary in summaries}
    for curve in dict.fromkeys(name for summary in summaries for name in summary.system.curves):
        found = [(s.system.curves[curve], s) for s in summaries if curve in s.system.curves]
        values, points = zip(*sorted(found, key=lambda point: point[0]), strict=True)
        gains = [s.gain_over(by_name[s.system.against]) for s in points if s.system.against]
        axes = _axes(4)
        if len(gains) == len(points):
            means, reach = _bars([(gain.mean, gain.over_lines) for gain in gains])
            axes.axhline(0, color="grey")
            axes.set_ylabel(_GAIN_LABEL)
        else:
            means, reach = _bars(list(map(_werr, points)))
            axes.set_ylabel(_LABEL)
        axes.errorbar(values, means, reach, fmt="o-", capsize=3)
        axes.set_xlabel(curve, parse_math=False)
        yield _saved(axes, folder, f"curve {curve}")
