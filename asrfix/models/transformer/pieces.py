"""How the from-scratch Transformer cuts a line into its symbols."""

from collections.abc import Sequence
from typing import Self

from asrfix.errors import training_extra
from asrfix.models.folder import SUBWORDS_FILE, ModelContents, ModelFolder
from asrfix.models.transformer.symbols import Symbols
from asrfix.settings import Settings
from asrfix.text.alignment import Tokens
from asrfix.text.script import HAN_RUN


class Pieces:
    """SentencePiece cuts the line if there is a model for it, and the word list otherwise."""

    def __init__(self, plain: Sequence[str], sentencepiece: bytes | None) -> None:
        self.symbols, self._subwords = Symbols(plain, "" if sentencepiece else " "), None
        self._words = {piece for piece in plain if HAN_RUN.fullmatch(piece)}
        self._longest = max(map(len, self._words), default=1)
        if sentencepiece:
            with training_extra("a model with a SentencePiece vocabulary"):
                from asrfix.models.subwords import Subwords
            self._subwords = Subwords(sentencepiece)

    @classmethod
    def read(cls, folder: ModelFolder) -> Self:
        stored = SUBWORDS_FILE in folder.config.checksums
        sentencepiece = (folder.path / SUBWORDS_FILE).read_bytes() if stored else None
        return cls(folder.vocabulary["pieces"], sentencepiece)

    def stored_with(self, settings: Settings, tensors: dict) -> ModelContents:
        files = {SUBWORDS_FILE: self._subwords.serialised} if self._subwords else {}
        return ModelContents(settings, tensors, {"pieces": self.symbols.plain}, files)

    def split(self, tokens: Tokens) -> Tokens:
        if self._subwords:
            return self._subwords.split(tokens)
        pieces, start = [], 0
        while start < len(tokens):
            ends = range(min(start + self._longest, len(tokens)), start + 1, -1)
            end = next((i for i in ends if "".join(tokens[start:i]) in self._words), start + 1)
            pieces.append("".join(tokens[start:end]))
            start = end
        return pieces
