"""Turn clean text into pseudo recogniser output."""

import math
from collections.abc import Sequence
from itertools import accumulate
from random import Random
from typing import NamedTuple

import rjieba

from asrfix.lang.noise_profile import NoiseProfile
from asrfix.lang.zh.dictionary import pronounce, word_counts
from asrfix.lang.zh.homophones import Homophones, Lottery
from asrfix.lang.zh.lexicon import LONGEST_WORD, Lexicon

# Real errors cluster in some lines. Each line's rates are scaled by a gamma draw of this shape.
_EVENNESS = 2.0
# Recognisers mostly write common text in place of rare. A character's risk goes with its own
# frequency and its word's count, each to a power; the floors keep the risk of oddities finite.
_CHARACTER_POWER, _RARE_FREQUENCY = -0.5, 3e-5
_WORD_POWER, _RARE_COUNT = -0.2, 100
_WORD_SHARE = 0.5
# They also avoid text that reads badly. A mishearing is dropped, and another place tried, more
# often the more log-probability it costs and the more tones it changes. These values bring the
# noise's statistics close to those of real training pairs.
_COST_PENALTY, _TONE_PENALTY = 0.2, 0.6
_PATIENCE = 4


class _Place(NamedTuple):
    """A character that may go wrong: where it is, how readily, and the word around it."""

    line: int
    position: int
    risk: float
    word: tuple[int, int]


def _happens(share: float, rng: Random) -> bool:
    return share > 0 and rng.random() < share


def _is_particle(text: str, position: int) -> bool:
    """Whether this is a 得 or 地 that is said as 的 is."""
    if text[position] not in "得地" or not position:
        return False
    before, after = text[position - 1 : position + 1], text[position : position + 2]
    if text[position] == "得" and before in word_counts():
        return pronounce(before)[1] == "de5"
    return all(word_counts().get(pair, 0) < _RARE_COUNT for pair in (before, after))


class MandarinNoiser:
    """Makes errors at a profile's rates.

    Only everyday simplified characters are touched, and the rates are per such character.
    """

    def __init__(self, profile: NoiseProfile) -> None:
        self._profile = profile
        self._homophones = Homophones(profile)
        self._lexicon = Lexicon.from_counts(word_counts())
        sounds = self._homophones.sounds
        frequencies = dict(zip(sounds.characters, sounds.frequencies.tolist(), strict=True))
        self._risks = {c: (f + _RARE_FREQUENCY) ** _CHARACTER_POWER for c, f in frequencies.items()}
        # Observed insertions gradually take over from ordinary character frequencies.
        self._fillers = Lottery(
            frequencies, (profile.inserted.get(c, 0) + 200 * f for c, f in frequencies.items())
        )

    def noise(self, lines: Sequence[str], rng: Random) -> list[str]:
        """Noise a block of lines. The rates hold over the block; hard lines get more errors."""
        profile, written = self._profile, [list(line) for line in lines]
        places = [place for i, line in enumerate(lines) for place in self._places(i, line, rng)]
        budget = int(profile.substitution_rate * len(places) + rng.random())
        risks = list(accumulate(place.risk for place in places))
        for attempt in range(_PATIENCE * len(places)):
            if budget <= 0:
                break
            place = rng.choices(places, cum_weights=risks)[0]
            # A very high rate can be met only by growing less choosy.
            choosy = attempt < len(places)
            budget -= self._substitute(lines[place.line], written[place.line], place, choosy, rng)
            changed = written[place.line][place.position] != lines[place.line][place.position]
            if changed and _happens(profile.run_share, rng):
                budget -= self._substitute_neighbour(lines, written, place, rng)
        for line, position, *_ in places:
            if _is_particle(lines[line], position) and _happens(profile.particle_share, rng):
                written[line][position] = "的"
        intact = [p for p in places if written[p.line][p.position] == lines[p.line][p.position]]
        deletions, insertions = (
            min(int(rate * len(places) + rng.random()), len(intact))
            for rate in (profile.deletion_rate, profile.insertion_rate)
        )
        for line, position, *_ in rng.sample(intact, deletions):
            written[line][position] = ""
        for line, position, *_ in rng.sample(intact, insertions):
            kept = written[line][position]
            extra = kept if rng.random() < profile.repeat_share else self._fillers.draw(rng)
            extra *= 1 + (extra == kept and _happens(profile.stutter_share, rng))
            written[line][position] = rng.choice((extra + kept, kept + extra))
        return ["".join(characters) for characters in written]

    def _places(self, line: int, text: str, rng: Random) -> list[_Place]:
        places, start = [], 0
        unevenness = rng.gammavariate(_EVENNESS, 1)
        for word in rjieba.cut(text, False):
            risk = unevenness * (word_counts().get(word, 0) + _RARE_COUNT) ** _WORD_POWER
            span = (start, start + len(word))
            places += [
                _Place(line, position, risk * self._risks[character], span)
                for position, character in enumerate(word, start)
                if character in self._risks
            ]
            start += len(word)
        return places

    def _substitute(
        self, text: str, written: list[str], place: _Place, choosy: bool, rng: Random
    ) -> int:
        """Write a sound-alike character or word, and return how many characters that changed."""
        if written[place.position] != text[place.position]:
            return 0
        start, swap = self._mishear(text, place, rng)
        if choosy and rng.random() > self._plausibility(text, start, swap):
            return 0
        changes = [i for i, new in enumerate(swap, start) if text[i] == written[i] != new]
        for i in changes:
            written[i] = swap[i - start]
        return len(changes)

    def _substitute_neighbour(
        self, lines: Sequence[str], written: list[list[str]], place: _Place, rng: Random
    ) -> int:
        """A recogniser that has lost a word also gets the characters beside it wrong."""
        text, position = lines[place.line], place.position + rng.choice((-1, 1, 1, 2))
        if not 0 <= position < len(text) or text[position] not in self._risks:
            return 0
        beside = place._replace(position=position, word=(position, position + 2))
        return self._substitute(text, written[place.line], beside, True, rng)

    def _plausibility(self, text: str, start: int, swap: str) -> float:
        end, reach = start + len(swap), LONGEST_WORD - 1
        left, meant, right = (
            text[max(start - reach, 0) : start],
            text[start:end],
            text[end : end + reach],
        )
        cost = self._lexicon.score(left + meant + right) - self._lexicon.score(left + swap + right)
        tones = sum(a[-1] != b[-1] for a, b in zip(pronounce(meant), pronounce(swap), strict=True))
        return math.exp(-_COST_PENALTY * max(cost, 0) - _TONE_PENALTY * tones)

    def _mishear(self, text: str, place: _Place, rng: Random) -> tuple[int, str]:
        """Return where a sound-alike starts, and its text."""
        if rng.random() < _WORD_SHARE:
            # A recogniser knows no word boundaries, so try across them as well.
            start = place.position - rng.randrange(2)
            for first, last in (place.word, (max(start, 0), start + 2)):
                meant = text[first:last]
                fits = 1 < len(meant) <= LONGEST_WORD and all(c in self._risks for c in meant)
                if fits and (word := self._homophones.word(meant, rng)):
                    return first, word
        return place.position, self._homophones.character(text[place.position], rng)
