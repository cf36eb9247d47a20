"""Turn clean text into pseudo recogniser output."""

from random import Random

import rjieba

from asrfix.data.homophones import LONGEST_WORD, Homophones, Lottery
from asrfix.data.profile import NoiseProfile
from asrfix.text.dictionary import word_counts

# Real errors cluster in some lines. Each line's rates are scaled by a gamma draw of this shape.
_EVENNESS = 1.5
# Rare text goes wrong more often. A character is picked in proportion to its frequency times
# that of its word, to this power.
_RARITY_POWER = -0.4
_RARE_COUNT = 100
_RARE_FREQUENCY = 3e-5
_WORD_SHARE = 0.6


class Noiser:
    """Makes errors at a profile's rates.

    Only everyday simplified characters are touched, and the rates are per such character.
    """

    def __init__(self, profile: NoiseProfile) -> None:
        self._profile = profile
        self._homophones = Homophones(profile)
        sounds = self._homophones.sounds
        rarities = (sounds.frequencies + _RARE_FREQUENCY) ** _RARITY_POWER
        self._rarity = dict(zip(sounds.characters, rarities.tolist(), strict=True))
        # Observed insertions gradually take over from ordinary character frequencies.
        self._fillers = Lottery(
            sounds.characters,
            (
                profile.inserted.get(character, 0) + 200 * frequency
                for character, frequency in zip(
                    sounds.characters, sounds.frequencies.tolist(), strict=True
                )
            ),
        )

    def noise(self, text: str, rng: Random) -> str:
        places = [i for i, character in enumerate(text) if character in self._rarity]
        profile, written = self._profile, list(text)
        scale = rng.gammavariate(_EVENNESS, 1 / _EVENNESS)
        substitutions = sum(rng.random() < profile.substitution_rate * scale for _ in places)
        if substitutions:
            self._substitute(text, written, substitutions, rng)
        for i in places:
            if written[i] == text[i] and rng.random() < profile.deletion_rate * scale:
                written[i] = ""
            elif rng.random() < profile.insertion_rate * scale:
                repeat = rng.random() < profile.repeat_share
                extra = written[i] if repeat else self._fillers.draw(rng)
                written[i] = rng.choice((extra + written[i], written[i] + extra))
        return "".join(written)

    def _substitute(self, text: str, written: list[str], budget: int, rng: Random) -> None:
        """Change `budget` characters on average, singly or a word at a time."""
        queue, start = [], 0
        for word in rjieba.cut(text, False):
            weight = (word_counts().get(word, 0) + _RARE_COUNT) ** _RARITY_POWER
            word_span = (start, start + len(word))
            queue += [
                (rng.expovariate(weight * self._rarity[text[i]]), i, word_span)
                for i in range(*word_span)
                if text[i] in self._rarity
            ]
            start += len(word)
        for _, position, word_span in sorted(queue):
            if budget <= 0:
                return
            if written[position] != text[position]:
                continue
            start, swap = self._mishear(text, position, word_span, rng)
            changes = [i for i, new in enumerate(swap, start) if text[i] == written[i] != new]
            # Overspending only now and then keeps the expected number of changes exact.
            if rng.random() * len(changes) > budget:
                return
            for i in changes:
                written[i] = swap[i - start]
            budget -= len(changes)

    def _mishear(
        self, text: str, position: int, word_span: tuple[int, int], rng: Random
    ) -> tuple[int, str]:
        """Return where a sound-alike starts, and its text."""
        if rng.random() < _WORD_SHARE:
            # A recogniser knows no word boundaries, so try across them as well.
            start = position - rng.randrange(2)
            for first, last in (word_span, (max(start, 0), start + 2)):
                meant = text[first:last]
                fits = 1 < len(meant) <= LONGEST_WORD and all(c in self._rarity for c in meant)
                if fits and (word := self._homophones.word(meant, rng)):
                    return first, word
        return position, self._homophones.character(text[position], rng)
