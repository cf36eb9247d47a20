"""The symbols that an autoregressive corrector reads and writes."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from asrfix.models.masking import MASK
from asrfix.models.rewrites import Rewrite
from asrfix.models.transformer.positions import MOST_POSITIONS
from asrfix.text.alignment import EMPTY, KEPT, Tokens, align

SPECIALS = ("<pad>", "<unk>", "</s>", MASK, EMPTY)
# The last stands in for an empty source. In an output it is a step that writes nothing.
PADDING, UNKNOWN, END, MASKED, BLANK = range(5)


class Generation(NamedTuple):
    """Output ids without `END`, and the log-probability of each and then of `END`."""

    ids: list[int]
    log_probabilities: list[float]

    def without_blanks(self) -> "Generation":
        """A blank's probability goes to the symbol after it."""
        scores = [0.0]
        for symbol, score in zip([*self.ids, END], self.log_probabilities, strict=True):
            scores[-1] += score
            scores += [0.0] * (symbol != BLANK)
        return Generation([symbol for symbol in self.ids if symbol != BLANK], scores[:-1])


def longest_output(source_length: int) -> int:
    """An output that runs on beyond this many symbols is abandoned."""
    return 2 * source_length + 10


def fits(line: Tokens) -> bool:
    return longest_output(len(line)) < MOST_POSITIONS


class Symbols:
    def __init__(self, plain: Iterable[str], glue: str = "") -> None:
        """`glue` goes in front of symbols that do not carry their own spaces."""
        self._glue = glue
        self.plain = [piece for piece in plain if piece not in SPECIALS]
        self.pieces = [*SPECIALS, *self.plain]
        # Text that spells a marker, such as `</s>`, is only an unknown word.
        self._ids = {piece: i for i, piece in enumerate(self.pieces) if i > END}

    def __len__(self) -> int:
        return len(self.pieces)

    def ids(self, pieces: Tokens) -> list[int]:
        return [self._ids.get(piece, UNKNOWN) for piece in pieces]

    def spelt(self, ids: Sequence[int]) -> list[str]:
        return [self.pieces[i] for i in ids]

    def rewrites(self, line: Tokens, output: Generation | None) -> list[Rewrite]:
        """Share an output among the pieces of its source."""
        if output is None:
            return [Rewrite(piece, piece, 1.0) for piece in line]
        output = output.without_blanks()
        written, start, rewrites = self.spelt(output.ids), 0, []
        for piece, duration in zip(line, align(self.spelt(self.ids(line)), written), strict=True):
            end = start + abs(duration)
            # Leaving a piece out is decided when the next one is written.
            sureness = math.exp(sum(output.log_probabilities[start : max(end, start + 1)]))
            # An unknown piece cannot be spelt, so the source stays.
            stays = duration == KEPT or any(i < len(SPECIALS) for i in output.ids[start:end])
            rewrites.append(
                Rewrite(
                    piece,
                    piece if stays else "".join(self._glue + each for each in written[start:end]),
                    sureness,
                )
            )
            start = end
        return rewrites
