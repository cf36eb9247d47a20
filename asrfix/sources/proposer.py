"""Any other architecture as a source, and the shipped model's help with its other evidence."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from asrfix.models.proposals import Proposer
from asrfix.sources.base import Candidate, Detected, Features, Segment, Source, log_odds


@dataclass(frozen=True)
class ProposerSource(Source):
    """`read` gives one that holds a batch's proposals, with their confidences."""

    proposer: Proposer
    found: dict[Segment, dict[Candidate, float]] = field(default_factory=dict)

    def read(self, segments: Sequence[Segment]) -> "ProposerSource":
        found: dict[Segment, dict[Candidate, float]] = {segment: {} for segment in segments}
        proposed = self.proposer.propose([segment.tokens for segment in segments])
        for segment, proposals in zip(segments, proposed, strict=True):
            shift = segment.window.start
            for start, end, tokens, confidence in proposals:
                candidate = Candidate(shift + start, shift + end, tuple(tokens), "proposer")
                found[segment][candidate] = max(confidence, 1e-9)
        return ProposerSource(self.proposer, found)

    def propose(self, segment: Segment, detected: Detected) -> Iterable[Candidate]:
        return self.found[segment]

    def features(self, segment: Segment, candidate: Candidate) -> Features:
        if (confidence := self.found[segment].get(candidate)) is None:
            return {}
        odds = log_odds(math.log(confidence))
        if candidate.origin != "proposer":
            # Other evidence proposed it too, and a weak second opinion is none against it.
            return {"proposer.log_odds": max(odds, 0)}
        return {"proposer.proposed": 1, "proposer.log_odds": odds}


@dataclass(frozen=True)
class ForEvidence(Source):
    """Lends a source of the shipped model to the candidates of lists, terms and documents.

    The user's own model stays the only one to find errors in a plain line.
    """

    source: Source

    def read(self, segments: Sequence[Segment]) -> "ForEvidence":
        return ForEvidence(self.source.read(segments))

    def detect(self, segment: Segment) -> Detected:
        return self.source.detect(segment)

    def propose(self, segment: Segment, detected: Detected) -> Iterable[Candidate]:
        return (c for c in self.source.propose(segment, detected) if c.has_evidence)

    def features(self, segment: Segment, candidate: Candidate) -> Features:
        return self.source.features(segment, candidate) if candidate.has_evidence else {}

    def costly_features(self, items: Sequence[tuple[Segment, Candidate]]) -> list[Features]:
        found = iter(self.source.costly_features([item for item in items if item[1].has_evidence]))
        return [next(found) if candidate.has_evidence else {} for _, candidate in items]
