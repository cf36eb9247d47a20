"""A recipe's RESULTS.md and results.json."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from asrfix.files import text_writer
from asrfix.formats.transcripts import read_matched
from asrfix.scoring.report import interval, markdown_table, percent
from asrfix.scoring.score import score

_HEADER = ("System", "Test set", "Lines", "Before", "After", "WERR", "95% interval", "Harm")
_LEGEND = """
Before and after are error rates, by characters for Chinese and words for English, with no
normalisation. WERR is the share of errors removed. Harm is the share of already correct lines
that were changed.
"""


class Outcome(NamedTuple):
    system: str
    test_set: str
    ref: Path
    baseline: Path
    hyp: Path


def distinct_names(folders: Iterable[Path]) -> dict[str, Path]:
    """Name each folder by as few of its last parts as tell them all apart."""
    paths = list(dict.fromkeys(folder.resolve() for folder in folders))
    depth = 1
    while len({path.parts[1:][-depth:] for path in paths}) < len(paths):
        depth += 1
    return {"/".join(path.parts[1:][-depth:]): path for path in paths}


def _record(outcome: Outcome) -> dict[str, Any]:
    paths = {name: getattr(outcome, name).resolve() for name in ("ref", "hyp", "baseline")}
    references, hypotheses, baselines = read_matched(list(paths.values()), "kaldi")
    return {
        "system": outcome.system,
        "test_set": outcome.test_set,
        **score(references, hypotheses, baselines).as_dict(),
        **{name: str(path) for name, path in paths.items()},
    }


def write_results(outcomes: Sequence[Outcome], folder: Path, note: str = "") -> str:
    """Score the outcomes, write both files and return the table."""
    records = list(map(_record, outcomes))
    rows = (
        [
            record["system"],
            record["test_set"],
            str(record["lines"]),
            *(percent(record[key]) for key in ("baseline_error_rate", "error_rate", "werr")),
            interval(record["werr_interval"]),
            percent(record["harm"]),
        ]
        for record in records
    )
    table = markdown_table(_HEADER, rows)
    with text_writer(folder / "RESULTS.md") as page, text_writer(folder / "results.json") as data:
        page.write("\n\n".join(filter(None, ("# Results", note, table + _LEGEND))))
        json.dump(records, data, ensure_ascii=False, indent=2)
    return table
