"""The proposer interface: lines of tokens in, scored edits out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

from asrfix.text.alignment import Tokens
from asrfix.text.spans import Proposal

# The values worth trying for each decoding weight.
Choices = dict[str, tuple[float, ...]]


class Proposer(Protocol):
    def propose(self, lines: Sequence[Tokens]) -> list[list[Proposal]]:
        """Return each line's proposals. Lines are never empty or longer than a window."""
        ...


@dataclass(frozen=True)
class Proposing:
    """A proposer made of one function."""

    function: Callable[[Sequence[Tokens]], list[list[Proposal]]]

    def propose(self, lines: Sequence[Tokens]) -> list[list[Proposal]]:
        return self.function(lines)


class Tunable(ABC):
    """A proposer that applies its settings' `decoding` after reading, so it is cheap to fit."""

    weights: Any
    choices: ClassVar[Choices]

    @abstractmethod
    def findings(self, lines: Sequence[Tokens]) -> Sequence[Any]: ...

    @abstractmethod
    def weigh(self, line: Tokens, found: Any, weights: Any) -> list[Proposal]: ...

    def offers(self) -> Iterator[list[dict[str, float]]]:
        """Each round offers some changes to the weights, of which the best is kept."""
        for name, values in [*self.choices.items()] * 2:
            yield [{name: value} for value in values]

    def propose(self, lines: Sequence[Tokens]) -> list[list[Proposal]]:
        found = zip(lines, self.findings(lines), strict=True)
        return [self.weigh(line, its, self.weights) for line, its in found]
