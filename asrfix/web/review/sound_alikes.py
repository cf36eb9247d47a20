"""Learn a term from what the user typed, and find what sounds like it, without the model."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import rjieba
from rapidfuzz.distance import Indel

from asrfix.formats.term_lists import LONGEST_TERM
from asrfix.lang.en.dictionary import is_known, sound_code
from asrfix.lang.zh.dictionary import listed_readings
from asrfix.lang.zh.pinyin import blurred
from asrfix.text.script import HAN_RUN, to_simplified
from asrfix.text.view import View, is_word

# A recogniser splits an unknown word into a few known ones.
_MOST_WORDS = 4


class Place(NamedTuple):
    cue: int
    start: int
    end: int


@cache
def _syllables(character: str) -> frozenset[str]:
    return frozenset(reading[:-1] for reading in listed_readings(character))


@cache
def _blurred(character: str) -> frozenset[str]:
    return frozenset(map(blurred, listed_readings(character)))


def _sounds_like(heard: Sequence[str], term: str) -> bool:
    """Two syllables must be the same but for tone. Any others may differ as accents do."""
    pairs = list(zip(heard, term, strict=False))
    near = sum(bool(_blurred(a) & _blurred(b)) for a, b in pairs)
    return near == len(term) and sum(bool(_syllables(a) & _syllables(b)) for a, b in pairs) > 1


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def likeness(written: str, term: str) -> float:
    return Indel.normalized_similarity(_letters(written), _letters(term))


class SoundIndex:
    """Where each syllable, and the sound of each short run of Latin words, stands in a document."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._views = [View.of(text) for text in texts]
        self._by_syllable: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
        self._by_code: defaultdict[str, list[Place]] = defaultdict(list)
        for cue, view in enumerate(self._views):
            for i, token in enumerate(view.tokens):
                for syllable in _blurred(token):
                    self._by_syllable[syllable].append((cue, i))
                for last in range(i, min(i + _MOST_WORDS, len(view.tokens))):
                    if not is_word(view.tokens[last]):
                        break
                    code = sound_code(_letters("".join(view.tokens[i : last + 1])))
                    self._by_code[code].append(Place(cue, view.spans[i][0], view.spans[last][1]))

    def find(self, term: str) -> list[Place]:
        """Places that sound like a term or spell it, the closest in spelling first."""
        if not HAN_RUN.fullmatch(term):
            # Metaphone drops vowels and digits, so most of the spelling must agree too.
            coded = self._by_code.get(sound_code(_letters(term)), [])
            scored = [(likeness(self._text(place), term), place) for place in coded]
            return [place for score, place in sorted(scored, reverse=True) if score > 0.5]
        places = []
        for cue, i in sorted(
            {hit for s in _blurred(term[0]) for hit in self._by_syllable.get(s, ())}
        ):
            view = self._views[cue]
            if _sounds_like(view.tokens[i : i + len(term)], term):
                places.append(Place(cue, view.spans[i][0], view.spans[i + len(term) - 1][1]))
        return places

    def _text(self, place: Place) -> str:
        return self._views[place.cue].text[place.start : place.end]

    def term_at(self, line: str, start: int, end: int, phrases: Sequence[str]) -> str | None:
        """The word around a change. `phrases` are what an input method entered, each at one go."""
        if not 0 < end - start <= LONGEST_TERM:
            return None
        if not HAN_RUN.fullmatch(line[start:end]):
            return _latin_term(line, start, end)
        for phrase in filter(HAN_RUN.fullmatch, reversed(phrases)):
            around = line[max(end - len(phrase), 0) : start + len(phrase)]
            if 1 < len(phrase) <= _MOST_WORDS and len(phrase) >= end - start and phrase in around:
                return phrase
        # A segmenter often joins a name to its neighbour, so the part that recurs most is taken.
        return max(
            _parts_of_word(line, start, end),
            key=lambda part: ((len(self.find(part)) - 1) * len(part), len(part)),
            default=None,
        )


def _latin_term(line: str, start: int, end: int) -> str | None:
    view = View.of(line)
    touched = [i for i, (a, b) in enumerate(view.spans) if a < end and start < b]
    words = [view.spans[i] for i in touched if is_word(view.tokens[i])]
    term = line[words[0][0] : words[-1][1]] if 0 < len(words) <= _MOST_WORDS else ""
    # Mending one "there" says nothing about the others.
    if term.islower() and all(map(is_known, term.split())):
        return None
    return term if sum(map(str.isalpha, term)) > 1 and not HAN_RUN.search(term) else None


def _parts_of_word(line: str, start: int, end: int) -> Iterator[str]:
    words = [(a, b) for _, a, b in rjieba.tokenize(to_simplified(line)) if a < end and start < b]
    for first in range(words[0][0], start + 1):
        for last in range(end, words[-1][1] + 1):
            if last - first > 1 and HAN_RUN.fullmatch(line[first:last]):
                yield line[first:last]
