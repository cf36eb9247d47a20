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


def read_segments(
    path: Path | None, format_name: str | None = None, encoding: str = "utf-8"
) -> Iterator[Segment]:
    """Read a file, or standard input for None. Unless told, a name with no extension is Kaldi's."""
    lines = read_lines(path, encoding)
    if format_name or path is None or path.suffix:
        return _parse(lines, format_name or "text")
    return _refuse_sentences_as_ids(_parse(lines, "kaldi"), path)
