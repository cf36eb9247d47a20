"""Find the places in a line that sound like a Chinese term."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise, product, zip_longest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asrfix.formats.term_lists import Term
from asrfix.lang.zh.dictionary import listed_readings
from asrfix.lang.zh.pinyin import CHANCE, Floats, Integers, PinyinInventory, blurred
from asrfix.text.alignment import Tokens
from asrfix.text.script import HAN_RUN

# Names often take a character's rare reading, so every reading counts for at least this much.
_RARE_READING = 0.2
# A shorter term, less a syllable, would match other words.
_LONG_TERM = 4


class _Sound(NamedTuple):
    """A token's syllables with their weights, and their blurred forms."""

    syllables: tuple[tuple[int, float], ...]
    blurred: frozenset[str]


_EXTRA = _Sound((), frozenset())


class _Entry(NamedTuple):
    """A way to hear a term. By syllable: its token or "", and its sound."""

    term: Term
    meant: Sequence[str]
    said: Sequence[_Sound]
    lacks_syllable: bool = False


class Candidates(NamedTuple):
    """By candidate: its span, its entry and its mishearings' log-probability."""

    starts: Integers
    ends: Integers
    entries: Integers
    sounds: NDArray


class Match(NamedTuple):
    """`changes` maps positions of the line to the term's token there, or to "" if it has none."""

    start: int
    end: int
    term: Term
    changes: dict[int, str]
    # The syllables that sound quite different, are missing or are extra.
    mismatches: int


def _most_mismatches(length: int) -> int:
    """How many syllables of a term may sound quite different."""
    return 1 if length < 6 else 2


def _anchors(length: int) -> tuple[tuple[int, int], ...]:
    """Pairs of positions, of which one survives any such mismatches."""
    if length == 3:
        return (0, 1), (1, 2), (0, 2)
    return ((0, 1), (2, 3), (4, 5))[: min(length // 2, 3)]


def _other_lengths(entry: _Entry) -> Iterator[_Entry]:
    """A long term with an inner syllable lost, or with one too many."""
    term, size = entry.term, len(entry.said)
    if size < _LONG_TERM or term.reading or not HAN_RUN.fullmatch(term.text):
        return
    for i in range(1, size):
        meant, said = [*entry.meant], [*entry.said]
        yield _Entry(term, [*meant[:i], "", *meant[i:]], [*said[:i], _EXTRA, *said[i:]])
        if i < size - 1:
            del meant[i], said[i]
            yield _Entry(term, meant, said, lacks_syllable=True)


def _probes(entry: _Entry) -> Iterator[tuple[tuple, int]]:
    """What to file an entry under, and where in the entry that starts."""
    term, said = entry.term, entry.said
    if len(said) != len(term.key) and not term.reading:
        # Its length is its one mismatch, so two of its characters as they are will find it.
        pairs = enumerate(pairwise(entry.meant))
        yield from ((pair, i) for i, pair in pairs if all(pair))
        return
    for i, j in _anchors(len(said)):
        yield from ((probe, i) for probe in product([j - i], said[i].blurred, said[j].blurred))
    if len(said) == len(term.key) == 2:
        yield from (((token,), i) for i, token in enumerate(term.key))


class HanIndex:
    def __init__(self, terms: Sequence[Term], sounds: PinyinInventory) -> None:
        self._sounds, self.size = sounds, len(terms)
        self._ids: defaultdict[str, list[int]] = defaultdict(list)
        for number, syllable in enumerate(sounds.syllables):
            self._ids[syllable].append(number)
            self._ids[syllable[:-1]].append(number)
        self._of_token, self._of_syllable = (
            lru_cache(50_000)(f) for f in (self._token, self._said)
        )
        self._hearing = lru_cache(5000)(self._mishearings)
        self._entries = [entry for term in terms for entry in self._entries_of(term)]
        index: defaultdict[tuple, list[int]] = defaultdict(list)
        # The terms' syllables lie end to end. Each is a number for its (token, sound).
        kinds: dict[tuple[str, str], int] = {}
        flat: list[int] = []
        for entry in self._entries:
            for probe, position in _probes(entry):
                index[probe].append(len(flat) + position)
            pairs = zip_longest(entry.meant, entry.term.reading or (), fillvalue="")
            flat += [kinds.setdefault(pair, len(kinds)) for pair in pairs]
        self._index, self._kinds = dict(index), np.array(flat, int)
        self._lengths = np.array([len(entry.said) for entry in self._entries], int)
        self._lost = np.log(CHANCE) * np.array([entry.lacks_syllable for entry in self._entries])
        self._offsets = np.cumsum(self._lengths) - self._lengths
        self._owners = np.repeat(np.arange(len(self._entries)), self._lengths)
        self._spellings = np.array([hash(token) for token, _ in kinds], np.int64)
        ways = [(self._of_syllable(s) if s else self._of_token(t)).syllables for t, s in kinds]
        self._syllables = np.zeros((len(ways), max(map(len, ways), default=0) + 1), int)
        self._weights = np.zeros(self._syllables.shape, np.float32)
        for row, way in enumerate(ways):
            for column, pair in enumerate(way):
                self._syllables[row, column], self._weights[row, column] = pair

    def _entries_of(self, term: Term) -> list[_Entry]:
        said = list(map(self._of_syllable, term.reading or ()))
        said = said or list(map(self._of_token, term.key))
        meant = term.key if len(term.key) == len(said) else [""] * len(said)
        entry = _Entry(term, meant, said)
        # One syllable alone is no ground for a change.
        return [entry, *_other_lengths(entry)] if len(said) > 1 else []

    def _said(self, syllable: str) -> _Sound:
        ids = self._ids.get(syllable) or self._ids.get(syllable.rstrip("12345"), [])
        return _Sound(tuple((i, 1.0) for i in ids), frozenset([blurred(syllable)]))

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
        return _Sound(syllables, frozenset(map(blurred, weights)) or frozenset([token]))

    def _mishearings(self, token: str) -> Floats:
        """For each syllable, the probability that it was heard as this token."""
        rows = [self._sounds.confusion[i] * weight for i, weight in self._of_token(token).syllables]
        return np.max(rows, axis=0) if rows else np.zeros(len(self._sounds.syllables), np.float32)

    def candidates(self, tokens: Tokens) -> Candidates:
        """A long list has hundreds of these in each line, so they are weighed as arrays."""
        key = list(map(str.lower, tokens))
        heard = list(map(self._of_token, key))
        hits: list[Sequence[int]] = []
        counts = []
        for i, token in enumerate(key):
            probes: list[tuple] = [(token,), (token, "".join(key[i + 1 : i + 2]))]
            for step, other in enumerate(heard[i + 1 : i + 3], 1):
                probes += product([step], heard[i].blurred, other.blurred)
            found = [self._index.get(probe, ()) for probe in probes]
            hits += found
            counts.append(sum(map(len, found)))
        anchors = np.fromiter(chain.from_iterable(hits), int, sum(counts))
        entries = self._owners[anchors]
        starts = np.repeat(np.arange(len(key)), counts) - (anchors - self._offsets[entries])
        inside = (starts >= 0) & (starts + self._lengths[entries] <= len(key))
        count = max(len(self._entries), 1)
        starts, entries = np.divmod(np.unique((starts * count + entries)[inside]), count)

        lengths = self._lengths[entries]
        owner = np.repeat(np.arange(len(entries)), lengths)
        step = np.arange(len(owner)) - (np.cumsum(lengths) - lengths)[owner]
        places, kinds = starts[owner] + step, self._kinds[self._offsets[entries][owner] + step]
        differs = np.array(list(map(hash, key)), np.int64)[places] != self._spellings[kinds]
        places, kinds, owner = places[differs], kinds[differs], owner[differs]
        hearing = np.stack(list(map(self._hearing, key)))
        odds = (hearing[places[:, None], self._syllables[kinds]] * self._weights[kinds]).max(axis=1)
        sounds = np.bincount(owner, np.log(CHANCE + odds), len(entries))
        return Candidates(starts, starts + lengths, entries, sounds + self._lost[entries])

    def match(self, tokens: Tokens, start: int, entry: int) -> Match | None:
        """Look closely at a candidate."""
        term, meant, said, lacks_syllable = self._entries[entry]
        written = [token.lower() for token in tokens[start : start + len(said)]]
        heard = list(map(self._of_token, written))
        changed = {i: new for i, new in enumerate(meant) if new != written[i]}
        mismatches = sum(a.blurred.isdisjoint(b.blurred) for a, b in zip(said, heard, strict=True))
        mismatches += lacks_syllable
        # Punctuation, digits and Latin words must be as the term has them.
        audible = all(
            heard[i].syllables and (said[i].syllables or said[i] is _EXTRA) for i in changed
        )
        if not ((changed or lacks_syllable) and audible):
            return None
        if mismatches > _most_mismatches(len(said)):
            return None
        changes = {start + i: new for i, new in changed.items()}
        return Match(start, start + len(said), term, changes, mismatches)
