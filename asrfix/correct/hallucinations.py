"""Find text that a recogniser made up: loops, repeated lines, credits and appeals to subscribe."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from operator import eq

from asrfix.formats.splice import Alternative, Correction, Edit, Suggestion, splice
from asrfix.lang.en.stock_phrases import STOCK_PHRASES as ENGLISH
from asrfix.lang.zh.stock_phrases import STOCK_PHRASES as MANDARIN
from asrfix.text.script import HAN, to_simplified
from asrfix.text.view import View

Range = tuple[int, int]
# Whisper's inventions come in either language, whichever was spoken.
_LANGUAGES = (MANDARIN, ENGLISH)
# A speaker may say a thing three times.
_FEWEST_COPIES = 4
_FEWEST_SPARE_TOKENS = 10
_LONGEST_UNIT_TOKENS = 60
_LONGEST_UNIT_LINES = 3
_LONGEST_STOCK_PHRASE = 120
# A rule gives no probability. This is high enough for a review to show the find early.
_CONFIDENCE = 0.9
_SENTENCE_END = re.compile(r"(?:[。！？!?]|\.(?=\s))(?![。！？!?.])\s*")
# Cues that are read together have a line each.
_CUE = re.compile(".+")
_PAUSE = re.compile(f"[:：]|(?<=[{HAN}])[^\\S\n]+(?=[{HAN}])")
_NOT_SAID = re.compile(r"[^\w:]")


def find_hallucinations(texts: Sequence[str], context: bool) -> list[list[Edit]]:
    """For each line, the deletions that would remove its hallucinations, in order.

    A loop keeps its first copy. With `context` the lines are one document, so that a run of equal
    lines is a loop too.
    """
    lines = [_words(text) for text in texts]
    found = [[*_stock_phrases(t), *_loops(t, *line)] for t, line in zip(texts, lines, strict=True)]
    if context:
        for number in _repeated_lines(["".join(words) for words, _ in lines]):
            found[number].append((0, len(texts[number])))
    return [
        [Edit(start, end, text[start:end], "", _CONFIDENCE) for start, end in _merged(ranges)]
        for text, ranges in zip(texts, found, strict=True)
    ]


def with_hallucinations(
    text: str, found: Correction, removals: list[Edit], drop: bool
) -> Correction:
    """Add the removals to a line's correction: as edits if `drop`, and else as suggestions."""
    if not removals:
        return found

    def is_clear(place: Edit | Suggestion) -> bool:
        return not any(place.start < r.end and r.start < place.end for r in removals)

    suggestions = list(filter(is_clear, found.suggestions))
    if drop:
        edits = sorted(
            [*filter(is_clear, found.edits), *removals], key=lambda edit: (edit.start, edit.end)
        )
        return Correction(splice(text, edits), edits, suggestions)
    suggestions += [
        Suggestion(
            r.start, r.end, r.before, "hallucination", r.confidence, [Alternative("", r.confidence)]
        )
        for r in removals
    ]
    return replace(found, suggestions=sorted(suggestions, key=lambda s: s.start))


def _words(text: str) -> tuple[list[str], list[Range]]:
    """Tokens without punctuation or case, which vary from copy to copy, and where they lie."""
    view = View.of(text)
    kept = [i for i, token in enumerate(view.tokens) if token[0].isalnum()]
    words = ["".join(filter(str.isalnum, view.tokens[i].lower())) for i in kept]
    return words, [view.spans[i] for i in kept]


def _runs(items: Sequence[Hashable], longest: int) -> Iterator[tuple[int, int, int]]:
    """The start, period and end of each stretch that is one unit over and over."""
    for period in range(1, min(longest, len(items) // _FEWEST_COPIES) + 1):
        repeats = bytes(map(eq, items, items[period:]))
        for match in re.finditer(b"\x01+", repeats):
            start, end = match.start(), match.end() + period
            is_long = end - start >= _FEWEST_COPIES * period
            if is_long and _is_primitive(items[start : start + period]):
                yield start, period, end


def _is_primitive(unit: Sequence[Hashable]) -> bool:
    """Whether the unit is not itself a shorter one repeated."""
    return all([*unit[i:], *unit[:i]] != list(unit) for i in range(1, len(unit)))


def _is_loop(unit: str, spare: int, fewest: int) -> bool:
    if any(language.endless.fullmatch(unit) for language in _LANGUAGES):
        return False
    emphatic = any(language.emphatic.fullmatch(unit) for language in _LANGUAGES)
    return spare >= fewest * (3 if emphatic else 1)


def _loops(text: str, words: list[str], places: list[Range]) -> Iterator[Range]:
    if len(words) - len(set(words)) < _FEWEST_SPARE_TOKENS:
        return
    for start, period, end in _runs(words, _LONGEST_UNIT_TOKENS):
        # A part of a copy belongs to what follows, unless the recogniser was cut off in it.
        if places[end - 1][1] < len(text):
            end -= (end - start) % period
        kept = start + period
        if _is_loop("".join(words[start:kept]), end - kept, _FEWEST_SPARE_TOKENS):
            yield places[kept - 1][1], places[end - 1][1]


def _repeated_lines(lines: list[str]) -> Iterator[int]:
    numbers = [number for number, line in enumerate(lines) if line]
    spoken = [lines[number] for number in numbers]
    for start, period, end in _runs(spoken, _LONGEST_UNIT_LINES):
        kept = start + period
        if _is_loop("".join(spoken[start:kept]), end - kept, _FEWEST_COPIES - 1):
            yield from numbers[kept:end]


def _stock_phrases(text: str) -> Iterator[Range]:
    """Only a whole sentence or cue counts, so a mere mention of subtitles or subscribing stays."""
    for first, last in {(0, len(text)), *(cue.span() for cue in _CUE.finditer(text))}:
        ends = (match.end() for match in _SENTENCE_END.finditer(text, first, last))
        for start, end in pairwise([first, *ends, last]):
            if 0 < end - start <= _LONGEST_STOCK_PHRASE and _is_stock_phrase(text[start:end]):
                # The last sentence takes the space before it, as the others take the one after.
                yield (first + len(text[first:start].rstrip()) if end == last else start), end


def _is_stock_phrase(sentence: str) -> bool:
    bare = _NOT_SAID.sub("", _PAUSE.sub(":", to_simplified(sentence).lower()))
    is_question = sentence.rstrip()[-1:] in ("?", "？")
    return not is_question and any(language.invented.fullmatch(bare) for language in _LANGUAGES)


def _merged(ranges: list[Range]) -> list[Range]:
    merged: list[Range] = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(merged[-1][1], end)
        else:
            merged.append((start, end))
    return merged
