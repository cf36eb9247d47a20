"""The one place where bytes become lines."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from asrfix.errors import AsrfixError

BOM = "\ufeff"
# Undecodable bytes arrive as lone surrogates, which lets the error name their line.
_NOT_TEXT = re.compile("[\x00\udc80-\udcff]")


def _decode(stream: BinaryIO, name: str) -> Iterator[str]:
    """Yield UTF-8 lines as they are, with their line ends and any byte-order mark."""
    text = io.TextIOWrapper(stream, encoding="utf-8", errors="surrogateescape", newline="")
    with text:
        for number, line in enumerate(text, 1):
            if _NOT_TEXT.search(line):
                raise AsrfixError(
                    f"{name}:{number}: not UTF-8 text; convert it first, "
                    "for example with `iconv -f gbk -t utf-8` or `iconv -f utf-16 -t utf-8`"
                )
            yield line


def open_input(path: Path) -> io.BufferedReader:
    try:
        return path.open("rb")
    except OSError as error:
        raise AsrfixError(f"{path}: {error.strerror}; give the path of a readable file") from error


def read_lines(path: Path | None) -> Iterator[str]:
    """Read a file, or standard input for None."""
    if path is None:
        return _decode(open(0, "rb", closefd=False), "stdin")
    return _decode(open_input(path), str(path))


def read_text(path: Path) -> str:
    return "".join(read_lines(path)).removeprefix(BOM)
