"""The interface of a language."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import TYPE_CHECKING, ClassVar, Protocol

from asrfix.formats.splice import Edit
from asrfix.tasks import Task
from asrfix.text.alignment import Tokens
from asrfix.text.spans import Proposal
from asrfix.text.view import View

if TYPE_CHECKING:
    from asrfix.lang.noise_profile import NoiseProfile

# Given the words and a position, what a learner writes there. It may also change later words.
Slip = Callable[[list[str], int, Random], str]


class Noiser(Protocol):
    def noise(self, lines: Sequence[str], rng: Random) -> list[str]: ...


class Language(ABC):
    """Noise is imported only when asked for, since correcting has no use for it."""

    code: ClassVar[str]
    # The shared task's metric, for each task that the language has.
    metrics: ClassVar[dict[Task, str | None]]
    # What stands between words.
    separator: ClassVar[str]
    # Whether the architectures that read pinyin can serve it.
    has_pinyin: ClassVar[bool] = False
    # Words that sound the same and that text alone does not settle.
    pronouns: ClassVar[frozenset[str]] = frozenset()

    @abstractmethod
    def is_correctable(self, view: View) -> bool:
        """Whether the line is in this language."""

    @abstractmethod
    def may_edit(self, old: str, new: str, task: Task) -> bool:
        """Whether a model may turn one token into another. "" marks the missing side."""

    @abstractmethod
    def changes_number(
        self, left: Tokens, old: Tokens, new: Tokens, right: Tokens, makes_word: bool
    ) -> bool:
        """Whether writing `new` for `old`, between these neighbours, changes a number's value.

        `makes_word` says that the new tokens are part of a longer word.
        """

    @abstractmethod
    def negations(self, tokens: Tokens) -> int: ...

    @abstractmethod
    def edits(self, view: View, proposal: Proposal, task: Task) -> Iterator[Edit]:
        """A change of tokens as edits of the text, in its script, case and spacing."""

    @abstractmethod
    def words(self, line: str) -> list[str]: ...

    @abstractmethod
    def noiser(self, profile: "NoiseProfile") -> Noiser:
        """Makes a recogniser's errors."""

    @abstractmethod
    def grammar_slips(self, profile: "NoiseProfile") -> Slip: ...
