"""How characters sound, and how likely one is to be heard as another."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Integers = NDArray[np.integer]
TONES = 5
# The probability of a mishearing that has nothing to do with sound.
CHANCE = 2e-5


@dataclass(frozen=True)
class Sounds:
    """An inventory that a model carries with it, so correcting needs no pinyin library.

    Attributes:
        characters: The characters covered, in index order.
        syllables: Toned syllables such as "hao3", in index order.
        readings: [character, slot] syllable indices, the commonest reading first.
        reading_shares: [character, slot] share of uses; 0 in unused slots.
        frequencies: [character] share of running text.
        toneless_confusion: [meant, heard] probabilities over the sorted toneless syllables.
        tone_confusion: [whether the toneless syllable survived, meant tone, heard tone].
    """

    characters: str
    syllables: list[str]
    readings: Integers
    reading_shares: Floats
    frequencies: Floats
    toneless_confusion: Floats
    tone_confusion: Floats

    ARRAYS = ("readings", "reading_shares", "frequencies", "toneless_confusion", "tone_confusion")

    @classmethod
    def from_tensors(
        cls, characters: str, syllables: list[str], tensors: Mapping[str, NDArray]
    ) -> "Sounds":
        return cls(characters, syllables, *(tensors[f"sounds.{name}"] for name in cls.ARRAYS))

    def tensors(self) -> dict[str, NDArray]:
        return {f"sounds.{name}": getattr(self, name) for name in self.ARRAYS}

    @cached_property
    def index(self) -> dict[str, int]:
        return {character: i for i, character in enumerate(self.characters)}

    @cached_property
    def toneless(self) -> Integers:
        """Each syllable's row in `toneless_confusion`."""
        return np.unique([syllable[:-1] for syllable in self.syllables], return_inverse=True)[1]

    @cached_property
    def _commonest(self) -> dict[str, str]:
        first = self.readings[:, 0].tolist()
        return {c: self.syllables[i][:-1] for c, i in zip(self.characters, first, strict=True)}

    def toneless_of(self, token: str) -> str:
        """A character's commonest syllable. Any other token stands for itself."""
        return self._commonest.get(token, token)

    @cached_property
    def tones(self) -> Integers:
        return np.array([int(syllable[-1]) - 1 for syllable in self.syllables])

    @cached_property
    def confusion(self) -> Floats:
        """[heard, meant] probabilities over toned syllables."""
        heard, meant = self.toneless[:, None], self.toneless[None, :]
        survived = (heard == meant).astype(np.int8)
        tone = self.tone_confusion[survived, self.tones[None, :], self.tones[:, None]]
        return self.toneless_confusion[meant, heard] * tone

    def affinity(self, heard: Integers) -> Floats:
        """[len(heard), character]: each character's log-odds of being misheard so, over chance.

        A negative index means that nothing was heard, and gives zeros.
        """
        by_syllable = self.confusion[self.readings[heard]] * self.reading_shares[heard][..., None]
        mixed = by_syllable.sum(axis=1)
        odds = np.ones((len(heard), len(self.characters)), np.float32)
        for readings, shares in zip(self.readings.T, self.reading_shares.T, strict=True):
            odds += mixed.take(readings, axis=1) * (shares / CHANCE)
        return np.log(odds) * (heard >= 0)[:, None]
