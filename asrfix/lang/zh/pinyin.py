"""How characters sound, and how likely one is to be heard as another."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Integers = NDArray[np.integer]
TONES = 5
# The probability of a mishearing that has nothing to do with sound.
CHANCE = 2e-5
# The odds, over chance, of writing one of the characters that look like the right one.
_SHAPE_ODDS = 400
_REMEMBERED = 1500
# Accents merge zh with z, n and r with l, f with h, and -ng with -n. Recognisers also miss the
# breath that tells p from b.
_BLURS = (("^([zcs])h", r"\1"), ("^[nr]", "l"), ("^f", "h"), ("ng$", "n"), ("v", "u"))
_UNASPIRATED = str.maketrans("ptkcq", "bdgzj")


@cache
def blurred(syllable: str) -> str:
    """A syllable without its tone, or the differences that are often lost."""
    plain = syllable.rstrip("12345")
    for pattern, replacement in _BLURS:
        plain = re.sub(pattern, replacement, plain)
    return plain.translate(_UNASPIRATED)


@dataclass(frozen=True)
class PinyinInventory:
    """An inventory that a model carries with it, so correcting needs no pinyin library.

    Attributes:
        characters: The characters covered, in index order.
        syllables: Toned syllables such as "hao3", in index order.
        readings: [character, slot] syllable indices, the commonest reading first.
        reading_shares: [character, slot] share of uses; 0 in unused slots.
        frequencies: [character] share of running text.
        toneless_confusion: [meant, heard] probabilities over the sorted toneless syllables.
        tone_confusion: [whether the toneless syllable survived, meant tone, heard tone].
        shapes: [character, character] packed bits, set where the two look alike. Only a
            spelling model has them.
    """

    characters: str
    syllables: list[str]
    readings: Integers
    reading_shares: Floats
    frequencies: Floats
    toneless_confusion: Floats
    tone_confusion: Floats
    shapes: NDArray[np.uint8] | None = None

    ARRAYS = ("readings", "reading_shares", "frequencies", "toneless_confusion", "tone_confusion")

    @classmethod
    def from_tensors(
        cls, characters: str, syllables: list[str], tensors: Mapping[str, NDArray]
    ) -> "PinyinInventory":
        arrays = {name: tensors[f"sounds.{name}"] for name in cls.ARRAYS}
        return cls(characters, syllables, shapes=tensors.get("sounds.shapes"), **arrays)

    def tensors(self) -> dict[str, NDArray]:
        names = self.ARRAYS if self.shapes is None else (*self.ARRAYS, "shapes")
        return {f"sounds.{name}": getattr(self, name) for name in names}

    def with_shapes(self, alikes: Mapping[str, str]) -> "PinyinInventory":
        alike = np.zeros((len(self.characters),) * 2, bool)
        for character, i in self.index.items():
            alike[i, [self.index[c] for c in alikes.get(character, "") if c in self.index]] = True
        return replace(self, shapes=np.packbits(alike | alike.T, axis=1))

    @cached_property
    def index(self) -> dict[str, int]:
        return {character: i for i, character in enumerate(self.characters)}

    @cached_property
    def log_frequencies(self) -> dict[str, float]:
        return dict(zip(self.characters, np.log(self.frequencies).tolist(), strict=True))

    @cached_property
    def toneless(self) -> Integers:
        """Each syllable's row in `toneless_confusion`."""
        return np.unique([syllable[:-1] for syllable in self.syllables], return_inverse=True)[1]

    @cached_property
    def commonest(self) -> dict[str, str]:
        first = self.readings[:, 0].tolist()
        return {c: self.syllables[i] for c, i in zip(self.characters, first, strict=True)}

    @cached_property
    def _toneless(self) -> dict[str, str]:
        return {character: syllable[:-1] for character, syllable in self.commonest.items()}

    def toneless_of(self, token: str) -> str:
        """A character's commonest syllable. Any other token stands for itself."""
        return self._toneless.get(token, token)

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

    @cached_property
    def confusion_scores(self) -> Callable[[int], Floats]:
        """One row of `confusion_matrix`, remembered for the commoner characters."""
        return lru_cache(_REMEMBERED)(lambda heard: self.confusion_matrix(np.array([heard]))[0])

    def confusion_matrix(self, heard: Integers) -> Floats:
        """[len(heard), character]: each character's log-odds of being misheard so, over chance.

        A negative index means that nothing was heard, and gives zeros.
        """
        by_syllable = self.confusion[self.readings[heard]] * self.reading_shares[heard][..., None]
        mixed = by_syllable.sum(axis=1)
        odds = np.ones((len(heard), len(self.characters)), np.float32)
        for readings, shares in zip(self.readings.T, self.reading_shares.T, strict=True):
            odds += mixed.take(readings, axis=1) * (shares / CHANCE)
        if self.shapes is not None:
            alike = np.unpackbits(self.shapes[heard], axis=1, count=len(self.characters))
            odds += np.float32(_SHAPE_ODDS) * alike
        return np.log(odds) * (heard >= 0)[:, None]
