"""SRT, WebVTT, ASS and LRC. Only the words of a cue are read; markup is hidden where it stands."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from asrfix.formats.blocks import HIDDEN, Block, Copy, Input, Span, Transcript
from asrfix.formats.lines import BOM, read_lines, read_whole
from asrfix.formats.splice import Edit

_TIME = r"(?:\d{1,6}:)?\d{1,6}:\d{1,2}(?:[.,:]\d{1,9})?"
_TIMING = re.compile(rf"\s*({_TIME})\s*-->\s*({_TIME})")
_CUE_MARKUP = re.compile(
    r"<r[tp]\b(?:(?!</r[tp]>|</ruby>).)*+|</?[A-Za-z0-9][^<>\r\n]{0,200}>|\{\\[^{}]*\}"
    r"|(?P<sign>&#?\w{1,10};)"
)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]{0,200})>")
_RAW_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_BROKEN_TIMING = re.compile(r"\d+[:：][\d:.,：]+ *[-—–]+ ?>")
_NO_CUE = re.compile(r"(NOTE|STYLE|REGION)\b")
# A drawing runs from \p1 to \p0.
_ASS_MARKUP = re.compile(
    r"\{(?=[^{}]*\\p[1-9])[^{}]*+\}(?:(?!\{[^{}]*\\p0).)*+|\{[^{}]*\}|(?P<sign>\\[Nnh])"
)
_ASS_SIGNS = {r"\N": "\n", r"\n": "\n", r"\h": " "}
_ASS_DRAWING = re.compile(r"\\p[1-9]")
_ASS_ROW = re.compile(r"\ufeff?\s*(Format|Dialogue)\s*:([^\r\n]*)")
_ASS_COLUMNS = "layer,start,end,style,name,marginl,marginr,marginv,effect,text"
_LRC_ROW = re.compile(rf"\ufeff?\s*\[({_TIME})\](?:\[{_TIME}\])*+([^\r\n]*)")
_LRC_MARKUP = re.compile(rf"[<\[]{_TIME}[>\]]")


@dataclass(frozen=True)
class _Cue(Block):
    """`head` is the length of all that precedes the text."""

    head: int = 0

    def rewritten(self, edits: Sequence[Sequence[Edit]]) -> str:
        """A line that is emptied is left out, since a blank line would end the cue."""
        new = super().rewritten(edits)
        if not edits[0]:
            return new
        olds = (line.strip() for line in re.split(r"\r\n?|\n", self.raw[self.head :]))
        lines = zip(_RAW_LINE.findall(new[self.head :]), olds, strict=False)
        return new[: self.head] + "".join(line for line, old in lines if line.strip() or not old)


def _seconds(time: str) -> float:
    parts = time.replace(",", ".").split(":")
    if len(parts) == 4:
        parts[2:] = [".".join(parts[2:])]
    return sum(float(part) * 60**power for power, part in enumerate(reversed(parts)))


def _shown(markup: re.Pattern[str], raw: str, start: int) -> tuple[str, int | list[Span | None]]:
    """Hide the markup. An entity or a line break shows as its character, which spans all of it."""
    signs: dict[int, Span] = {}

    def hide(found: re.Match[str]) -> str:
        sign = found.lastgroup and (_ASS_SIGNS.get(found[0]) or html.unescape(found[0]))
        if not sign or len(sign) > 1:
            return HIDDEN * len(found[0])
        signs[found.end() - 1] = start + found.start(), start + found.end()
        return sign.rjust(len(found[0]), HIDDEN)

    text = markup.sub(hide, raw)
    if not signs:
        return text, start
    return text, [signs.get(i, (start + i, start + i + 1)) for i in range(len(text))]


def _whole_lines(source: Input) -> list[str]:
    return _RAW_LINE.findall(read_whole(source.path, source.encoding))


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
        text, spans = _shown(_CUE_MARKUP, body.rstrip(), len(head))
        times = _seconds(timing[1]), _seconds(timing[2])
        speaker = html.unescape(voice[1].strip()) if (voice := _VOICE.search(body)) else ""
        cue = Transcript(at + 2, str(number), text, [Copy(spans, escape)], times, None, speaker)
        yield _Cue(head + body, [cue], len(head))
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
        if not row or row[1] == "Format":
            yield Block(line)
            continue
        cells = dict(zip(columns, row[2].split(",", len(columns) - 1), strict=False))
        start, end = (re.fullmatch(_TIME, cells.get(key, "").strip()) for key in ("start", "end"))
        if not (start and end and "text" in cells):
            raise source.error(number, f"a Dialogue line holds {', '.join(columns)}")
        text, spans = _shown(_ASS_MARKUP, cells["text"], row.end() - len(cells["text"]))
        # Drawings have no number among the cues.
        cues += (is_plain := not _ASS_DRAWING.search(line))
        times, speaker = (_seconds(start[0]), _seconds(end[0])), cells.get("name", "").strip()
        cue = Transcript(number, str(cues) * is_plain, text, [Copy(spans)], times, None, speaker)
        yield Block(line, [cue] if is_plain or text.strip(HIDDEN) else [])
    if filled and not is_ass:
        raise source.error(
            1, "no [Script Info] and no Dialogue; for plain lines, pass --format text"
        )


def read_lrc(source: Input) -> Iterator[Block]:
    """A line lasts until the next begins. Tags such as [ar:...] are no text."""
    lines = _whole_lines(source)
    rows = [_LRC_ROW.match(line) for line in lines]
    # LRC has no hours, and some players write hundredths after a second colon.
    starts = [_seconds(re.sub(r"^(\d+:\d+):(\d+)$", r"\1.\2", row[1])) for row in rows if row]
    if not starts and any(line.lstrip(BOM).strip()[:1] not in "[" for line in lines):
        raise source.error(1, "no line has a time such as [00:01.50]; pass --format text")
    ordered, cues = sorted(starts), enumerate(starts, 1)
    for number, (line, row) in enumerate(zip(lines, rows, strict=True), 1):
        if not row:
            yield Block(line)
            continue
        (cue, start), (text, spans) = next(cues), _shown(_LRC_MARKUP, row[2], row.start(2))
        end = ordered[min(bisect_right(ordered, start), len(ordered) - 1)]
        yield Block(line, [Transcript(number, str(cue), text, [Copy(spans)], (start, end))])
