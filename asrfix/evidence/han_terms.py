"""Find the places in a line that sound like a Chinese term."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from asrfix.evidence.term_file import Term
from asrfix.text.alignment import Tokens
from asrfix.text.dictionary import listed_readings
from asrfix.text.sounds import CHANCE, Sounds

# Accents merge zh with z, n and r with l, f with h, and -ng with -n. Recognisers also miss the
# breath that tells p from b.
_BLURS = (("^([zcs])h", r"\1"), ("^[nr]", "l"), ("^f", "h"), ("ng$", "n"), ("v", "u"))
_UNASPIRATED = str.maketrans("ptkcq", "bdgzj")
# Names often take a character's rare reading, so every reading counts for at least this much.
_RARE_READING = 0.2


class _Sound(NamedTuple):
    """A token's syllables with their weights, and their blurred forms."""

    syllables: tuple[tuple[int, float], ...]
    blurred: frozenset[str]


class Match(NamedTuple):
    """`changes` maps positions of the line to the term's token there, or to "" if it has none.

    `sound` is the log-probability of those mishearings.
    """

    start: int
    end: int
    term: Term
    changes: dict[int, str]
    sound: float


@cache
def _blurred(syllable: str) -> str:
    blurred = syllable.rstrip("12345")
    for pattern, replacement in _BLURS:
        blurred = re.sub(pattern, replacement, blurred)
    return blurred.translate(_UNASPIRATED)


def _slips(length: int) -> int:
    """How many syllables of a term may sound quite different."""
    return 1 if length < 6 else 2


def _anchors(length: int) -> tuple[tuple[int, int], ...]:
    """Pairs of positions, of which one survives any such slips."""
    if length == 3:
        return (0, 1), (1, 2), (0, 2)
    return ((0, 1), (2, 3), (4, 5))[: min(length // 2, 3)]


class HanIndex:
    def __init__(self, terms: Sequence[Term], sounds: Sounds) -> None:
        self._sounds, self.size = sounds, len(terms)
        self._ids: defaultdict[str, list[int]] = defaultdict(list)
        for number, syllable in enumerate(sounds.syllables):
            self._ids[syllable].append(number)
            self._ids[syllable[:-1]].append(number)
        self._of_token, self._of_syllable = (
            lru_cache(50_000)(f) for f in (self._token, self._said)
        )
        self._entries: list[tuple[Term, list[_Sound]]] = []
        self._index: defaultdict[tuple, list[tuple[int, int]]] = defaultdict(list)
        for term in terms:
            said = list(
                map(self._of_syllable, term.reading)
                if term.reading
                else map(self._of_token, term.key)
            )
            # One syllable alone is no ground for a change.
            if len(said) > 1:
                self._add(term, said)

    def _add(self, term: Term, said: list[_Sound]) -> None:
        number = len(self._entries)
        self._entries.append((term, said))
        for i, j in _anchors(len(said)):
            for pair in product(said[i].blurred, said[j].blurred):
                self._index[(j - i, *pair)].append((number, i))
        if len(said) == len(term.key) == 2:
            for i, token in enumerate(term.key):
                self._index[(token,)].append((number, i))

    def _said(self, syllable: str) -> _Sound:
        ids = self._ids.get(syllable) or self._ids.get(syllable.rstrip("12345"), [])
        return _Sound(tuple((i, 1.0) for i in ids), frozenset([_blurred(syllable)]))

    def _token(self, token: str) -> _Sound:
        sounds, listed = self._sounds, listed_readings(token)
        weights = {s: _RARE_READING if rank else 1.0 for rank, s in enumerate(listed)}
        if (index := sounds.index.get(token)) is not None:
            for reading, share in zip(
                sounds.readings[index], sounds.reading_shares[index], strict=True
            ):
                if share:
                    weights[sounds.syllables[reading]] = max(float(share), _RARE_READING)
        syllables = tuple((i, w) for s, w in weights.items() for i, _ in self._said(s).syllables)
        return _Sound(syllables, frozenset(map(_blurred, weights)) or frozenset([token]))

    def matches(self, tokens: Tokens) -> Iterator[Match]:
        key = list(map(str.lower, tokens))
        heard = list(map(self._of_token, key))
        found: set[tuple[int, int]] = set()
        for i, token in enumerate(key):
            probes: list[tuple] = [(token,)]
            for step, other in enumerate(heard[i + 1 : i + 3], 1):
                probes += product([step], heard[i].blurred, other.blurred)
            found.update((i - at, entry) for p in probes for entry, at in self._index.get(p, ()))
        for start, entry in sorted(found):
            said = self._entries[entry][1]
            if 0 <= start <= len(key) - len(said):
                slips = sum(
                    a.blurred.isdisjoint(b.blurred)
                    for a, b in zip(said, heard[start : start + len(said)], strict=True)
                )
                if slips <= _slips(len(said)) and (match := self._match(key, heard, start, entry)):
                    yield match

    def _match(self, key: Tokens, heard: list[_Sound], start: int, entry: int) -> Match | None:
        (term, said), confusion = self._entries[entry], self._sounds.confusion
        meant = term.key if len(term.key) == len(said) else [""] * len(said)
        changes = {i: token for i, token in enumerate(meant, start) if token != key[i]}
        sound = 0.0
        for i in changes:
            pairs = list(product(heard[i].syllables, said[i - start].syllables))
            # Punctuation, digits and Latin words must be as the term has them.
            if not pairs:
                return None
            sound += math.log(CHANCE + max(confusion[h, m] * a * b for (h, a), (m, b) in pairs))
        return Match(start, start + len(said), term, changes, sound) if changes else None
