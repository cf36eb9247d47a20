"""Chinese characters that spell out the sound of a Latin-script term, as 卡夫卡 does Kafka's."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import takewhile

from rapidfuzz.distance import Indel

from asrfix.formats.term_lists import Term
from asrfix.lang.en.dictionary import is_known
from asrfix.lang.en.transliteration import character_sound, consonants, english_sounds
from asrfix.lang.zh.lexicon import Lexicon
from asrfix.sources.base import Features, Segment
from asrfix.sources.lexicon import TRANSLITERATING, surprisal, surroundings
from asrfix.text.alignment import Tokens
from asrfix.text.spans import Span

_MOST_CHARACTERS = 7
# Ordinary text holds a match this poor for nearly any term.
_FARTHEST = 0.35


def _han(tokens: Tokens) -> str:
    """The Chinese characters that the tokens begin with."""
    return "".join(takewhile(lambda token: character_sound(token) is not None, tokens))


def _sound(characters: Iterable[str]) -> str:
    return "".join(character_sound(character) or "" for character in characters)


class Transliterations:
    def __init__(self, terms: Iterable[Term], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        # A term with a listed reading is said in no other way.
        self._sounds = {
            term: english_sounds(letters)
            for term in terms
            if (letters := "".join(term.key)).isalpha() and not term.reading
        }
        self._index: defaultdict[str, dict[Term, None]] = defaultdict(dict)
        for term, sounds in self._sounds.items():
            for code in map(consonants, sounds):
                self._index[code][term] = None

    def _distance(self, characters: Iterable[str], term: Term) -> float:
        return min(Indel.normalized_distance(_sound(characters), s) for s in self._sounds[term])

    def find(self, segment: Segment) -> Iterator[tuple[Span, Term]]:
        for start in range(segment.window.start, segment.window.end):
            run = _han(segment.line[start : start + _MOST_CHARACTERS])
            for length in range(2, len(run) + 1):
                for term in self._index.get(consonants(_sound(run[:length])), ()):
                    if self._distance(run[:length], term) < _FARTHEST:
                        yield Span(start, start + length), term

    def features(self, line: Tokens, span: Span, term: Term) -> Features:
        if term not in self._sounds:
            return {}
        written = "".join(line[span.start : span.end])
        (left, right), score = surroundings(line, span), self._lexicon.score
        return {
            "han": 1,
            "han_distance": self._distance(written, term),
            "han_consonants": len(consonants(_sound(written))),
            "han_list_size": math.log(len(self._sounds)),
            "han_everyday_term": term.text.islower() and is_known(term.text),
            "han_characters": len(written),
            "han_surprisal": surprisal(self._lexicon, line, span),
            "han_cuts_words": score(left + written + right)
            - sum(map(score, (left, written, right))),
            "han_word": written in self._lexicon,
            "han_name": len(written) <= 3 and written[0] in self._lexicon.names.surnames,
            "han_short_word": len(written) == 2 and written in self._lexicon,
            "han_usual_characters": sum(c in TRANSLITERATING for c in written) / len(written),
        }
