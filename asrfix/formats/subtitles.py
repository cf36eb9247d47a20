"""SRT, WebVTT and ASS. Only the words of a cue are read; markup is hidden where it stands."""

import html
import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from asrfix.formats.blocks import HIDDEN, Block, Copy, Input, Transcript
from asrfix.formats.lines import BOM, read_lines, read_whole

_TIME = r"(?:\d{1,6}:)?\d{1,6}:\d{1,2}(?:[.,:]\d{1,9})?"
_TIMING = re.compile(rf"\s*({_TIME})\s*-->\s*({_TIME})")
_CUE_MARKUP = re.compile(
    r"<rt>[^<>]*</rt>|</?[A-Za-z0-9][^<>\r\n]{0,200}>|\{\\[^{}]*\}|&#?\w{1,10};"
)
_BROKEN_TIMING = re.compile(r"\d+[:：][\d:.,：]+ *[-—–]+ ?>")
_NO_CUE = re.compile(r"(NOTE|STYLE|REGION)\b")
_ASS_MARKUP = re.compile(r"\{[^{}]*\}|\\[Nnh]")
_ASS_DRAWING = re.compile(r"\\p[1-9]")
_ASS_ROW = re.compile(r"\ufeff?\s*(Format|Dialogue)\s*:([^\r\n]*)")
_ASS_COLUMNS = "layer,start,end,style,name,marginl,marginr,marginv,effect,text"


def _seconds(time: str) -> float:
    parts = time.replace(",", ".").split(":")
    if len(parts) == 4:
        parts[2:] = [".".join(parts[2:])]
    return sum(float(part) * 60**power for power, part in enumerate(reversed(parts)))


def _hidden(markup: re.Pattern[str], text: str) -> str:
    return markup.sub(lambda found: HIDDEN * len(found[0]), text)


def _whole_lines(source: Input) -> list[str]:
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", read_whole(source.path, source.encoding))


def _timings(plain: list[str], source: Input, is_vtt: bool) -> list[tuple[int, re.Match[str]]]:
    """Each cue's line of times. `plain` holds the file's lines, stripped."""
    found = []
    for i, (above, line) in enumerate(pairwise(["", *plain])):
        if timing := _TIMING.match(line):
            found.append((i, timing))
        elif (not above or above.isdigit()) and _BROKEN_TIMING.match(line):
            raise source.error(i + 1, "expected times such as 00:00:01,000 --> 00:00:02,500")
    if not found and any(plain) and not (is_vtt and plain[0].startswith("WEBVTT")):
        raise source.error(1, "no cue has times; for plain lines, pass --format text")
    return found


def _end_of_text(plain: list[str], first: int, limit: int, is_vtt: bool) -> int:
    """Where a cue's text ends, given the next line of times."""
    if is_vtt:
        # After a blank line comes a note, or the next cue's name. YouTube opens a cue with one.
        padded = first + 1 < limit and not plain[first] and not _NO_CUE.match(plain[first + 1])
        start = first + 2 if padded and (first + 2 < limit or limit == len(plain)) else first
        return next((i for i in range(start, limit) if not plain[i]), limit)
    last = next((i for i in reversed(range(first, limit)) if plain[i]), limit)
    # The next cue's number is no text.
    return last if limit < len(plain) and plain[last].isdigit() else limit


def _read_cues(source: Input, is_vtt: bool) -> Iterator[Block]:
    lines = _whole_lines(source)
    plain = [line.lstrip(BOM).strip() for line in lines]
    timings, copied = _timings(plain, source, is_vtt), 0
    escape = partial(html.escape, quote=False) if is_vtt else str
    limits = [i for i, _ in timings[1:]] + [len(lines)]
    for number, ((at, timing), limit) in enumerate(zip(timings, limits, strict=False), 1):
        end = _end_of_text(plain, at + 1, limit, is_vtt)
        head, body = "".join(lines[copied : at + 1]), "".join(lines[at + 1 : end])
        text, copy = _hidden(_CUE_MARKUP, body.rstrip()), Copy(len(head), escape)
        times = _seconds(timing[1]), _seconds(timing[2])
        yield Block(head + body, [Transcript(at + 2, str(number), text, [copy], times)])
        copied = end
    yield Block("".join(lines[copied:]))


def read_srt(source: Input) -> Iterator[Block]:
    return _read_cues(source, is_vtt=False)


def read_vtt(source: Input) -> Iterator[Block]:
    return _read_cues(source, is_vtt=True)


def read_ass(source: Input) -> Iterator[Block]:
    columns, cues, is_ass, filled = _ASS_COLUMNS.split(","), 0, False, False
    for number, line in enumerate(read_lines(source.path, source.encoding), 1):
        row, filled = _ASS_ROW.match(line), filled or bool(line.lstrip(BOM).strip())
        is_ass = is_ass or bool(row) or "[script info]" in line.lower()
        names = [name.strip().lower() for name in row[2].split(",")] if row else []
        if row and row[1] == "Format" and names[-1] == "text":
            columns = names
        if not row or row[1] == "Format" or _ASS_DRAWING.search(line):
            yield Block(line)
            continue
        cells = dict(zip(columns, row[2].split(",", len(columns) - 1), strict=False))
        start, end = (re.fullmatch(_TIME, cells.get(key, "").strip()) for key in ("start", "end"))
        if not (start and end and "text" in cells):
            raise source.error(number, f"a Dialogue line holds {', '.join(columns)}")
        cues, copy = cues + 1, Copy(row.end() - len(cells["text"]))
        text, times = _hidden(_ASS_MARKUP, cells["text"]), (_seconds(start[0]), _seconds(end[0]))
        yield Block(line, [Transcript(number, str(cues), text, [copy], times)])
    if filled and not is_ass:
        raise source.error(
            1, "no [Script Info] and no Dialogue; for plain lines, pass --format text"
        )
