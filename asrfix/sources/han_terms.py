"""The places in a Mandarin line that sound like a term."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from asrfix.formats.term_lists import LONGEST_TERM
from asrfix.lang.zh.lexicon import Lexicon
from asrfix.lang.zh.term_index import HanIndex, Match
from asrfix.sources.base import Candidate, Detected, Features, Segment, Source, Spelling
from asrfix.sources.lexicon import surprisal
from asrfix.text.alignment import Tokens
from asrfix.text.script import HAN_RUN
from asrfix.text.spans import Span

# A term must explain the text better than ordinary words do by these log-odds, less the log of
# the list's size, to be weighed at all.
_LEAST_ODDS = 3.0
# About the surprisal of the rarest character.
_RAREST = 14.0
# A shorter list makes each term no likelier, or it would overwrite ordinary words.
_SHORT_LIST = 100
# Two spellings this close together are meant as two.
_BESIDE = 6


def sound_alikes(
    index: HanIndex, lexicon: Lexicon, segment: Segment
) -> Iterator[tuple[Match, float, float]]:
    """Each match that starts in the segment, its mishearings' log-probability and its surprisal."""
    line, owned = segment.line, segment.window.owned
    starts, ends, entries, sounds = index.candidates(
        line[owned.start : owned.stop + LONGEST_TERM] or line[-1:]
    )
    least = _LEAST_ODDS + math.log(index.size)
    # Most fail even in the strangest text that their span could hold.
    hopeful = np.flatnonzero((sounds + _RAREST * (ends - starts) > least) & (starts < len(owned)))
    surprisals: dict[Span, float] = {}
    for i in hopeful.tolist():
        span, sound = (
            Span(owned.start + int(starts[i]), owned.start + int(ends[i])),
            float(sounds[i]),
        )
        if span not in surprisals:
            surprisals[span] = surprisal(lexicon, line, span)
        if sound + surprisals[span] > least and (
            match := index.match(line, span.start, entries[i])
        ):
            yield match, sound, surprisals[span]


@dataclass(frozen=True)
class HanTerms(Source):
    """`read` gives one that holds a batch's candidates, with their features."""

    index: HanIndex
    lexicon: Lexicon
    found: dict[Segment, dict[Candidate, Features]] = field(default_factory=dict)

    def read(self, segments: Sequence[Segment]) -> "HanTerms":
        return HanTerms(self.index, self.lexicon, {s: dict(self._candidates(s)) for s in segments})

    def propose(self, segment: Segment, detected: Detected) -> Iterator[Candidate]:
        return iter(self.found[segment])

    def features(self, segment: Segment, candidate: Candidate) -> Features:
        return self.found[segment].get(candidate, {})

    def _candidates(self, segment: Segment) -> Iterator[tuple[Candidate, Features]]:
        line, seen = segment.line, set()
        # Several terms may ask for one change. The one that explains most speaks for it.
        for match, sound, strange in sorted(
            sound_alikes(self.index, self.lexicon, segment), key=lambda m: -m[1] - m[2]
        ):
            span, key = Span(match.start, match.end), match.term.key
            old = line[span.start : span.end]
            new = [match.changes.get(i, token) for i, token in enumerate(old, span.start)]
            new = new if all(new) and len(new) == len(key) else list(key)
            candidate = Candidate.minimal(line, span, new, "term", Spelling(span, match.term.text))
            growth = 0 if match.term.reading else len(key) - len(old)
            frequency, size = self.lexicon.get("".join(old)), min(len(old), 6)
            is_word = frequency is not None
            around = line[max(span.start - _BESIDE - len(key), 0) : span.end + _BESIDE + len(key)]
            if candidate not in seen:
                seen.add(candidate)
                yield (
                    candidate,
                    {
                        "terms.bias": 1,
                        "terms.sound": sound,
                        "terms.surprisal": min(strange, _RAREST * 3),
                        "terms.list_size": math.log(max(self.index.size, _SHORT_LIST)),
                        "terms.length": size,
                        "terms.two_characters": size == 2,
                        "terms.changes": len(match.changes),
                        "terms.unchanged_share": 1 - len(match.changes) / len(old),
                        "terms.latin": not HAN_RUN.search(match.term.text),
                        "terms.lost_syllable": growth > 0,
                        "terms.extra_syllable": growth < 0,
                        "terms.other_length_surprisal": bool(growth) * strange / len(old),
                        "terms.mismatches": match.mismatches,
                        "terms.long_match": size > 2 and not match.mismatches,
                        "terms.short_word": size == 2 and is_word,
                        "terms.written_is_word": is_word,
                        "terms.written_frequency": max((frequency or -_RAREST) + _RAREST, 0),
                        "terms.other_word": is_word and match.mismatches > 0,
                        "terms.beside": _holds(around, key),
                    },
                )


def _holds(tokens: Tokens, key: Tokens) -> bool:
    return "".join(key) in "".join(tokens).lower()
