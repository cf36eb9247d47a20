"""The ids that the BERT FastCorrect reads."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from asrfix.lang.zh.lexicon import Lexicon
from asrfix.lang.zh.pinyin import Floats, PinyinInventory
from asrfix.models.folder import ModelFolder
from asrfix.models.masking import MASK

# The `heard` value of a token that has no known sound.
SILENT = -1


# Each layer's keys and values, for the positions of a batch end to end.
KVCache = list[Floats]


class CachedContext(NamedTuple):
    """A row stands at position `start` of a line whose `others` are in `kv_cache`."""

    kv_cache: KVCache
    others: list[int]
    start: int


@dataclass(frozen=True, eq=False)
class Row:
    """A model input: base-model token ids, and the character whose sound goes with each."""

    tokens: list[int]
    heard: list[int]
    context: CachedContext | None

    def __len__(self) -> int:
        return len(self.tokens)


def read_sounds(folder: ModelFolder) -> PinyinInventory:
    vocabulary = folder.vocabulary
    return PinyinInventory.from_tensors(
        vocabulary["characters"], vocabulary["syllables"], folder.tensors_under("sounds.")
    )


def read_lexicon(folder: ModelFolder) -> Lexicon:
    return Lexicon.stored_in(folder.tensors_under("lexicon."), folder.vocabulary)


class Inventory:
    def __init__(self, base_tokens: list[str], sounds: PinyinInventory) -> None:
        self.base_tokens, self.sounds = base_tokens, sounds
        self._ids = {token: i for i, token in enumerate(base_tokens)}
        self._ids[MASK] = self.mask = self._ids["[MASK]"]
        self.character_ids = [self._ids[character] for character in sounds.characters]
        # Rows of the sound table, by `heard`. Row 0 is silence, which SILENT finds at the end.
        self.sound_ids = [*(sounds.readings[:, 0] + 1).tolist(), 0]

    def row(self, shown: Iterable[str], heard: Iterable[str]) -> Row:
        """Position 0 is [CLS], so a line's token i lands at position i + 1."""
        ids, unknown = self._ids, self._ids["[UNK]"]
        return Row(
            [ids["[CLS]"], *(ids.get(token.lower(), unknown) for token in shown), ids["[SEP]"]],
            [SILENT, *(self.sounds.index.get(token, SILENT) for token in heard), SILENT],
            None,
        )
