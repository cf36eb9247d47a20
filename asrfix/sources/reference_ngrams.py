"""Mandarin reference material: the spellings that it proposes, and its n-grams as evidence."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from asrfix.formats.term_lists import Term
from asrfix.lang.zh.keywords import keywords
from asrfix.lang.zh.lexicon import Lexicon
from asrfix.lang.zh.pinyin import PinyinInventory, blurred
from asrfix.lang.zh.term_index import HanIndex
from asrfix.sources.base import Candidate, Detected, Features, Segment, Source
from asrfix.sources.han_terms import sound_alikes
from asrfix.text.ngrams import LONGEST_NGRAM, NgramIndex
from asrfix.text.script import to_simplified
from asrfix.text.spans import Span
from asrfix.text.view import tokenise

# One occurrence in a short note says no more than one in a text of this many tokens.
_SHORTEST_MATERIAL = 10_000
# The log-probability below which a word tells what a text is about.
_TOPICAL = -9.5
# A line is taken to have this many more such words, which the material lacks.
_PRIOR_WORDS = 2
# Longer n-grams are all rare by the lexicon, however usual the phrase.
_LONGEST_WORD = 4
# The lexicon only guesses at anything rarer than a three-character name.
_MOST_GAIN = 25.0
# The tokens before an error that are looked up, and the occurrences that are consulted.
_OPENING, _OCCURRENCES = 3, 8


class _Support(NamedTuple):
    """What the material says for one reading of a span, by the n-grams that take all of it in.

    Attributes:
        length: One more than the neighbours that the longest has.
        gain: The log of how much likelier the material makes the best that is as short as a word.
        term_gain: The same for the best that is one of the material's terms.
    """

    length: float = 0
    gain: float = 0
    term_gain: float = 0


@dataclass(frozen=True)
class ReferenceSource(Source):
    """`read` gives one that knows how related each of a batch's segments is."""

    ngrams: NgramIndex
    terms: frozenset[str]
    index: HanIndex
    lexicon: Lexicon
    sounds: PinyinInventory
    relatedness: dict[Segment, float] = field(default_factory=dict)

    @classmethod
    def of(cls, text: str, lexicon: Lexicon, sounds: PinyinInventory) -> "ReferenceSource":
        terms = sorted(set(map(to_simplified, keywords(text, lexicon))))
        index = HanIndex([Term(term, tuple(term)) for term in terms], sounds)
        tokens = [token for line in text.splitlines() for token in tokenise(line)]
        return cls(NgramIndex(tokens), frozenset(terms), index, lexicon, sounds)

    def read(self, segments: Sequence[Segment]) -> "ReferenceSource":
        return replace(self, relatedness={each: self._relatedness(each) for each in segments})

    def _relatedness(self, segment: Segment) -> float:
        """The share of the segment's topical words that the material has, beyond chance."""
        text = self.ngrams.encoded(segment.tokens)
        chances = {
            text[start:end]: -math.expm1(-len(self.ngrams) * math.exp(log_probability))
            for start, end, log_probability in self.lexicon.divide(text)[1]
            if end - start > 1 and log_probability < _TOPICAL
        }
        found, expected = sum(bool(self.ngrams.count(w)) for w in chances), sum(chances.values())
        return max(found - expected, 0) / (len(chances) - expected + _PRIOR_WORDS)

    def propose(self, segment: Segment, detected: Detected) -> Iterator[Candidate]:
        line = segment.line
        if self.terms:
            for match, _, _ in sound_alikes(self.index, self.lexicon, segment):
                yield Candidate.minimal(
                    line, Span(match.start, match.end), match.term.key, "document"
                )
        for position in detected:
            opening = self.ngrams.encoded(line[max(position - _OPENING, 0) : position])
            if len(opening) == _OPENING:
                for new in self.ngrams.continuations(opening, 1, _OCCURRENCES):
                    if new in self.sounds.index and new != line[position]:
                        yield Candidate(position, position + 1, (new,), "document")

    def features(self, segment: Segment, candidate: Candidate) -> Features:
        line, start, end, encoded = (
            segment.line,
            candidate.start,
            candidate.end,
            self.ngrams.encoded,
        )
        left, right = line[max(start - LONGEST_NGRAM, 0) : start], line[end : end + LONGEST_NGRAM]
        old, new = (
            self._support(encoded(left), encoded(tokens), encoded(right))
            for tokens in (line[start:end], candidate.tokens)
        )
        found = {
            f"reference.{side}_{name}": value
            for side, support in (("old", old), ("new", new))
            for name, value in support._asdict().items()
            if value
        }
        if new.length > old.length:
            gain = max(new.gain - old.gain, 0)
            found["reference.proposed"] = candidate.origin == "document"
            found["reference.related_gain"] = gain * self.relatedness[segment]
            found["reference.alike_gain"] = gain * self._sounds_alike(line, candidate)
        return found

    def _sounds_alike(self, line: Sequence[str], candidate: Candidate) -> bool:
        said = self.sounds.toneless_of
        return all(
            blurred(said(old)) == blurred(said(new)) for _, old, new in candidate.edits(line)
        )

    def _support(self, left: str, middle: str, right: str) -> _Support:
        counts = {g: n for g, n in self.ngrams.around(left, middle, right) if len(g) > 1}
        if not counts:
            return _Support()
        size = len(self.ngrams) + _SHORTEST_MATERIAL
        gains = {
            ngram: math.log1p(count / size / math.exp(self.lexicon.score(ngram)))
            for ngram, count in counts.items()
            if len(ngram) <= _LONGEST_WORD or ngram in self.terms
        }
        return _Support(
            max(map(len, counts)) - len(middle) + 1,
            min(max(gains.values(), default=0), _MOST_GAIN),
            min(max((gains[ngram] for ngram in gains.keys() & self.terms), default=0), _MOST_GAIN),
        )
