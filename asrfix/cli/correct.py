"""Correct a speech recogniser's text. All but the edited characters come back unchanged."""

import argparse
from collections import deque
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from asrfix.cli.options import add_cluster_options, add_model_options, corrector_of
from asrfix.errors import AsrfixError
from asrfix.files import text_writer
from asrfix.formats.decode_folder import read_best
from asrfix.formats.segments import FORMATS, Segment, read_segments
from asrfix.inference.streaming import correct_stream


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "input",
        nargs="?",
        default="-",
        metavar="INPUT",
        help="a file or an ESPnet decode folder (default: standard input)",
    )
    add("-o", "--output", default="-", help="default: standard output")
    add(
        "--format", choices=FORMATS, help="default: text for stdin and .txt, kaldi for no extension"
    )
    add("--edits", type=Path, metavar="FILE", help="write each edit there, as JSON Lines")
    add("--decode-dir", type=Path, metavar="DIR", help="write a folder for asr.sh to score")
    add_model_options(parser)
    add_cluster_options(parser)


def _read(source: Path | None, format_name: str | None) -> Iterable[Segment]:
    if source and source.is_dir():
        return read_best(source)
    if source and source.is_file():
        # Reading is quick, and a bad line should be found before any output is written.
        deque(read_segments(source, format_name), maxlen=0)
    return read_segments(source, format_name)


def _text_of_decode_folder(folder: Path, source: Path | None, target: Path | None) -> Path:
    if target or not (source and source.is_dir()):
        raise AsrfixError("--decode-dir takes a decode folder as INPUT, and replaces -o")
    if (folder / "logdir").exists() or folder.resolve() == source.resolve():
        raise AsrfixError(f"{folder}: holds a recogniser's own results; name a new folder")
    return folder / "text"


def run(options: argparse.Namespace) -> None:
    source, target = (
        None if name == "-" else Path(name) for name in (options.input, options.output)
    )
    if options.decode_dir:
        target = _text_of_decode_folder(options.decode_dir, source, target)
    if options.edits and options.edits.resolve() in [p.resolve() for p in (source, target) if p]:
        raise AsrfixError(f"{options.edits}: --edits would overwrite the text; name another file")
    segments = _read(source, options.format)
    corrector = corrector_of(options, target or Path("corrected"))
    if options.decode_dir:
        options.decode_dir.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        output = stack.enter_context(text_writer(target))
        edits = stack.enter_context(text_writer(options.edits)) if options.edits else None
        correct_stream(corrector, segments, output, edits)
