"""SRT, WebVTT and ASS. Only the words of a cue are read; markup is hidden where it stands."""

import html
import re
from collections.abc import Iterator
from functools import partial

from asrfix.formats.blocks import HIDDEN, Block, Copy, Input, Transcript
from asrfix.formats.lines import BOM, read_lines, read_whole

_TIME = r"(?:\d+:)?\d+:\d+(?:[.,:]\d+)?"
_TIMING = re.compile(rf"\s*({_TIME})\s*-->\s*({_TIME})")
_CUE_MARKUP = re.compile(
    r"<rt>[^<>]*</rt>|</?[A-Za-z0-9][^<>\r\n]{0,200}>|\{\\[^{}]*\}|&#?\w{1,10};"
)
_NO_CUE = re.compile(r"(WEBVTT|NOTE|STYLE|REGION)\b")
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


def _read_cues(source: Input, is_vtt: bool) -> Iterator[Block]:
    lines = _whole_lines(source)
    plain = [line.lstrip(BOM).strip() for line in lines]
    timings, aside = [], False
    for i, line in enumerate(plain):
        if not (i and plain[i - 1]):
            aside = is_vtt and bool(_NO_CUE.match(line))
        if timing := _TIMING.match(line):
            timings.append((i, timing))
        elif not aside and re.match(r"[\d:.,： ]*\d[\d:.,： ]*[-—–]+ ?>", line):
            raise source.error(i + 1, "expected times such as 00:00:01,000 --> 00:00:02,500")
    if not timings and any(plain) and not (is_vtt and _NO_CUE.match(plain[0])):
        raise source.error(1, "no cue has times; for plain lines, pass --format text")

    copied, escape = 0, partial(html.escape, quote=False) if is_vtt else str
    following = [i for i, _ in timings[1:]] + [len(lines)]
    for number, ((at, timing), limit) in enumerate(zip(timings, following, strict=False), 1):
        end = limit
        if is_vtt:
            # What follows a blank line is a note, or the next cue's name.

            end = next((i for i in range(at + 1, limit) if not plain[i]), limit)
        else:
            filled = [i for i in range(at + 1, limit) if plain[i]]
            # The next cue's number is no text.
            end = (
                filled[-1]
                if filled and limit < len(lines) and plain[filled[-1]].isdigit()
                else limit
            )
        head, body = "".join(lines[copied : at + 1]), "".join(lines[at + 1 : end])
        text, times = (
            _hidden(_CUE_MARKUP, body.rstrip()),
            (_seconds(timing[1]), _seconds(timing[2])),
        )
        yield Block(
            head + body, [Transcript(at + 2, str(number), text, [Copy(len(head), escape)], times)]
        )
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
