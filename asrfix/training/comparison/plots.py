"""A comparison's plots."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from asrfix.files import staged
from asrfix.training.comparison.summary import Summary

_LABEL = "WERR (%), with its 95% interval"


def _werr_bars(summaries: Sequence[Summary]) -> tuple[list[float], list[list[float]]]:
    """The means, and how far each interval reaches below and above."""
    means = [summary.mean("werr") or 0.0 for summary in summaries]
    bounds = [s.interval or (mean, mean) for s, mean in zip(summaries, means, strict=True)]
    reach = [
        [abs(b[side] - mean) for b, mean in zip(bounds, means, strict=True)] for side in (0, 1)
    ]
    return means, reach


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
    axes, (means, reach) = _axes(1 + 0.3 * len(summaries)), _werr_bars(summaries)
    axes.errorbar(means, [s.system.name for s in summaries], xerr=reach, fmt="o", capsize=3)
    axes.invert_yaxis()
    axes.set_xlabel(_LABEL)
    yield _saved(axes, folder, "systems")

    for curve in dict.fromkeys(name for summary in summaries for name in summary.system.curves):
        found = [(s.system.curves[curve], s) for s in summaries if curve in s.system.curves]
        values, points = zip(*sorted(found, key=lambda point: point[0]), strict=True)
        axes, (means, reach) = _axes(4), _werr_bars(points)
        axes.errorbar(values, means, reach, fmt="o-", capsize=3)
        axes.set_xlabel(curve, parse_math=False)
        axes.set_ylabel(_LABEL)
        yield _saved(axes, folder, f"curve {curve}")
