"""Correct a speech recogniser's text. All but the edited characters come back unchanged."""

import argparse
from collections import deque
from contextlib import ExitStack
from pathlib import Path

from asrfix.cli.options import add_model_options, load_model
from asrfix.errors import AsrfixError
from asrfix.files import text_writer
from asrfix.formats.segments import FORMATS, read_segments
from asrfix.inference.streaming import correct_stream


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", nargs="?", default="-", metavar="INPUT", help="default: standard input")
    add("-o", "--output", default="-", help="default: standard output")
    add(
        "--format", choices=FORMATS, help="default: text for stdin and .txt, kaldi for no extension"
    )
    add("--edits", type=Path, metavar="FILE", help="write each edit there, as JSON Lines")
    add_model_options(parser)


def run(options: argparse.Namespace) -> None:
    source, target = (
        None if name == "-" else Path(name) for name in (options.input, options.output)
    )
    if options.edits and options.edits.resolve() in [p.resolve() for p in (source, target) if p]:
        raise AsrfixError(f"{options.edits}: --edits would overwrite the text; name another file")
    if source and source.is_file():
        # Reading is quick, and a bad line should be found before any output is written.
        deque(read_segments(source, options.format), maxlen=0)
    segments = read_segments(source, options.format)
    with ExitStack() as stack:
        output = stack.enter_context(text_writer(target))
        edits = stack.enter_context(text_writer(options.edits)) if options.edits else None
        correct_stream(load_model(options), segments, output, edits)
