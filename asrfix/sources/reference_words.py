"""The Latin-script names and jargon of reference material."""

from collections.abc import Iterator
from dataclasses import replace

from rapidfuzz.distance import Indel

from asrfix.formats.term_lists import Term, key_of
from asrfix.lang.en.keywords import keywords
from asrfix.sources.base import Candidate, Detected, Segment
from asrfix.sources.latin_terms import LatinTerms

# The share of their letters that the written words and the term must exceed having in common.
_ALIKE = 0.8


class ReferenceWords(LatinTerms):
    """Weighed as listed terms are, but matched only by case, spacing and near spelling.

    Nobody chose these words, and among so many some merely sound like any text.
    """

    def __init__(self, text: str, for_mandarin: bool) -> None:
        super().__init__([Term(word, key_of(word)) for word in keywords(text)])
        self._for_mandarin = for_mandarin

    def propose(self, segment: Segment, detected: Detected) -> Iterator[Candidate]:
        for candidate in super().propose(segment, detected):
            assert candidate.spelling, "every term's candidate has one"
            span, term = candidate.spelling
            sides = (segment.line[span.start : span.end], key_of(term))
            if Indel.normalized_similarity(*("".join(side).lower() for side in sides)) > _ALIKE:
                yield replace(candidate, foreign=self._for_mandarin)
