"""A view's tokens in the pieces of a pretrained model."""

from functools import lru_cache
from pathlib import Path

from tokenizers import BertWordPieceTokenizer, Tokenizer

from asrfix.models.masking import MASK
from asrfix.models.phonetic_bert.pretrained import read_base_tokens
from asrfix.text.alignment import Tokens
from asrfix.text.script import HAN_RUN
from asrfix.text.view import is_punctuation, is_word

# By model type.
VOCABULARY_FILES = {"bert": "vocab.txt", "roberta": "tokenizer.json"}
_MOST_PIECES, _MOST_POSITIONS = 6, 510
# Natural text has no space in front of these, and RoBERTa's pieces carry their spaces.
_CLINGING = {*",.;:!?)'-%", "n't"}


class Words:
    """`words` are the tokens that have a piece of their own: all that the model can write."""

    def __init__(self, folder: Path, model_type: str) -> None:
        if model_type == "bert":
            self.pieces = read_base_tokens(folder)
            ids = {piece: i for i, piece in enumerate(self.pieces)}
            self._tokenizer = BertWordPieceTokenizer(ids, lowercase="A" not in ids)
            marks = "[CLS]", "[SEP]", "[MASK]", "[UNK]"
        else:
            self._tokenizer = Tokenizer.from_file(str(folder / VOCABULARY_FILES[model_type]))
            ids = self._tokenizer.get_vocab()
            self.pieces, marks = sorted(ids, key=ids.__getitem__), ("<s>", "</s>", MASK, "<unk>")
        self._first, self._last, self._mask, self._unknown = (ids[mark] for mark in marks)
        self._cut = lru_cache(200_000)(self._cut_anew)
        spellings = ((piece.removeprefix("Ġ"), i) for i, piece in enumerate(self.pieces))
        own = {word: i for word, i in spellings if _is_plain(word) and self._cut(word) == [i]}
        self.words, self.piece_ids = list(own), list(own.values())
        self.index = {word: i for i, word in enumerate(own)}

    def _cut_anew(self, token: str) -> list[int]:
        if token == MASK:
            return [self._mask]
        text = token if token in _CLINGING else f" {token}"
        return self._tokenizer.encode(text, add_special_tokens=False).ids or [self._unknown]

    def cut(self, line: Tokens) -> list[list[int]]:
        """The pieces of the opening mark, of each token and of the closing mark."""
        most = min(_MOST_PIECES, _MOST_POSITIONS // max(len(line), 1))
        return [[self._first], *(self._cut(token)[:most] for token in line), [self._last]]


def _is_plain(word: str) -> bool:
    return is_punctuation(word) or (is_word(word) and word.isalpha()) or bool(HAN_RUN.match(word))
