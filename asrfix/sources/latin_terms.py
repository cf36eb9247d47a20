"""Find words that sound like a Latin-script term, and fit their line too badly to be meant."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Indel

from asrfix.formats.term_lists import Term
from asrfix.lang.en.dictionary import is_english, is_known, log_probability, sound_code
from asrfix.models.proposals import Proposal
from asrfix.sources.base import Candidate, Detected, Features, Segment, Source, Spelling, log_odds
from asrfix.text.alignment import Tokens
from asrfix.text.script import HAN_RUN
from asrfix.text.spans import Span
from asrfix.text.view import is_word

_MOST_WORDS = 5
# Codes this long may also differ by a letter.
_LONG_CODE = 5
# The least likeness of spelling, with the same code and with a near one.
_LEAST_LIKENESS = {True: 0.5, False: 0.75}
# The log-probability of a term, which falls with the list's length, with each share of its
# spelling that differs, and if the code is only near.
_PRIOR, _SHORT_LIST, _SPELLING, _NEAR = -11.5, 400, 14.0, 2.0
_ENDINGS = ("s", "es", "'s", "d", "ed", "ing", "er", "ers", "n", "an", "ly")


def _letters(words: Sequence[str]) -> str:
    return re.sub(r"[\W_]", "", "".join(words))


def _is_foreign(tokens: Tokens) -> bool:
    """Any word of another language would look too strange to be meant."""
    words = [token.lower() for token in tokens if token[0].isalpha()]
    return len(words) > _MOST_WORDS and not HAN_RUN.search("".join(words)) and not is_english(words)


def _variants(code: str) -> set[str]:
    shorter = (code[:i] + code[i + 1 :] for i in range(len(code)))
    return {code, *shorter} if len(code) >= _LONG_CODE else {code}


class LatinTerms(Source):
    def __init__(self, terms: Sequence[Term]) -> None:
        self._prior = _PRIOR - math.log(max(len(terms) / _SHORT_LIST, 1))
        self._index: defaultdict[str, list[tuple[Term, str, str]]] = defaultdict(list)
        for term in terms:
            if code := sound_code(letters := _letters(term.key)):
                for variant in _variants(code):
                    self._index[variant].append((term, letters, code))

    def propose(self, segment: Segment, detected: Detected) -> Iterator[Candidate]:
        for start, end, (text,), _ in self._proposals(segment.line):
            yield Candidate(start, end, (text,), "term", Spelling(Span(start, end), text))

    def features(self, segment: Segment, candidate: Candidate) -> Features:
        for start, end, tokens, sureness in self._proposals(segment.line):
            if Candidate(start, end, tuple(tokens)) == candidate:
                return {"latin_terms.bias": 1, "latin_terms.odds": log_odds(math.log(sureness))}
        return {}

    def _proposals(self, tokens: Tokens) -> Iterator[Proposal]:
        # The language model takes anything else as a break.
        words = [token.lower() if is_word(token) else "" for token in tokens]
        if _is_foreign(tokens):
            return
        for start in range(len(words)):
            for end in range(start + 1, min(start + _MOST_WORDS, len(words)) + 1):
                if not words[end - 1]:
                    break
                yield from self._propose_at(tokens, words, start, end)

    def _propose_at(
        self, tokens: Tokens, words: list[str], start: int, end: int
    ) -> Iterator[Proposal]:
        written = _letters(words[start:end])
        code = sound_code(written)
        entries = {entry for variant in _variants(code) for entry in self._index.get(variant, ())}
        for term, letters, its_code in sorted(entries):
            likeness, same = Indel.normalized_similarity(written, letters), code == its_code
            if likeness < _LEAST_LIKENESS[same] or _is_more_than(words[start:end], letters):
                continue
            if written == letters and len(term.key) == end - start:
                # Only the case differs, and an ordinary word keeps its own.
                if not all(map(is_known, words[start:end])):
                    yield Proposal(start, end, [term.text], 0.99)
                continue
            left, right = words[max(start - 2, 0) : start], words[end : end + 2]
            as_written = log_probability([*left, *words[start:end], *right])
            odds = self._prior + log_probability([*left, "", *right]) - as_written
            odds -= _SPELLING * (1 - likeness) + (0 if same else _NEAR)
            if odds > 0:
                # Likeness outranks the odds, so a term never takes a neighbour for a better score.
                sureness = likeness / (1 + math.exp(-odds))
                yield Proposal(start, end, [term.text], 0.5 + sureness / 2)


def _is_more_than(words: list[str], letters: str) -> bool:
    """Whether the words are the term with an ending, or the term beside another word."""
    written = _letters(words)
    if written.removeprefix(letters) in _ENDINGS or re.sub(r"\D", "", written) != re.sub(
        r"\D", "", letters
    ):
        return True
    likeness = Indel.normalized_similarity(written, letters)
    trimmed = (_letters(words[1:]), _letters(words[:-1]))
    return any(Indel.normalized_similarity(part, letters) >= likeness for part in trimmed)
