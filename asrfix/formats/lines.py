"""The one place where bytes become text."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from asrfix.errors import AsrfixError

BOM = "\ufeff"
# In characters: of a line, and of a file in a format that is read whole.
LONGEST_LINE = 2_000_000
LARGEST_FILE = 200_000_000
# Undecodable bytes arrive as lone surrogates, which lets the error name their line.
_NOT_TEXT = re.compile("[\x00\udc80-\udcff]")
_LINE_END = re.compile(r"\r\n?|\n")


def name_of(path: Path | None) -> str:
    return "stdin" if path is None else str(path)


def check_encoding(encoding: str) -> str:
    try:
        "".encode(encoding)
        return codecs.lookup(encoding).name
    except LookupError as error:
        raise AsrfixError(f"unknown encoding '{encoding}'; try gbk, big5 or utf-16") from error


def open_input(path: Path) -> io.BufferedReader:
    try:
        return path.open("rb")
    except OSError as error:
        raise AsrfixError(f"{path}: {error.strerror}; give the path of a readable file") from error


def _decode(stream: io.BufferedReader, name: str, encoding: str, longest: int) -> Iterator[str]:
    """Yield lines as they are, with their line ends and any byte-order mark."""
    number = 1
    with io.TextIOWrapper(stream, encoding, "surrogateescape", newline="") as text:
        try:
            for line in iter(partial(text.readline, longest + 1), ""):
                if _NOT_TEXT.search(line):
                    raise UnicodeError
                if len(line) > longest:
                    raise AsrfixError(
                        f"{name}:{number}: a line holds at most {longest:,} characters"
                    )
                yield line
                number += 1
        except UnicodeError as error:
            raise AsrfixError(
                f"{name}:{number}: not {encoding.upper()} text; save it as UTF-8 or, to correct or "
                "score it, pass its encoding: --encoding gbk or --encoding utf-16"
            ) from error


def read_lines(
    path: Path | None, encoding: str = "utf-8", longest: int = LONGEST_LINE
) -> Iterator[str]:
    """Read a file, or standard input for None."""
    stream = open(0, "rb", closefd=False) if path is None else open_input(path)  # noqa: SIM115
    return _decode(stream, name_of(path), encoding, longest)


def read_whole(path: Path | None, encoding: str = "utf-8") -> str:
    too_large = AsrfixError(f"{name_of(path)}: over {LARGEST_FILE // 10**6} MB; split the file")
    if path and path.is_file() and path.stat().st_size > LARGEST_FILE:
        raise too_large
    lines, size = [], 0
    for line in read_lines(path, encoding, LARGEST_FILE):
        if (size := size + len(line)) > LARGEST_FILE:
            raise too_large
        lines.append(line)
    return "".join(lines)


def read_text(path: Path) -> str:
    return read_whole(path).removeprefix(BOM)


class LineCounter:
    """Gives the line numbers of rising offsets, in linear time."""

    def __init__(self, raw: str) -> None:
        self._raw, self._offset, self._line = raw, 0, 1

    def at(self, offset: int) -> int:
        self._line += len(_LINE_END.findall(self._raw, self._offset, offset))
        self._offset = max(offset, self._offset)
        return self._line
