"""Line formats: where the transcript lies in each line of a file."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from asrfix.errors import AsrfixError
from asrfix.formats.lines import read_lines
from asrfix.text.script import HAN_RUN

_LAYOUTS = {
    "text": re.compile(r"\ufeff?(?P<id>)(?P<text>[^\r\n]*)"),
    "kaldi": re.compile(r"\ufeff?[^\S\r\n]*(?P<id>\S*)[^\S\r\n]*(?P<text>[^\r\n]*)"),
}
FORMATS = tuple(_LAYOUTS)
_NUMBERED = re.compile("[0-9]")


@dataclass(frozen=True)
class Segment:
    """One transcript. `prefix + text + suffix` is its line exactly as read."""

    line: int
    id: str
    prefix: str
    text: str
    suffix: str


def format_of(path: Path | None) -> str:
    """The format that a file's name implies; None is standard input."""
    if path is None or path.suffix.lower() == ".txt":
        return "text"
    if not path.suffix:
        return "kaldi"
    raise AsrfixError(
        f"{path}: cannot tell the format from '{path.suffix}'; "
        "pass --format text (a sentence a line) or --format kaldi (id, then text)"
    )


def _parse(lines: Iterable[str], format_name: str) -> Iterator[Segment]:
    layout = _LAYOUTS[format_name]
    for number, line in enumerate(lines, 1):
        match = layout.match(line)
        assert match, "every part of a layout is optional"
        start, end = match.span("text")
        yield Segment(number, match["id"], line[:start], match["text"], line[end:])


def _refuse_sentences_as_ids(segments: Iterable[Segment], path: Path | None) -> Iterator[Segment]:
    """Plain text in a file with no extension would otherwise pass as ids, uncorrected."""
    for segment in segments:
        if HAN_RUN.search(segment.id) and not (segment.text and _NUMBERED.search(segment.id)):
            raise AsrfixError(
                f"{path}:{segment.line}: '{segment.id[:20]}' looks like text, not an utterance id; "
                "pass --format text, or --format kaldi if it is an id"
            )
        yield segment


def read_segments(path: Path | None, format_name: str | None = None) -> Iterator[Segment]:
    """Read a file, or standard input for None, in the given or implied format."""
    if format_name:
        return _parse(read_lines(path), format_name)
    return _refuse_sentences_as_ids(_parse(read_lines(path), format_of(path)), path)
