"""Latin-script terms, miswritten in case, spacing or spelling, or as Chinese characters."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rapidfuzz.distance import Indel, Levenshtein

from asrfix.formats.term_lists import Term
from asrfix.lang.en import dictionary
from asrfix.lang.en.dictionary import (
    folded,
    is_english,
    is_known,
    log_probability,
    pronunciations,
    sound_code,
)
from asrfix.lang.zh.lexicon import Lexicon
from asrfix.sources.base import Candidate, Detected, Features, Segment, Source, Spelling
from asrfix.sources.transliterations import Transliterations
from asrfix.text.alignment import Tokens
from asrfix.text.script import HAN_RUN
from asrfix.text.spans import Span
from asrfix.text.view import View, is_word, tokenise

# A term may be cut into this many more tokens than it has.
_MOST_CUTS = 4
# A shorter key, less one letter, would match words of every kind.
_LONG_KEY = 5
# Words further than this from a term only share its consonants.
_FARTHEST = 0.3
_JOINT = re.compile(r"[-./&]\w")


def _letters(tokens: Tokens) -> str:
    return re.sub(r"[\W_]", "", "".join(tokens)).lower()


def _keys(letters: str) -> set[str]:
    """Words share one if their spellings or their sounds are at most an edit apart."""
    whole = {letters, sound_code(letters)} - {""}
    long = [key for key in whole if len(key) >= _LONG_KEY]
    return whole | {key[:i] + key[i + 1 :] for key in long for i in range(len(key))}


def _sound_alike(one: str, other: str) -> bool | None:
    """None unless the dictionary says how both are spoken."""
    ways = [set(pronunciations().get(word, ())) for word in (one, other)]
    return bool(ways[0] & ways[1]) if all(ways) else None


def _is_another_word(segment: Segment, span: Span, term: Term) -> bool:
    """Whether what is written stands for something else, however near the term it is."""
    words = segment.line[span.start : span.end]
    written, letters = _letters(words), _letters(term.key)
    if written == letters:
        # A line in capitals is no fault of its terms, and an apostrophe makes another word.
        shouted = "".join(segment.tokens).isupper() and not HAN_RUN.search("".join(segment.tokens))
        return (shouted and len(words) == len(term.key)) or folded(words)[-1].endswith("'s")
    if letters in written or re.sub(r"\D", "", written) != re.sub(r"\D", "", letters):
        return True
    if len(words) > 1:
        # A term does not swallow the word beside it.
        parts = (_letters(words[1:]), _letters(words[:-1]))
        return min(Indel.distance(part, letters) for part in parts) <= Indel.distance(
            written, letters
        )
    return is_known(written) and (
        sound_code(written) != sound_code(letters)
        or (words[0].istitle() and _sound_alike(written, letters) is False)
        or term.text in segment.tokens
    )


class LatinTerms(Source):
    """Serves Mandarin and English lines alike. `lexicon` is the model's, if that is Mandarin."""

    def __init__(self, terms: Sequence[Term], lexicon: Lexicon | None = None) -> None:
        self._terms = {term.text: term for term in terms if _letters(term.key)}
        self._longest = max((len(term.key) for term in self._terms.values()), default=0)
        self._index: defaultdict[str, list[Term]] = defaultdict(list)
        for term in self._terms.values():
            for key in _keys(_letters(term.key)):
                self._index[key].append(term)
        self._transliterations = (
            None if lexicon is None else Transliterations(self._terms.values(), lexicon)
        )

    def also_reads(self, view: View) -> bool:
        """English, or too few words to tell. Any word of another language would seem misspelt."""
        words = [word for word in folded(view.tokens) if word]
        return not HAN_RUN.search(view.text) and (len(words) <= _MOST_CUTS or is_english(words))

    def _spans(self, segment: Segment) -> Iterator[Span]:
        """Runs of words, which may hold the marks that join the parts of a name."""
        line, view = segment.line, segment.utterance.view
        for start in range(segment.window.start, segment.window.end):
            for last in range(start, min(start + self._longest + _MOST_CUTS, len(line))):
                if is_word(line[last]):
                    yield Span(start, last + 1)
                elif last == start or not _JOINT.match(view.text, view.spans[last][0]):
                    break

    def _matches(self, segment: Segment) -> Iterator[tuple[float, Span, Term]]:
        for span in self._spans(segment):
            written = _letters(segment.line[span.start : span.end])
            for term in {term for key in _keys(written) for term in self._index.get(key, ())}:
                distance = dictionary.distance(written, _letters(term.key))
                if distance < _FARTHEST and not _is_another_word(segment, span, term):
                    yield distance, span, term

    def propose(self, segment: Segment, detected: Detected) -> Iterator[Candidate]:
        matches = sorted(self._matches(segment), key=lambda match: (match[0], match[2]))
        # A term gives way to a longer one that matches as well, or is there already.
        found = [
            (span, term)
            for distance, span, term in matches
            if not any(d <= distance and s != span and s.holds(span) for d, s, _ in matches)
        ]
        if self._transliterations:
            found += self._transliterations.find(segment)
        for span, term in found:
            tokens = tokenise(term.text)
            if tokens != segment.line[span.start : span.start + len(tokens)]:
                spelling = Spelling(span, term.text)
                candidate = Candidate.minimal(segment.line, span, tokens, "term", spelling)
                yield replace(candidate, foreign=self._transliterations is not None)

    def features(self, segment: Segment, candidate: Candidate) -> Features:
        if not candidate.spelling or not (term := self._terms.get(candidate.spelling.text)):
            return {}
        span, found = candidate.spelling.span, {}
        if is_word(segment.line[span.start]):
            found = self._word_features(segment, span, term)
        elif self._transliterations:
            found = self._transliterations.features(segment.line, span, term)
        return {f"latin_terms.{name}": value for name, value in found.items()}

    def _word_features(self, segment: Segment, span: Span, term: Term) -> Features:
        line, tokens = segment.line, segment.line[span.start : span.end]
        words, written, letters = folded(tokens), _letters(tokens), _letters(term.key)
        left, right = (
            folded(line[max(span.start - 1, 0) : span.start]),
            folded(line[span.end : span.end + 1]),
        )
        surprisal = log_probability([*left, "", *right]) - log_probability([*left, *words, *right])
        known = all(is_known(word) for word in words if word)
        kind = "sound" if written != letters else "case" if words == folded(term.key) else "spacing"
        # Among Chinese characters, even an ordinary English word is seldom ordinary.
        has_han = HAN_RUN.search("".join(segment.tokens))
        setting = "mandarin" if has_han and not all(left + right) else "english"
        name = known and tokens[0].istitle()
        found: Features = {
            kind: 1,
            f"{kind}_in_{setting}": 1,
            f"{kind}_known_in_{setting}": known,
            f"{kind}_ordinary_in_{setting}": all(map(dictionary.is_ordinary, filter(None, words))),
            f"surprisal_in_{setting}": min(surprisal, -dictionary.UNSEEN),
            f"bond_in_{setting}": log_probability(words) + surprisal,
            f"{kind}_length": math.log(len(letters)),
            "list_size": math.log(len(self._terms)),
        }
        if kind != "sound":
            return found | {"odd_capitals": not (term.text.istitle() or term.text.isupper())}
        return found | {
            "letter_distance": Indel.normalized_distance(written, letters),
            "sound_distance": Levenshtein.normalized_distance(*map(sound_code, (written, letters))),
            "homophone": _sound_alike(written, letters) is True,
            "other_sound": _sound_alike(written, letters) is False,
            "more_words": len(words) > len(term.key),
            "abbreviation": has_han is not None and any(token.isupper() for token in tokens),
            "part_of_term": written in letters,
            "name_for_name": name and term.text.istitle(),
            "name_for_other": name and not term.text.istitle(),
        }
