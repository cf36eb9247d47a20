"""What else a stretch of an English line may have been."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from asrfix.lang.en.dictionary import homophones, is_known, log_probability, near_words
from asrfix.models.phonetic_bert.heads import log_softmax
from asrfix.sources.line import Line
from asrfix.text.alignment import Tokens
from asrfix.text.view import is_word

# The recogniser's log-odds beyond which a candidate is not weighed.
_HOPELESS = -5.0
_MOST_SPELLINGS = 3
# A distance of 1 from the written word is worth this much trigram log-probability.
_DISTANCE = 25.0
_SHORTEST_UNKNOWN = 4
_FARTHEST = 0.27


class Option(NamedTuple):
    """Tokens `start` to `end` become `words`.

    `odds` are the recogniser's, if it listed this, and `share` is its weight in the whole list.
    `distance` is that of a respelling.
    """

    start: int
    end: int
    words: tuple[str, ...]
    odds: float | None = None
    share: float = 0.0
    distance: float = 0.0


def folded(tokens: Tokens) -> list[str]:
    """Words in lower case, and "" for all else."""
    return [token.lower().replace("’", "'") if is_word(token) else "" for token in tokens]


def _differences(tokens: Tokens, other: Tokens) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    """Compare the words alone, since case and punctuation are the first candidate's."""
    places = [i for i, token in enumerate(tokens) if is_word(token)]
    if not places:
        return
    theirs = list(filter(is_word, other))
    blocks = Levenshtein.opcodes(folded([tokens[i] for i in places]), folded(theirs))
    for same, group in groupby(blocks, key=lambda block: block.tag == "equal"):
        if not same:
            run = list(group)
            old = places[run[0].src_start : run[-1].src_end]
            start = (
                old[0]
                if old
                else places[run[0].src_start - 1] + 1
                if run[0].src_start
                else places[0]
            )
            if not old or old[-1] + 1 == start + len(old):
                yield start, start + len(old), tuple(theirs[run[0].dest_start : run[-1].dest_end])


def listed_options(line: Line) -> list[Option]:
    """Cut the rivals into single differences, which share out each rival's odds."""
    odds: dict[tuple[int, int, tuple[str, ...]], float] = {}
    shares: defaultdict[tuple[int, int, tuple[str, ...]], float] = defaultdict(float)
    weights = np.exp(log_softmax(np.array([0.0, *(rival.odds / 2 for rival in line.rivals)])))
    for rival, weight in zip(line.rivals, weights[1:].tolist(), strict=True):
        changes = list(_differences(line.view.tokens, rival.tokens))
        for change in changes:
            shares[change] += weight
        if new := [change for change in changes if change not in odds]:
            rest = rival.odds - sum(odds.get(change, 0.0) for change in changes)
            odds |= dict.fromkeys(new, min(rest / len(new), max(rival.odds, 0.0)))
    return [
        Option(*change, value, shares[change])
        for change, value in odds.items()
        if value > _HOPELESS
    ]


def trigram_gain(words: Sequence[str], start: int, end: int, new: Sequence[str]) -> float:
    left, right = words[max(start - 2, 0) : start], words[end : end + 2]
    before = log_probability([*left, *words[start:end], *right])
    return log_probability([*left, *new, *right]) - before


def respellings(tokens: Tokens, cased: bool) -> Iterator[Option]:
    """Sound-alikes that the trigram model prefers. A capital marks a name, which is left alone."""
    words = folded(tokens)
    for i, word in enumerate(words):
        if not word.replace("'", "").isalpha() or not word.isascii():
            continue
        if cased and not tokens[i].islower():
            continue
        following = (
            words[i + 1]
            if words[i + 1 : i + 2] and not (cased and tokens[i + 1][0].isupper())
            else ""
        )
        whole = word + following
        if following and is_known(whole) and trigram_gain(words, i, i + 2, [whole]) > 0:
            yield Option(i, i + 2, (whole,))
        if is_known(word):
            near = [(other, 0.0) for other in sorted(homophones(word))]
        else:
            near = near_words(word) if len(word) >= _SHORTEST_UNKNOWN else []
        gains = [
            (trigram_gain(words, i, i + 1, [new]) - _DISTANCE * far, new, far) for new, far in near
        ]
        least = 1.0 if is_known(word) else -4.0
        for gain, new, distance in sorted(gains, reverse=True)[:_MOST_SPELLINGS]:
            if gain > least and distance < _FARTHEST:
                yield Option(i, i + 1, (new,), distance=distance)
