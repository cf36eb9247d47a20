"""Compute the error rate of HYP against REF and, with a baseline, what a corrector gained."""

import argparse
import json
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_args

from asrfix.cli.inputs import add_input_options, matched_inputs
from asrfix.errors import AsrfixError
from asrfix.files import text_writer
from asrfix.formats.blocks import Input, Transcript
from asrfix.formats.edit_files import SavedEdits
from asrfix.formats.lines import check_encoding
from asrfix.formats.tables import read_table
from asrfix.formats.transcripts import Mode
from asrfix.scoring.oracle import oracle_error_rate
from asrfix.scoring.page import page
from asrfix.scoring.report import describe, summary, task_summary
from asrfix.scoring.score import score
from asrfix.scoring.tasks.cged import score_cged
from asrfix.scoring.tasks.m2 import score_m2
from asrfix.scoring.tasks.sighan import score_sighan
from asrfix.scoring.units import METRICS, NORMALISERS, Units

_TASKS = ("sighan", "cged", "m2")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--ref", type=Path, required=True, help="the right transcripts")
    add("--hyp", type=Path, required=True, help="the transcripts to score")
    add("--baseline", type=Path, help="the transcripts before correction")
    add_input_options(parser, references=True)
    add(
        "--metric",
        choices=[*METRICS, *_TASKS],
        default="mixed",
        help="default: mixed, which counts Chinese by characters and English by words",
    )
    add(
        "--mode",
        choices=get_args(Mode),
        help="ids that HYP lacks are refused (strict, the default), left out (present), "
        "or counted as deleted (all)",
    )
    add("--strict", action="store_true", help="with --metric sighan: the stricter variant")
    add(
        "--normalise",
        "--normalize",
        nargs="+",
        action="extend",
        choices=[*NORMALISERS, "none"],
        default=[],
        help="the differences to ignore (default: all); none gives raw counts",
    )
    add("--json", action="store_true", help="print one JSON object")
    add("--html", type=Path, metavar="FILE", help="also write a page that shows every line")
    add("--edits", type=Path, metavar="FILE", help="the correction's edits, for the page's curve")
    add(
        "--utt2spk",
        type=Path,
        metavar="FILE",
        help="speakers, for the page (default: from the ids)",
    )


@contextmanager
def _interruptible() -> Iterator[None]:
    """Python hears no signal during a long alignment, so let the system end the process."""
    numbers = [n for n in (signal.SIGINT, signal.SIGTERM) if callable(signal.getsignal(n))]
    handlers = {number: signal.signal(number, signal.SIG_DFL) for number in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _write_page(
    options: argparse.Namespace, rows: dict[str, str], files: list[list[Transcript]], units: Units
) -> None:
    table = read_table(options.utt2spk) if options.utt2spk else {}
    speakers, edits = {name: row.text.strip() for name, row in table.items()}, None
    if options.edits:
        saved = SavedEdits(options.edits)
        edits = [saved.take(transcript) for transcript in files[1]]
        saved.check_used()
    with _interruptible():
        content = page(rows, files, units, speakers, edits)
    with text_writer(options.html) as stream:
        stream.write(content)


def _score_task(options: argparse.Namespace) -> dict[str, Any]:
    for name in ("baseline", "html", "normalise", "format", "mode"):
        if getattr(options, name):
            raise AsrfixError(f"--{name} does not go with --metric {options.metric}")
    encoding = check_encoding(options.encoding)
    truth, output = (Input(path, encoding=encoding) for path in (options.ref, options.hyp))
    if options.metric == "sighan":
        return score_sighan(truth, output, options.strict)
    return (score_cged if options.metric == "cged" else score_m2)(truth, output)


def run(options: argparse.Namespace) -> None:
    if options.strict and options.metric != "sighan":
        raise AsrfixError("--strict goes with --metric sighan")
    if options.metric in _TASKS:
        values = _score_task(options)
        print(json.dumps(values) if options.json else describe(task_summary(values)))
        return
    if "none" in options.normalise and len(set(options.normalise)) > 1:
        raise AsrfixError("--normalise none goes with no other choice")
    if options.edits and not (options.baseline and options.html):
        raise AsrfixError("--edits goes with --html and --baseline")
    given = (options.ref, options.hyp, options.baseline, options.edits, options.utt2spk)
    if options.html and options.html.resolve() in [path.resolve() for path in given if path]:
        raise AsrfixError(f"{options.html}: --html would overwrite an input; name another file")
    files = matched_inputs(
        options,
        [*([options.baseline] if options.baseline else []), options.hyp],
        options.mode or "strict",
    )
    references, *baselines, hypotheses = ([row.text for row in rows] for rows in files)
    units = Units(options.metric, [n for n in NORMALISERS if n in (options.normalise or [n])])
    with _interruptible():
        result = score(references, hypotheses, baselines[0] if baselines else None, units)
    oracle = None
    for rows in files[1:]:
        if any(row.nbest and row.nbest.texts[1:] for row in rows):
            lists = [row.nbest.texts if row.nbest else [row.text] for row in rows]
            oracle = oracle_error_rate(references, lists, units)
    if options.html:
        _write_page(options, summary(result, oracle), files, units)
    values = result.as_dict() | ({} if oracle is None else {"oracle_error_rate": oracle})
    print(json.dumps(values) if options.json else describe(summary(result, oracle)))
