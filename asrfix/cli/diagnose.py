"""List a text's redundant, missing, wrongly chosen and misplaced words, from its correction."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

from asrfix.cli.options import add_model_options, load_model
from asrfix.errors import AsrfixError
from asrfix.files import text_writer
from asrfix.formats.blocks import Input
from asrfix.formats.cged import diagnosis_lines, read_units
from asrfix.formats.lines import check_encoding
from asrfix.formats.segments import read_segments
from asrfix.formats.tables import check_same_ids
from asrfix.text.diagnosis import diagnose


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", nargs="?", default="-", metavar="INPUT", help="default: standard input")
    add("-o", "--output", default="-", help="default: standard output")
    add(
        "--corrected", type=Path, metavar="FILE", help="any corrector's output, in place of --model"
    )
    add(
        "--format",
        choices=("cged", "text"),
        default="cged",
        help="cged (the default): an id, then a tab and the text; text: line numbers serve as ids",
    )
    add("--encoding", default="utf-8", help="of the input files (default: utf-8)")
    add("--json", action="store_true", help="write JSON Lines, not the official format")
    add_model_options(parser)


def _read(path: Path | None, options: argparse.Namespace) -> dict[str, str]:
    encoding = check_encoding(options.encoding)
    if options.format == "cged":
        return read_units(Input(path, encoding=encoding))
    rows = read_segments(path, "text", encoding)
    return {str(row.line): row.text for row in rows if row.text.strip()}


def _json_lines(name: str, text: str, corrected: str) -> Iterator[str]:
    errors = [
        {
            "start": start,
            "end": end,
            "type": kind,
            "text": "" if kind == "M" else text[start - 1 : end],
            "correction": "".join(corrections),
        }
        for start, end, kind, corrections in diagnose(text, corrected)
    ]
    unit = {"id": name, "text": text, "corrected": corrected, "errors": errors}
    yield json.dumps(unit, ensure_ascii=False)


def run(options: argparse.Namespace) -> None:
    if bool(options.corrected) == bool(options.model):
        raise AsrfixError("give either --model DIR or --corrected FILE")
    source, target = (None if p == "-" else Path(p) for p in (options.input, options.output))
    if target and target.resolve() in [p.resolve() for p in (source, options.corrected) if p]:
        raise AsrfixError(f"{target}: -o would overwrite an input; name another file")
    units = _read(source, options)
    if options.corrected:
        corrected = _read(options.corrected, options)
        check_same_ids(source or Path("stdin"), units, options.corrected, corrected)
    else:
        results = load_model(options).correct_many(units.values())
        corrected = {name: result.text for name, result in zip(units, results, strict=True)}
    with text_writer(target) as stream:
        for name, text in units.items():
            # Spaces at the end of a line are how it was saved, not an error.
            old, new = text.rstrip(), corrected[name].rstrip()
            lines = (
                _json_lines(name, old, new)
                if options.json
                else diagnosis_lines(name, diagnose(old, new))
            )
            stream.writelines(f"{line}\n" for line in lines)
