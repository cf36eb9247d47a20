"""Turn a model that rewrites whole lines, piece by piece, into a proposer of edits."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import NamedTuple

from asrfix.models.batching import token_batches
from asrfix.text.alignment import Tokens
from asrfix.text.spans import Proposal
from asrfix.text.view import tokenise

# SentencePiece's mark for a space.
SPACE = "▁"


class Rewrite(NamedTuple):
    """What one source piece became, and the model's probability for that change."""

    before: str
    after: str
    probability: float


@dataclass(frozen=True)
class Rewriter:
    """`split` cuts a line into pieces, and `rewrite` says what each piece of a batch becomes."""

    split: Callable[[Tokens], Tokens]
    rewrite: Callable[[Sequence[Tokens]], Iterable[list[Rewrite]]]
    batch_tokens: int = 2048

    def propose(self, lines: Sequence[Tokens]) -> list[list[Proposal]]:
        pieces = [tuple(self.split(line)) for line in lines]
        rewrites: dict[Tokens, list[Rewrite]] = {(): []}
        for batch in token_batches(filter(None, dict.fromkeys(pieces)), self.batch_tokens):
            rewrites.update(zip(batch, self.rewrite(batch), strict=True))
        return [list(_proposals(line, rewrites[p])) for line, p in zip(lines, pieces, strict=True)]


def _length(pieces: Iterable[str]) -> int:
    return len("".join(pieces).replace(SPACE, ""))


def _by_token(rewrites: list[Rewrite], edges: Container[int]) -> Iterator[Rewrite]:
    """Join the pieces of one word, and the spaces in front of it."""
    held: list[Rewrite] = []
    offset = 0
    for rewrite in rewrites:
        held.append(rewrite)
        offset += (length := _length([rewrite.before]))
        if length and offset in edges:
            changed = [each.probability for each in held if each.before != each.after]
            before, after, _ = zip(*held, strict=True)
            yield Rewrite("".join(before), "".join(after), min(changed, default=1.0))
            held = []


def _proposals(tokens: Tokens, rewrites: list[Rewrite]) -> Iterator[Proposal]:
    """Join neighbouring changes, and place them among the line's own tokens."""
    if _length(rewrite.before for rewrite in rewrites) != _length(tokens):
        # An imported vocabulary normalised the text, so offsets would be wrong.
        return
    token_at = {offset: i for i, offset in enumerate(accumulate(map(len, tokens), initial=0))}
    start, whole = 0, _by_token(rewrites, token_at)
    for changed, group in groupby(whole, key=lambda rewrite: rewrite.before != rewrite.after):
        before, after, probabilities = zip(*group, strict=True)
        end, text = start + _length(before), "".join(after)
        if changed:
            first = token_at[start]
            if first and before[0][0] == SPACE and text[:1].isalnum():
                # The space went, so the new text belongs to the word in front.
                first, text = first - 1, tokens[first - 1] + text
            written = tokenise(text.replace(SPACE, " "))
            yield Proposal(first, token_at[end], written, min(probabilities))
        start = end
