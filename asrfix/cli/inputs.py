"""The options that say how to read transcripts."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from asrfix.formats.blocks import Input, Transcript
from asrfix.formats.fields import HYPOTHESIS
from asrfix.formats.lines import check_encoding
from asrfix.formats.readers import READERS, implied_format
from asrfix.formats.transcripts import Mode, match_files


def add_input_options(parser: argparse.ArgumentParser, references: bool = False) -> None:
    add = parser.add_argument
    add("--format", choices=READERS, help="default: by extension; text for stdin, kaldi for none")
    add("--field", metavar="NAME", help="the key, or the column's name or number, of the text")
    add("--encoding", default="utf-8", help="such as gbk or utf-16 (default: utf-8)")
    if references:
        add("--ref-format", choices=READERS, help="if it differs from --format")
        add("--ref-field", metavar="NAME", help="if it differs from --field")


def matched_inputs(
    options: argparse.Namespace, paths: Sequence[Path], mode: Mode = "strict"
) -> list[list[Transcript]]:
    """The transcripts of --ref and then of each path, line for line."""
    encoding, name = check_encoding(options.encoding), options.format
    # References are never lists, and a file that holds both sides has two fields.
    shared_format = None if name in ("nbest", "espnet") else name
    shared_field = None if options.ref in paths or options.field in HYPOTHESIS else options.field
    reference = Input(
        options.ref,
        options.ref_format or shared_format,
        options.ref_field or shared_field,
        encoding,
        True,
    )
    if name == "nbest" and not reference.format and implied_format(reference) in ("text", None):
        reference = replace(reference, format="kaldi")
    # With a baseline of lists, the corrected file is Kaldi text.
    names = [name, "kaldi"] if name == "nbest" and paths[1:] else [name] * len(paths)
    others = (
        Input(path, its, options.field, encoding) for path, its in zip(paths, names, strict=True)
    )
    return match_files([reference, *others], mode)
