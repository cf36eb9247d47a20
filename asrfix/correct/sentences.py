"""Read timed text by the sentence, and give each cue its own edits back.

A cue is cut into lines. A line that stays on screen over several cues, as in rolling or highlighted
captions, is read once. Lines that carry one sentence are read together.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from asrfix.formats.blocks import HIDDEN, Transcript
from asrfix.formats.nbest import NBest
from asrfix.formats.splice import Alternative, Edit, Suggestion
from asrfix.text.script import HAN_RUN, is_other_language, leaning
from asrfix.text.view import tokenise

_LINE = re.compile(rf"[^\s{HIDDEN}](?:[^\r\n]*[^\s{HIDDEN}])?")
_SENTENCE_END = re.compile(r"[。！？!?.…♪][”’」』）)\"'\s]*$")
_LONGEST_PAUSE = 1.0
# Unpunctuated cues never end a sentence, so joining stops at this many tokens.
_LONGEST = 28
_LONGEST_WORD = 4


class _Showing(NamedTuple):
    """Where a line, or its beginning, stands: an offset in one cue for each character."""

    cue: int
    offsets: Sequence[int]

    def span(self, start: int, end: int) -> tuple[int, int]:
        if start < end:
            return self.offsets[start], self.offsets[end - 1] + 1
        place = self.offsets[start - 1] + 1 if start else self.offsets[0] if self.offsets else 0
        return place, place


@dataclass
class _Line:
    """`showings` run from the last, which is whole, to the first."""

    text: str
    showings: list[_Showing]
    size: int = 0
    is_word: bool = False
    is_said_again: bool = False


def _own_lines(index: int, cue: Transcript) -> list[_Line]:
    if not _is_cue(cue):
        return [_Line(cue.text, [_Showing(index, range(len(cue.text)))])]
    lines, found = [], list(_LINE.finditer(cue.text))
    for each in found:
        text, offsets = each[0].replace(HIDDEN, ""), range(*each.span())
        shown = [i for i in offsets if cue.text[i] != HIDDEN] if HIDDEN in each[0] else offsets
        size = len(tokenise(text))
        is_word = len(found) == len(text.split()) == 1 and size <= _LONGEST_WORD
        lines.append(_Line(text, [_Showing(index, shown)], size, is_word))
    return lines


def _is_cue(transcript: Transcript) -> bool:
    """Other candidates of an n-best list could be neither cut nor joined."""
    return bool(transcript.times) and not (transcript.nbest and transcript.nbest.texts[1:])


def _pause(first: Transcript, second: Transcript) -> float | None:
    """None if the second does not soon follow the first, in one voice."""
    if not (first.times and second.times and _is_cue(first) and _is_cue(second)):
        return None
    pause = second.times[0] - first.times[1]
    follows = first.times[0] <= second.times[0] and pause <= _LONGEST_PAUSE
    is_one_voice = (first.recording, first.speaker) == (second.recording, second.speaker)
    return pause if follows and is_one_voice else None


def _stays(line: _Line, later: _Line, cues: Sequence[Transcript]) -> bool:
    """Whether a line is still on screen as `later`, perhaps grown, and not said again."""
    cue = line.showings[0].cue
    pause = _pause(cues[cue], cues[cue + 1])
    if pause is None or not later.text.startswith(line.text):
        return False
    if line.text != later.text:
        return not later.is_word
    return cues[cue].text != cues[cue + 1].text or (pause < 0 and not line.is_word)


def _lines(cues: Sequence[Transcript]) -> list[_Line]:
    lines: list[_Line] = []
    later: list[_Line] = []
    for index in reversed(range(len(cues))):
        shown = _own_lines(index, cues[index])
        for place, line in enumerate(shown):
            # A line stays in its place, or rolls up by one.
            near = later[max(place - 1, 0) : place + 1]
            if same := next((each for each in near if _stays(line, each, cues)), None):
                same.showings += line.showings
                shown[place] = same
                continue
            lines.append(line)
            for each in near:
                if each.text == line.text and not line.is_word:
                    each.is_said_again = line.is_said_again = True
        later = shown
    return sorted(lines, key=lambda line: (line.showings[-1].cue, *line.showings[-1].offsets[:1]))


def _runs_on(first: _Line, second: _Line, length: int, cues: Sequence[Transcript]) -> bool:
    """Whether `second` continues a sentence that has `length` tokens and ends in `first`."""
    if not first.size or _SENTENCE_END.search(first.text[-200:]):
        return False
    # Read alone, the copies of a line get one answer.
    if first.is_said_again or second.is_said_again:
        return False
    ends, begins = first.showings[0].cue, second.showings[-1].cue
    # Cues that show together are separate lines, such as a translation.
    if ends < begins and ((pause := _pause(cues[ends], cues[begins])) is None or pause < -0.1):
        return False
    if first.is_word and second.is_word:
        # A word tells nothing of the language, and a cut between two could split a longer one.
        return True
    # A sentence is corrected in one language and one script.
    languages = {(is_other_language(x.text), not HAN_RUN.search(x.text)) for x in (first, second)}
    alike = len(languages) == 1 and leaning(first.text) * leaning(second.text) >= 0
    in_one_cue = first.showings[-1].cue == begins
    return alike and (in_one_cue or length + second.size <= _LONGEST)


def belong_together(first: Transcript, second: Transcript) -> bool:
    """Whether two cues share a line, or are words of one sentence."""
    cues = first, second
    if _pause(first, second) is None:
        return False
    lines = _lines(cues)
    words = len(lines) == 2 and all(line.is_word for line in lines)
    return any(line.showings[1:] for line in lines) or (
        words and _runs_on(lines[0], lines[1], 0, cues)
    )


@dataclass
class Sentence:
    """What the corrector reads at once. Its edits and suggestions come back by index in `cues`."""

    cues: Sequence[Transcript]
    lines: list[_Line]

    @cached_property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(line.text) + 1 for line in self.lines[:-1])]

    @property
    def first_cue(self) -> Transcript:
        return self.cues[self.lines[0].showings[0].cue]

    def given(self) -> str | NBest:
        if not _is_cue(self.first_cue):
            return self.first_cue.nbest or self.text
        confidences: list[float | None] = []
        for cue, offsets in (line.showings[0] for line in self.lines):
            known = (nbest := self.cues[cue].nbest) and nbest.confidences
            confidences += [*(known[i] if known else None for i in offsets), None]
        return NBest([self.text], confidences=confidences[:-1]) if any(confidences) else self.text

    def _parts(self, start: int, end: int, after: str) -> Iterator[tuple[int, int, int, str]]:
        """A change's share in each showing: the cue, the span there, and the new text.

        Across lines, text of the same length is dealt out, and any other goes to the first.
        """
        first, last = (bisect_right(self._starts, place) - 1 for place in (start, end))
        after = after.replace("\n", "") if last > first else after
        is_even = len(after) == end - start - (last - first)
        for number in range(first, last + 1):
            line, origin = self.lines[number], self._starts[number]
            left, right = max(start - origin, 0), min(end - origin, len(line.text))
            size = right - left if is_even else len(after)
            share, after = after[:size], after[size:]
            for showing in line.showings:
                if right <= (length := len(showing.offsets)):
                    yield showing.cue, *showing.span(left, right), share
                elif left < length:
                    yield showing.cue, *showing.span(left, length), share[: length - left]

    def edits(self, edit: Edit) -> Iterator[tuple[int, Edit]]:
        for cue, start, end, after in self._parts(edit.start, edit.end, edit.after):
            before = self.cues[cue].text[start:end]
            if after not in (before, before.replace(HIDDEN, "")):
                yield cue, Edit(start, end, before, after, edit.confidence)

    def suggestions(self, whole: Suggestion) -> Iterator[tuple[int, Suggestion]]:
        """Where it reaches across cues, each is offered its share of the alternatives."""
        places = self._parts(whole.start, whole.end, whole.before)
        offers: dict[tuple[int, int, int], list[Alternative]] = {p[:3]: [] for p in places}
        for alternative in whole.alternatives:
            for cue, start, end, text in self._parts(whole.start, whole.end, alternative.text):
                if text != self.cues[cue].text[start:end].replace(HIDDEN, ""):
                    offers[cue, start, end].append(replace(alternative, text=text))
        for (cue, start, end), offered in offers.items():
            if offered or not whole.alternatives:
                before = self.cues[cue].text[start:end]
                yield cue, replace(whole, start=start, end=end, before=before, alternatives=offered)


def sentences(cues: Sequence[Transcript]) -> list[Sentence]:
    """A transcript without times is a sentence as it stands."""
    found: list[Sentence] = []
    length = 0
    for line in _lines(cues):
        if not (found and _runs_on(found[-1].lines[-1], line, length, cues)):
            found.append(Sentence(cues, []))
            length = 0
        found[-1].lines.append(line)
        length += line.size
    return found
