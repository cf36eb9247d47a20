"""The one place where bytes become text."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from asrfix.errors import AsrfixError
from asrfix.text.script import in_gb2312, to_simplified

BOM = "\ufeff"
# In characters: of a line, and of a file in a format that is read whole.
LONGEST_LINE = 2_000_000
LARGEST_FILE = 200_000_000
# Undecodable bytes arrive as lone surrogates, which lets the error name their line.
_NOT_TEXT = re.compile("[\x00\udc80-\udcff]")
_LINE_END = re.compile(r"\r\n?|\n")
_ASCII = re.compile("[\x00-\x7f]")
_BYTE = re.compile("[\udc80-\udcff]")
# In order of preference. Windows and Hong Kong each added characters to Big5.
_LIKELY = {
    "utf-8": "UTF-8",
    "gb18030": "GB18030 or GBK",
    "big5": "Big5",
    "cp950": "Big5",
    "big5hkscs": "Big5",
}


def name_of(path: Path | None) -> str:
    return "stdin" if path is None else str(path)


def check_encoding(encoding: str) -> str:
    try:
        "".encode(encoding)
        return codecs.lookup(encoding).name
    except LookupError as error:
        raise AsrfixError(f"unknown encoding '{encoding}'; try gb18030, big5 or utf-16") from error


def open_input(path: Path) -> io.BufferedReader:
    try:
        return path.open("rb")
    except OSError as error:
        raise AsrfixError(f"{path}: {error.strerror}; give the path of a readable file") from error


def _everyday_share(data: bytes, encoding: str) -> float:
    """How much of the text, if it is text in that encoding, is everyday Chinese."""
    try:
        text = _ASCII.sub("", codecs.getincrementaldecoder(encoding)().decode(data))
    except UnicodeError:
        return 0
    common = (c for c in to_simplified(text) if in_gb2312(c) and not "\u3040" < c < "\u3130")
    return sum(1 for _ in common) / max(len(text), 1)


def _cause(line: str, encoding: str, is_proven: bool) -> str:
    """Why a line is no text. `is_proven` if earlier lines held more than ASCII."""
    wrong, fix = f"not {encoding.upper()} text", "save it as UTF-8 or, to correct or score it, pass"
    data = line[:2000].encode(encoding, "surrogateescape").removeprefix(codecs.BOM_UTF8)
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        name = "utf-16" if data.startswith(codecs.BOM_UTF16_LE) else "utf-16-be"
        return f"{wrong} but UTF-16; {fix} --encoding {name}"
    if "\x00" in line:
        return f"{wrong}, since it holds a zero byte; if it is UTF-16, {fix} --encoding utf-16-le"
    broken = list(_BYTE.finditer(line))
    # Text in another encoding is hardly ever valid UTF-8 for long.
    if not (encoding == "utf-8" and (is_proven or len(_ASCII.sub("", line)) > 2 * len(broken))):
        shares = {name: _everyday_share(data, name) for name in _LIKELY if name != encoding}
        if broken and shares[best := max(shares, key=shares.__getitem__)] > 0.5:
            return f"{wrong}, but it reads as {_LIKELY[best]}; {fix} --encoding {best}"
    byte, column = ord(broken[0][0]) - 0xDC00, broken[0].start() + 1
    problem = f"byte 0x{byte:02X} at column {column} is no whole {encoding.upper()} character"
    if '"text":' in line:
        return f"{problem}; if whisper.cpp cut it between tokens, run that with -oj, not -ojf"
    return f"{problem}; mend or remove it"


def _decode(stream: io.BufferedReader, name: str, encoding: str, longest: int) -> Iterator[str]:
    """Yield lines as they are, with their line ends and any byte-order mark."""
    number, is_proven = 1, False
    with io.TextIOWrapper(stream, encoding, "surrogateescape", newline="") as text:
        try:
            for line in iter(partial(text.readline, longest + 1), ""):
                if _NOT_TEXT.search(line):
                    if encoding.startswith(("utf-16", "utf-32")):
                        raise UnicodeError
                    raise AsrfixError(f"{name}:{number}: {_cause(line, encoding, is_proven)}")
                if len(line) > longest:
                    raise AsrfixError(
                        f"{name}:{number}: a line holds at most {longest:,} characters"
                    )
                yield line
                number, is_proven = number + 1, is_proven or not line.isascii()
        except UnicodeError as error:
            raise AsrfixError(
                f"{name}:{number}: not {encoding.upper()} text; save it as UTF-8 or, to correct or "
                "score it, pass its encoding with --encoding"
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
