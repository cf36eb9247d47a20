"""Where another transcript says something else than the lines to correct."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby, pairwise
from statistics import median_low
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from asrfix.errors import AsrfixError
from asrfix.formats.other_transcripts import OtherTranscript
from asrfix.scoring.numbers import split_run
from asrfix.scoring.readings import NUMBER, readings
from asrfix.sources.spoken import Word, likeness, sound_of, words_of
from asrfix.text.alignment import Change, Tokens
from asrfix.text.long_alignment import ANCHOR_SIZES, Match, anchors, gaps, matches
from asrfix.text.script import HAN_RUN
from asrfix.text.view import View, tokenise

# More words than this, on either side, are a passage that was added, skipped or reworded.
LONGEST = 6
# Of the shorter transcript. Poor recognisers share over 0.5, and unrelated speech under 0.1.
_LEAST_SHARED = 0.2
# The words at a line's start by which its id or time is checked.
_OPENING = 64
ALIKE = 0.6
DIGIT = re.compile("[0-9]")


@dataclass(frozen=True)
class Speech:
    """A transcript's words, end to end."""

    views: Sequence[View]
    words: Sequence[Word]

    @classmethod
    def of(cls, views: Sequence[View]) -> "Speech":
        return cls(views, [word for n, view in enumerate(views) for word in words_of(view, n)])

    @cached_property
    def texts(self) -> list[str]:
        return [word.text for word in self.words]

    @cached_property
    def sounds(self) -> list[str]:
        return list(map(sound_of, self.texts))

    @cached_property
    def lines(self) -> dict[int, range]:
        """The words of each line that has any."""
        groups = groupby(range(len(self.words)), lambda i: self.words[i].line)
        return {line: range((own := list(group))[0], own[-1] + 1) for line, group in groups}

    def spelling(self, word: Word) -> Tokens:
        """Its tokens, less a capital that only opens a sentence."""
        view = self.views[word.line]
        tokens = view.tokens[word.start : word.end]
        opens = not word.start or view.tokens[word.start - 1] in ".?!"
        if view.text.isupper() or (opens and tokens[0] == tokens[0].capitalize()):
            return [re.sub(r"^i\b", "I", token.lower()) for token in tokens]
        return tokens

    def breaks_before(self, i: int) -> bool:
        """Whether a line's end or punctuation comes between word `i` and the one before."""
        if not 0 < i < len(self.words):
            return True
        last, word = self.words[i - 1], self.words[i]
        return (last.line, last.end) != (word.line, word.start)


def _hints(first: Speech, other: Speech, counterparts: Sequence[int | None]) -> Iterator[Match]:
    for line, counterpart in enumerate(counterparts):
        if counterpart in first.lines and line in other.lines:
            here, there = first.lines[counterpart][:_OPENING], other.lines[line][:_OPENING]
            old, new = first.sounds[here.start : here.stop], other.sounds[there.start : there.stop]
            if Levenshtein.normalized_similarity(old, new) >= ALIKE:
                for block in Levenshtein.editops(old, new).as_matching_blocks():
                    yield from ((here[block.a + k], there[block.b + k]) for k in range(block.size))


def _in_order(first: Speech, other: Speech, counterparts: Sequence[int | None]) -> Speech:
    """Put the other's lines where they belong. One with no sign of that follows the one before."""
    places: dict[int, list[int]] = {}
    for found in (
        anchors(first.sounds, other.sounds, ANCHOR_SIZES[0] + 1, unique=True),
        _hints(first, other, counterparts),
    ):
        by_line = defaultdict(list)
        for i, j in found:
            # An anchor that runs into the next line says little about either.
            if j + ANCHOR_SIZES[0] in (own := other.lines[other.words[j].line]) or j == own.start:
                by_line[other.words[j].line].append(i)
        places |= by_line
    place, order = 0, {}
    for line in other.lines:
        place = order[line] = median_low(places.get(line, [place]))
    return Speech(other.views, sorted(other.words, key=lambda word: order[word.line]))


def _parts(first: Speech, other: Speech, run: Change) -> Iterator[Change]:
    """Take words that sound alike off the ends of a run, where they fit better alone."""
    start, end, new_start, new_end = run

    def alike(i: int, j: int) -> bool:
        pair = likeness([first.texts[i]], [other.texts[j]])
        if max(sizes := (end - start, new_end - new_start)) > LONGEST:
            return pair >= ALIKE
        whole = likeness(first.texts[start:end], other.texts[new_start:new_end])
        return sizes[0] != sizes[1] and pair >= max(whole, ALIKE)

    while start < end and new_start < new_end and alike(start, new_start):
        start, new_start = start + 1, new_start + 1
    while start < end and new_start < new_end and alike(end - 1, new_end - 1):
        end, new_end = end - 1, new_end - 1
    corners = (run.start, run.new_start), (start, new_start), (end, new_end), (run.end, run.new_end)
    for (i, j), (last, new_last) in pairwise(corners):
        cuts = [0]
        if last - i == new_last - j:
            cuts += [k for k in range(1, last - i) if first.breaks_before(i + k)]
        bounds = [*((i + k, j + k) for k in cuts), (last, new_last)]
        yield from (Change(a, b, c, d) for (a, c), (b, d) in pairwise(bounds) if (a, c) != (b, d))


def _is_passage(first: Speech, other: Speech, change: Change) -> bool:
    """Whether a change is too long for a mishearing, or adds or drops whole clauses."""
    start, end, new_start, new_end = change
    breaks = (
        *map(first.breaks_before, (start, end)),
        *map(other.breaks_before, (new_start, new_end)),
    )
    is_clause = all(breaks) if start == end else new_start == new_end and all(breaks[:2])
    return is_clause or max(change.sizes) > LONGEST


class Neighbourhood(NamedTuple):
    """How alike the transcripts sound on each side of a place, from 0 to 1."""

    before: float
    after: float


class Disagreements:
    """The alignment of one other transcript with the first. Positions count words.

    Attributes:
        changes: What would turn the first into the other, in order, but for passages.
        replaced: The words of passages that it puts another way.

    Raises:
        AsrfixError: It is not a transcript of the same speech.
    """

    def __init__(self, first: Speech, given: OtherTranscript) -> None:
        other = Speech.of(list(map(View.of, given.lines)))
        self.first = first
        self.other = other = _in_order(first, other, given.counterparts)
        paired = matches(first.sounds, other.sounds, _hints(first, other, given.counterparts))
        same = [(i, j) for i, j in paired if first.texts[i] == other.texts[j]]
        self.changes: list[Change] = []
        self._skipped = bytearray(len(first.words))
        self.replaced = 0
        unshared = [0.0] * (len(first.words) + 1)
        for gap in gaps(same, len(first.words), len(other.words)):
            numbers, runs = split_run(first.texts, other.texts, gap)
            paired += [pair for n in numbers for pair in _diagonal(n)]
            for part in (part for run in runs for part in _parts(first, other, run)):
                old, new = first.texts[slice(*part[:2])], other.texts[slice(*part[2:])]
                size, unlike = max(len(old), 1), 1.0
                if _is_passage(first, other, part):
                    self._skipped[part.start : part.end] = b"\1" * len(old)
                    self.replaced += min(part.sizes)
                else:
                    unlike -= likeness(old, new)
                    if old != new:
                        self._add(part)
                unshared[part.start : part.start + size] = [unlike] * size
        self._unshared = list(accumulate(unshared, initial=0))
        if given.must_match and first.words:
            _check(set(paired), min(len(first.words), len(other.words)), given.name)

    def _add(self, change: Change) -> None:
        """Words that only trade places are one change, since half of it would lose some."""
        both = self.changes[-1].through(change) if self.changes else change
        if both != change and max(both.sizes) <= LONGEST:
            old, new = self.first.texts[slice(*both[:2])], self.other.texts[slice(*both[2:])]
            if old != new and sorted(old) == sorted(new):
                self.changes[-1] = both
                return
        self.changes.append(change)

    def spelt(self, change: Change) -> list[Tokens]:
        """The tokens of each of the other's words, with only a name's capitals."""
        words = self.other.words[change.new_start : change.new_end]
        return [self._read_out(word, change) or self.other.spelling(word) for word in words]

    def said(self, change: Change) -> list[str]:
        """The other's words, as they are compared."""
        words = self.other.words[change.new_start : change.new_end]
        return [text for word in words for text in self._read_out(word, change) or [word.text]]

    def _read_out(self, word: Word, change: Change) -> Tokens:
        """A number's closest reading, where the first has no digits. Otherwise nothing."""
        old = self.first.texts[change.start : change.end]
        if not NUMBER.fullmatch(word.text) or DIGIT.search("".join(old)):
            return []
        near = "".join(self.first.texts[max(change.start - LONGEST, 0) : change.end + LONGEST])
        ways = [way for way in readings(word.text) if not DIGIT.search(way)]
        ways = [way for way in ways if way.isascii() != bool(HAN_RUN.search(near))]
        return max(map(tokenise, ways), key=lambda way: likeness(old, way), default=[])

    def covers(self, start: int, end: int) -> bool:
        """Whether the other has anything to say about these words, or this gap."""
        return not any(self._skipped[max(start - (start == end), 0) : max(end, start + 1)])

    def touching(self, start: int, end: int) -> list[Change]:
        first = bisect_left(self.changes, start, key=lambda change: change.end)
        return self.changes[first : bisect_right(self.changes, end, key=lambda c: c.start)]

    def widened(self, start: int, end: int) -> tuple[int, int]:
        """The least span around these words that no change reaches across."""
        found = [change for change in self.touching(start, end) if change.start < end]
        found = [change for change in found if change.end > start]
        return (min(start, found[0].start), max(end, found[-1].end)) if found else (start, end)

    def version(self, start: int, end: int) -> list[str]:
        """What the other says for the words of a `widened` span."""
        said: list[str] = []
        inside = [c for c in self.touching(start, end) if start <= c.start and c.end <= end]
        for change in inside:
            said += self.first.texts[start : change.start]
            said += self.said(change)
            start = change.end
        return said + self.first.texts[start:end]

    def neighbourhood(self, start: int, end: int, reach: int) -> Neighbourhood:
        end += start == end
        sides = (max(start - reach, 0), start), (end, min(end + reach, len(self._unshared) - 1))
        return Neighbourhood(
            *(1 - (self._unshared[b] - self._unshared[a]) / reach for a, b in sides)
        )


def _diagonal(change: Change) -> Iterator[Match]:
    return zip(range(*change[:2]), range(*change[2:]), strict=False)


def _check(paired: set[Match], size: int, name: str) -> None:
    """Single words match by chance, so only those count that match with a neighbour."""
    if not size:
        raise AsrfixError(f"{name}: holds no speech; give another transcript of this recording")
    shared = sum(size < 4 or (i + 1, j + 1) in paired for i, j in paired) / size
    if shared < _LEAST_SHARED:
        raise AsrfixError(
            f"{name}: only {shared:.0%} of it matches the text to correct; "
            "give another transcript of the same speech, or pass related text as a reference"
        )
