"""How likely it is that a place which sounds like a term was meant as that term."""

import math
from collections.abc import Iterator, Mapping
from operator import mul
from typing import NamedTuple

import numpy as np

from asrfix.formats.term_lists import LONGEST_TERM
from asrfix.lang.zh.lexicon import LONGEST_WORD, Lexicon
from asrfix.lang.zh.pinyin import Sounds
from asrfix.models.phonetic_bert.doubts import Doubt
from asrfix.sources.han_terms import HanIndex, Match
from asrfix.text.alignment import Tokens

# A shorter list makes each term no likelier than this, or it would overwrite ordinary words.
_SHORT_LIST = 400
_WIDEST_ODDS = 12.0
# Log-odds below which a sound-alike is dropped before the model sees it.
_SIFTED_OUT = -3.0
# About the most strangeness that one character gives.
_STRANGEST = 14.0
# Tokens searched at once, which bounds the memory.
_STRIDE = 200


def _crowd(size: int) -> float:
    return math.log(max(size / _SHORT_LIST, 1))


class Look(NamedTuple):
    """What can be told without the model.

    Attributes:
        one: Always 1.
        sound: The log-probability of the mishearings.
        strangeness: How improbable the written text is, as words, given its neighbours.
        crowd: The log of the list's size.
        length: The term's, up to six.
        changes: The characters that would change.
        ordinary: 1 if the written text is a dictionary word.
    """

    one: float
    sound: float
    strangeness: float
    crowd: float
    length: float
    changes: float
    ordinary: float

    @classmethod
    def at(cls, tokens: Tokens, start: int, end: int, lexicon: Lexicon, size: int) -> "Look":
        """All that depends on the span alone. `sound` and `changes` are left at 0."""
        reach, score = LONGEST_WORD - 1, lexicon.score
        left, written, right = (
            "".join(token[0] for token in tokens[max(first, 0) : last])
            for first, last in ((start - reach, start), (start, end), (end, end + reach))
        )
        strangeness = score(left) + score(right) - score(left + written + right)
        return cls(
            1,
            0,
            strangeness,
            _crowd(size),
            min(len(written), 6),
            0,
            written in lexicon.log_probabilities,
        )


class Hearing(NamedTuple):
    """The model's mean log-probabilities for what is written, and its odds for the term."""

    written_first: float
    written_second: float
    odds_first: float
    odds_second: float

    @classmethod
    def of(cls, match: Match, doubts: Mapping[int, Doubt], sounds: Sounds) -> "Hearing":
        rows = []
        for position, token in match.changes.items():
            if not (doubt := doubts.get(2 * position + 1)):
                # A character that the model does not know is doubtful enough.
                rows.append([-1.0, -1.0, 0.0, 0.0])
                continue
            passes = np.stack([doubt.first, doubt.second])
            found = np.flatnonzero(doubt.options == sounds.index.get(token, -1))
            meant = passes[:, found[0]] if len(found) else np.full(2, -_WIDEST_ODDS / 2)
            rows.append([*passes[:, 0], *(meant - passes[:, 0])])
        return cls(*np.clip(rows, -_WIDEST_ODDS, _WIDEST_ODDS).mean(axis=0).tolist())


# Logistic weights, fitted on dev: for a first sifting, and for the decision.
SIFTING = Look(-6.62, 1.02, 0.39, -0.44, 0.79, 1.08, -0.94)
DECIDING = Look(-1.58, 0.68, 0.37, -0.47, 0.19, 0.72, -0.52), Hearing(0.15, 0.42, 0.35, 0.25)


def sifted(index: HanIndex, tokens: Tokens, lexicon: Lexicon) -> Iterator[tuple[Match, Look]]:
    """The sound-alikes that are worth showing to the model."""
    for offset in range(0, len(tokens), _STRIDE):
        starts, ends, entries, sounds, changes = index.candidates(
            tokens[offset : offset + _STRIDE + LONGEST_TERM]
        )
        # Most fail even in the strangest text that their span could hold.
        heard = SIFTING.sound * sounds + SIFTING.changes * changes
        lengths = ends - starts
        most = (
            SIFTING.one
            + SIFTING.crowd * _crowd(index.size)
            + SIFTING.length * lengths
            + SIFTING.strangeness * _STRANGEST * lengths
        )
        looks: dict[tuple[int, int], tuple[Look, float]] = {}
        hopeful = np.flatnonzero((heard + most > _SIFTED_OUT) & (starts < _STRIDE))
        columns = (starts + offset, ends + offset, heard, np.arange(len(heard)))
        for start, end, odds, i in zip(*(c[hopeful].tolist() for c in columns), strict=True):
            if (start, end) not in looks:
                look = Look.at(tokens, start, end, lexicon, index.size)
                looks[start, end] = look, sum(map(mul, SIFTING, look))
            look, rest = looks[start, end]
            if odds + rest > _SIFTED_OUT and (match := index.match(tokens, start, entries[i])):
                yield match, look._replace(sound=float(sounds[i]), changes=len(match.changes))


def probability(look: Look, hearing: Hearing) -> float:
    odds = np.dot([*DECIDING[0], *DECIDING[1]], [*look, *hearing])
    return math.exp(-np.logaddexp(0, -odds))
