"""Whole words proposed by sound, and how well a Mandarin candidate divides into words."""

import math
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import product

from asrfix.lang.zh.lexicon import LONGEST_WORD, Lexicon, Word
from asrfix.lang.zh.numbers import SPOKEN_DIGITS, digits_in_words
from asrfix.lang.zh.pinyin import Sounds
from asrfix.lang.zh.word_index import WordIndex
from asrfix.sources.base import Candidate, Detected, Features, Segment, Source
from asrfix.text.alignment import Tokens
from asrfix.text.script import HAN
from asrfix.text.spans import Span

# The search is costly, and a whole word is seldom wrong where the model sees no likely error.
_LEAST_ERROR, _WORDS = 0.2, 2
# Log-probabilities are measured from a typical word's, so that "no word" can be zero.
_TYPICAL_WORD = -12.0
# About that of a common surname with two characters that one name in 2,000 has.
_RAREST_NAME = -24.0
_STUTTER = re.compile(f"([{HAN}])\\1+")


def _text(tokens: Tokens) -> str:
    """A character for each token, so that positions agree."""
    return "".join([token[0] for token in tokens])


def surroundings(line: Tokens, span: Span) -> tuple[str, str]:
    """The text on each side that a word could share with the span."""
    reach = LONGEST_WORD - 1
    return _text(line[max(span.start - reach, 0) : span.start]), _text(
        line[span.end : span.end + reach]
    )


def surprisal(lexicon: Lexicon, line: Tokens, span: Span) -> float:
    """How improbable the span is as words, given its neighbours."""
    (left, right), score = surroundings(line, span), lexicon.score
    return score(left) + score(right) - score(left + _text(line[span.start : span.end]) + right)


class LexiconSource(Source):
    def __init__(self, lexicon: Lexicon, sounds: Sounds) -> None:
        self._lexicon, self._sounds = lexicon, sounds

    @cached_property
    def _index(self) -> WordIndex:
        return WordIndex(self._lexicon, self._sounds)

    def propose(self, segment: Segment, detected: Detected) -> Iterator[Candidate]:
        line, shift, text = segment.line, segment.window.start, _text(segment.tokens)
        spans = {
            Span(start, start + size)
            for (position, error), size in product(detected.items(), range(2, LONGEST_WORD + 1))
            if error >= _LEAST_ERROR
            for start in range(max(position - size + 1, 0), min(position, len(line) - size) + 1)
        }
        for span in sorted(spans, key=lambda span: (span.start, span.end)):
            written = _text(line[span.start : span.end])
            for word, score in self._index.near(written, _WORDS):
                if word != written and score > -surprisal(self._lexicon, line, span):
                    yield Candidate.minimal(line, span, word, "lexicon")
        for run in _STUTTER.finditer(text):
            if not detected.keys().isdisjoint(range(shift + run.start(), shift + run.end())):
                yield Candidate(shift + run.start() + 1, shift + run.end(), (), "lexicon")
        for start, word in digits_in_words(segment.tokens, self._lexicon):
            span = Span(shift + start, shift + start + len(word))
            yield Candidate.minimal(line, span, word, "lexicon")

    def features(self, segment: Segment, candidate: Candidate) -> Features:
        line, lexicon, frequency = segment.line, self._lexicon, self._sounds.log_frequencies
        left, right = surroundings(line, candidate)
        old, new = _text(line[candidate.start : candidate.end]), _text(candidate.tokens)
        (old_score, old_words), (new_score, new_words) = (
            lexicon.divide(left + text + right) for text in (old, new)
        )
        # Apart from its characters' own frequencies, which are features themselves.
        alone = sum(frequency.get(c, 0) for c in new) - sum(frequency.get(c, 0) for c in old)
        is_han = all(character in frequency for character in old + new)
        kind = "completion" if len(new) > len(old) else "cohesion" if new else "deletion_cohesion"
        found = {f"lexicon.{kind}": (new_score - old_score - alone) * is_han}
        broken = _word_at(old_words, Span(len(left), len(left + old)))
        # What is left of a repetition is the character in front.
        stays = not new and set(old) == set(left[-1:])
        made = _word_at(new_words, Span(len(left) - stays, len(left + new)))
        for name, word in (("old", broken), ("new", made)):
            if word:
                found[f"lexicon.{name}_word"] = 1
                found[f"lexicon.{name}_long_word"] = word.end - word.start > 2
                found[f"lexicon.{name}_word_frequency"] = word.log_probability - _TYPICAL_WORD
        if broken and made:
            found["lexicon.word_for_word"] = 1
            found["lexicon.word_for_word_gain"] = made.log_probability - broken.log_probability
        if stays:
            found["lexicon.stutter_in_word"] = bool(made)
            found["lexicon.reduplication"] = bool(broken and broken.start < len(left))
        elif len(new) > len(old):
            found["lexicon.completes_word"] = bool(made and not broken)
        if any(character in SPOKEN_DIGITS for character in old):
            found["lexicon.digit"] = candidate.origin == "lexicon"
        elif len(old) == len(new):
            found["lexicon.name"] = self._name_probability(left, old, right)
            found["lexicon.famous_name"] = bool(made) and self._is_namesake(
                left + old + right, left + new + right, made
            )
        return found

    def _is_namesake(self, old: str, new: str, made: Word | None) -> bool:
        """Whether the new word is a person's name, and the written text is as good a name."""
        if not made or made.end - made.start != 3:
            return False
        written, known = (
            self._lexicon.name_score(text[made.start : made.end]) for text in (old, new)
        )
        return min(written, known) > _RAREST_NAME

    def _name_probability(self, left: str, old: str, right: str) -> float:
        """That the written characters are part of a person's name that the lexicon lacks."""
        text, lexicon, best = left + old + right, self._lexicon, -math.inf
        for start, size in product(range(max(len(left) - 2, 0), len(left) + 1), (2, 3)):
            end = start + size
            if len(left + old) <= end <= len(text) and text[start] in lexicon.names.surnames:
                sides = lexicon.score(text[:start]) + lexicon.score(text[end:])
                best = max(best, sides + lexicon.name_score(text[start:end]))
        odds = math.exp(best - lexicon.score(text))
        return odds / (1 + odds)


def _word_at(words: list[Word], span: Span) -> Word | None:
    """The longest word of several characters that the span is part of, or cuts."""
    cut = (w for w in words if w.end - w.start > 1 and w.start < span.end and span.start < w.end)
    return max(cut, key=lambda word: word.end - word.start, default=None)
