"""Correct a corrected line once more, where a change has cast doubt on its neighbour."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from asrfix.models.phonetic_bert.glances import changed
from asrfix.models.proposals import Proposal
from asrfix.text.alignment import Tokens

_CONTEXT = 14


class Sequel(NamedTuple):
    """The text around a change, as it now reads. `places` maps its open tokens to the line's."""

    text: Tokens
    places: dict[int, int]

    @classmethod
    def of(
        cls, line: Tokens, made: Sequence[Proposal], start: int, end: int, reach: int
    ) -> "Sequel":
        changes = {p.start + p.end: "".join(p.tokens) for p in made}
        shown = changed(
            line, changes, range(max(start - _CONTEXT, 0), min(end + _CONTEXT, len(line)))
        )
        near = range(2 * (start - reach), 2 * (end + reach))
        places = {i: p // 2 for i, p in enumerate(shown) if p in near and p not in changes}
        return cls(tuple(shown.values()), places)

    def placed(self, proposals: Iterable[Proposal]) -> Iterator[Proposal]:
        for proposal in proposals:
            if proposal.end > proposal.start and (i := self.places.get(proposal.start)) is not None:
                yield proposal._replace(start=i, end=i + 1)
