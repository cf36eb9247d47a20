"""The SentencePiece vocabulary of a model trained from scratch."""

import io
import re
from collections.abc import Iterable
from typing import Self

import sentencepiece

from asrfix.errors import AsrfixError
from asrfix.models.masking import MASK
from asrfix.text.alignment import EMPTY, Tokens
from asrfix.text.view import tokenise

PADDING, UNKNOWN = 0, 1
_NEEDLESS_SPACE = re.compile(r"(?<![A-Za-z0-9]) | (?![A-Za-z0-9])")


def _joined(tokens: Tokens) -> str:
    return _NEEDLESS_SPACE.sub("", " ".join(tokens))


class Subwords:
    def __init__(self, serialised: bytes) -> None:
        self.serialised = serialised
        self._processor = processor = sentencepiece.SentencePieceProcessor(model_proto=serialised)
        self.pieces: list[str] = [processor.id_to_piece(i) for i in range(len(processor))]
        self.plain_pieces = [
            piece
            for i, piece in enumerate(self.pieces)
            if not (processor.is_control(i) or processor.is_unknown(i))
        ]

    @classmethod
    def learn(cls, sentences: Iterable[str], size: int, kind: str = "unigram") -> Self:
        """Learn at most `size` pieces; little text gives fewer."""
        model = io.BytesIO()
        try:
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=(_joined(tokenise(sentence)) for sentence in sentences),
                model_writer=model,
                vocab_size=size,
                model_type=kind,
                hard_vocab_limit=False,
                character_coverage=1.0,
                # Pieces must spell their text exactly, or edits could not be placed in it.
                normalization_rule_name="identity",
                add_dummy_prefix=False,
                pad_id=PADDING,
                unk_id=UNKNOWN,
                bos_id=-1,
                eos_id=-1,
                control_symbols=[MASK, EMPTY],
                minloglevel=2,
            )
        except RuntimeError as error:
            reason = str(error).rpartition("] ")[2] or "there is no training text"
            raise AsrfixError(f"cannot learn a vocabulary of {size} pieces: {reason}") from error
        return cls(model.getvalue())

    def split(self, tokens: Tokens) -> list[str]:
        pieces: list[str] = self._processor.encode(_joined(tokens), out_type=str)
        return pieces

    def ids(self, pieces: Tokens) -> list[int]:
        return [self._processor.piece_to_id(piece) for piece in pieces]
