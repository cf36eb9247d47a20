"""A recipe's RESULTS.md and results.json."""

import json
import textwrap
from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from asrfix import __version__
from asrfix.files import text_writer
from asrfix.formats.pairs import read_sentences
from asrfix.formats.transcripts import read_matched
from asrfix.scoring.report import interval, markdown_table, percent, task_summary
from asrfix.scoring.score import score
from asrfix.scoring.tasks.sets import official_lines, read_set, score_set
from asrfix.scoring.units import MIXED, RAW

_HEADER = ("System", "Test set", "Lines", "Before", "After", "WERR", "95% interval", "Harm")
LEGEND = """
Before and after are error rates, by characters for Chinese and words for English. For recognisers
they ignore width, case, script, punctuation, tags and the way numbers are written. WERR is the
share of errors removed. Harm is the share of already correct lines that were changed.
"""


class Outcome(NamedTuple):
    system: str
    test_set: str
    ref: Path
    baseline: Path
    hyp: Path
    # A shared task's, for which `ref` lies in a pair folder.
    metric: str | None = None


def distinct_names(folders: Iterable[Path]) -> dict[str, Path]:
    """Name each folder by as few of its last parts as tell them all apart."""
    paths = list(dict.fromkeys(folder.resolve() for folder in folders))
    depth = 1
    while len({path.parts[1:][-depth:] for path in paths}) < len(paths):
        depth += 1
    return {"/".join(path.parts[1:][-depth:]): path for path in paths}


def _task_scores(outcome: Outcome, metric: str, texts: list[str]) -> dict[str, Any]:
    """Also leave the output, beside `hyp`, as the task's own scorer takes it."""
    items = read_set(outcome.ref.parent, metric)
    with text_writer(outcome.hyp.with_name(f"{metric}.txt")) as stream:
        for item, text in zip(items, texts, strict=True):
            stream.writelines(f"{line}\n" for line in official_lines(metric, item, text))
    scores = {"task_scores": score_set(metric, items, texts)}
    if metric == "sighan":
        scores["strict_scores"] = score_set(metric, items, texts, strict=True)
    return scores


def record_of(outcome: Outcome) -> dict[str, Any]:
    paths = {name: getattr(outcome, name).resolve() for name in ("ref", "hyp", "baseline")}
    references, hypotheses, baselines = read_matched(list(paths.values()), "kaldi")
    return {
        "system": outcome.system,
        "test_set": outcome.test_set,
        **score(references, hypotheses, baselines, RAW if outcome.metric else MIXED).as_dict(),
        **(_task_scores(outcome, outcome.metric, hypotheses) if outcome.metric else {}),
        **{name: str(path) for name, path in paths.items()},
    }


def _error_rate_table(records: list[dict[str, Any]]) -> str:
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
    return markdown_table(_HEADER, rows)


def _task_tables(records: list[dict[str, Any]]) -> str:
    return "\n".join(
        markdown_table((record["system"], record["test_set"]), task_summary(record[key]).items())
        for record in records
        for key in ("task_scores", "strict_scores")
        if key in record
    )


def overlap(tests: dict[str, Path], training: Iterable[Path]) -> str:
    """Say how many of each test's references occur in training: in pair folders or clean text."""

    def spellings(path: Path) -> Iterable[str]:
        lines = read_sentences(path / "ref", "kaldi") if path.is_dir() else read_sentences(path)
        return filter(None, ("".join(MIXED.split(line)) for line in lines))

    references = {name: list(spellings(folder)) for name, folder in tests.items()}
    wanted = {line for lines in references.values() for line in lines}
    seen = {line for path in training for line in spellings(path) if line in wanted}
    counts = (
        f"{sum(line in seen for line in lines)} of {len(lines)} in {name}"
        for name, lines in references.items()
    )
    return f"Test references that also occur in training: {'; '.join(counts)}."


def write_report(
    folder: Path, records: list[dict[str, Any]], command: str, *paragraphs: str
) -> None:
    origin = f"asrfix {__version__}, {date.today()}:\n\n{textwrap.indent(command, '    ')}"
    with text_writer(folder / "RESULTS.md") as page, text_writer(folder / "results.json") as data:
        page.write("\n\n".join(filter(None, ("# Results", origin, *paragraphs))))
        json.dump(records, data, ensure_ascii=False, indent=2)


def write_results(outcomes: Sequence[Outcome], folder: Path, command: str, *notes: str) -> str:
    """Score the outcomes, write both files and return the table."""
    records = list(map(record_of, outcomes))
    tasks = _task_tables(records)
    table = tasks or _error_rate_table(records)
    write_report(folder, records, command, *notes, tasks or table + LEGEND)
    return table
