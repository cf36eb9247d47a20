"""CTM: a word on each line, with its recording, channel, start, duration and confidence."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from asrfix.formats.blocks import Block, Input, Transcript
from asrfix.formats.lines import BOM, read_lines
from asrfix.formats.nbest import NBest
from asrfix.formats.splice import Edit, splice

_ROW = re.compile(r"\ufeff?\s*(\S+\s+\S+)\s+(\S+)\s+(\S+)\s+(\S+)(?:[ \t]+(\S+))?")
# An utterance ends at a pause of this many seconds, at a shorter one once it is long, or at most.
_PAUSE, _SHORT_PAUSE, _LONG, _MOST_WORDS = 0.6, 0.1, 15, 200


class _Word(NamedTuple):
    """`row` is its line's place in the block."""

    row: int
    found: re.Match[str]
    times: tuple[float, float]
    confidence: float | None

    @property
    def track(self) -> str:
        return "_".join(self.found[1].split())


@dataclass(frozen=True)
class _Utterance(Block):
    lines: Sequence[str] = ()
    words: Sequence[_Word] = ()

    def rewritten(self, edits: Sequence[Sequence[Edit]]) -> str:
        """A word that is dropped loses its line, and words written for one share its times."""
        (transcript,), lines = self.transcripts, list(self.lines)
        starts = [0, *accumulate(len(word.found[4]) + 1 for word in self.words)]
        # Each character's replacement. A space belongs to the word in front.
        new = [*transcript.text, ""]
        for edit in edits[0]:
            for offset, text in _by_word(edit):
                new[offset] = text + new[offset] if offset == edit.end == edit.start else text
        for word, start, end in zip(self.words, starts, starts[1:], strict=False):
            line, (first, last) = lines[word.row], word.found.span(4)
            texts = "".join(new[start:end]).split()
            rows = [splice(line, [Edit(first, last, word.found[4], text, 1)]) for text in texts]
            rows[1:] = [row.removeprefix(BOM) for row in rows[1:]]
            glue = "" if line.endswith(("\n", "\r")) else "\n"
            lines[word.row] = glue.join(rows) or BOM * line.startswith(BOM)
        return "".join(lines)


def _by_word(edit: Edit) -> Iterator[tuple[int, str]]:
    """Put each new word on the first character of an old one; the last takes any more."""
    olds, news = list(re.finditer(r"\S+", edit.before)), edit.after.split()
    if not olds:
        yield edit.start, edit.after
    for number, old in enumerate(olds):
        taken = news[number : None if number == len(olds) - 1 else number + 1]
        yield edit.start + old.start(), " ".join(taken)
        yield from ((edit.start + i, "") for i in range(old.start() + 1, old.end()))


def _word(row: int, line: str, number: int, source: Input) -> _Word | None:
    if not (plain := line.removeprefix(BOM).strip()) or plain.startswith(";;"):
        return None
    try:
        if not (found := _ROW.match(line)):
            raise ValueError
        # Alternatives in a reference have stars for times.
        start, duration = (math.nan if found[i] == "*" else float(found[i]) for i in (2, 3))
        sureness = math.nan if found[5] in (None, "NA") else float(found[5])
    except ValueError as error:
        problem = "expected recording, channel, start, duration, word and perhaps confidence"
        raise source.error(number, problem) from error
    return _Word(row, found, (start, start + duration), sureness if 0 <= sureness <= 1 else None)


def _utterance(lines: list[str], words: list[_Word], first_line: int) -> Block:
    if not words:
        return Block("".join(lines))
    text = " ".join(word.found[4] for word in words)
    confidences = [word.confidence for word in words for _ in f"{word.found[4]} "][:-1]
    nbest, times = NBest([text], confidences=confidences), (words[0].times[0], words[-1].times[1])
    line, track = first_line + words[0].row, words[0].track
    transcript = Transcript(line, track, text, [], times, nbest, recording=track)
    return _Utterance("".join(lines), [transcript], lines, words)


def read_ctm(source: Input) -> Iterator[Block]:
    lines: list[str] = []
    words: list[_Word] = []
    number = 0
    for number, line in enumerate(read_lines(source.path, source.encoding), 1):
        word = _word(len(lines), line, number, source)
        if word and words:
            pause = word.times[0] - words[-1].times[1]
            enough = _SHORT_PAUSE if len(words) >= _LONG else _PAUSE
            if word.track != words[-1].track or pause > enough or len(words) == _MOST_WORDS:
                yield _utterance(lines, words, number - len(lines))
                lines, words, word = [], [], word._replace(row=0)
        lines.append(line)
        words += [word] if word else []
    yield _utterance(lines, words, number + 1 - len(lines))


def read_words(source: Input) -> Iterator[_Word]:
    lines = enumerate(read_lines(source.path, source.encoding), 1)
    return filter(None, (_word(0, line, number, source) for number, line in lines))
