"""What a source of evidence sees, and what it gives the pipeline."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from asrfix.models.batching import in_batches
from asrfix.sources.utterance import Utterance
from asrfix.text.alignment import Tokens
from asrfix.text.spans import Span, TokenEdit, edits_within
from asrfix.text.view import View
from asrfix.text.windows import Window

# Named `source.feature`. A missing feature is zero, so absent evidence changes nothing.
Features = dict[str, float]
# The probability of an error, for the token positions where a source suspects one.
Detected = Mapping[int, float]
Origin = Literal["term", "nbest", "transcript", "document", "proposer", "model", "lexicon"]
# Enough to fill a model's batches, and few enough to bound the memory.
_BATCH_TOKENS = 4096


def log_odds(log_probability: float) -> float:
    """Bounded, since no model is right as often as it may claim."""
    return log_probability - math.log(-math.expm1(min(log_probability, -1e-4)))


class Spelling(NamedTuple):
    """A user's term, to be written over a span as they spell it."""

    span: Span
    text: str


@dataclass(frozen=True, slots=True)
class Candidate(Span):
    """Tokens `start` to `end` of the line become `tokens`.

    Equal changes are one candidate, which keeps the `origin` and `spelling` of the first source
    to propose it. A `foreign` one is in a script that the model does not read, so only that source
    weighs it.
    """

    tokens: tuple[str, ...]
    origin: Origin = field(default="model", compare=False)
    spelling: Spelling | None = field(default=None, compare=False)
    foreign: bool = field(default=False, compare=False)

    @classmethod
    def minimal(
        cls,
        line: Tokens,
        span: Span,
        tokens: Iterable[str],
        origin: Origin,
        spelling: Spelling | None = None,
    ) -> "Candidate":
        """Leave out what stays the same, so that every source words a change alike."""
        start, end, new = span.start, span.end, tuple(tokens)
        while start < end and new and line[start] == new[0]:
            start, new = start + 1, new[1:]
        while start < end and new and line[end - 1] == new[-1]:
            end, new = end - 1, new[:-1]
        # Alignment deletes the later of two equal tokens, and models have learnt that.
        while not new and start < end < len(line) and line[start] == line[end]:
            start, end = start + 1, end + 1
        return cls(start, end, new, origin, spelling)

    @property
    def has_evidence(self) -> bool:
        """Whether something beyond the line's own text proposed it."""
        return self.origin in ("term", "nbest", "transcript", "document")

    def edits(self, line: Tokens) -> list[TokenEdit]:
        return edits_within(line, self, self.tokens)


@dataclass(frozen=True, eq=False)
class Segment:
    """One window of an utterance. Positions are those of the whole line.

    `mended` are the spans that the first iteration has changed, if this is the second.
    """

    utterance: Utterance
    window: Window
    mended: tuple[Span, ...] = ()

    def __len__(self) -> int:
        return self.window.end - self.window.start

    @property
    def line(self) -> Tokens:
        return self.utterance.view.tokens

    @property
    def tokens(self) -> Tokens:
        return self.line[self.window.start : self.window.end]


class Weighed(NamedTuple):
    """A candidate, with the cheap features that all sources gave it."""

    utterance: Utterance
    candidate: Candidate
    features: Features


class Source:
    """Proposes candidates, and describes any candidate, whoever proposed it.

    A source overrides only what it has to offer. Several threads may call it at once.
    """

    def in_batches[Result](
        self, work: Callable[[list[Segment]], list[Result]], segments: Sequence[Segment]
    ) -> list[Result]:
        """Give `work` the segments in batches that suit this source. Results keep their order."""
        return in_batches(lambda batch: work(list(batch)), segments, _BATCH_TOKENS)

    def also_reads(self, view: View) -> bool:
        """Whether it serves this line, which is not in the model's language, all the same."""
        return False

    def read(self, segments: Sequence[Segment]) -> "Source":
        """Return the source that answers for one batch, having run any model over it."""
        return self

    def detect(self, segment: Segment) -> Detected:
        return {}

    def propose(self, segment: Segment, detected: Detected) -> Iterable[Candidate]:
        """Candidates that start outside `segment.window.owned` are ignored."""
        return ()

    def features(self, segment: Segment, candidate: Candidate) -> Features:
        return {}

    def costly_features(self, items: Sequence[tuple[Segment, Candidate]]) -> Sequence[Features]:
        """Features that need a further model pass. Only the candidates that survive get them."""
        return [{}] * len(items)

    def pooled_features(
        self, rows: Sequence[Weighed], weigh: Callable[[Features], float]
    ) -> Iterable[Features]:
        """Features that need all lines' candidates, if any. `weigh` gives features' log-odds."""
        return ()
