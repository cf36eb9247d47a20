"""Score a model on the dev sets, and choose its threshold there."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import fmean

from asrfix.data.pairs import Pair, read_pairs
from asrfix.errors import AsrfixError
from asrfix.evidence.line import Line
from asrfix.inference.corrector import Corrector
from asrfix.models.proposals import Proposer
from asrfix.scoring.results import distinct_names
from asrfix.scoring.score import Comparison, score

DevSets = dict[str, list[Pair]]
# The last one turns the model off, for when no other keeps harm within the limit.
_THRESHOLDS = (*(step / 20 for step in range(2, 20)), 0.98, 0.995, 1.0)


@dataclass(frozen=True)
class Validation:
    min_confidence: float
    results: dict[str, Comparison]

    @property
    def werr(self) -> float:
        """The mean over the sets that have errors, so that each counts alike."""
        return fmean([r.werr for r in self.results.values() if r.werr is not None] or [0.0])

    @property
    def harm(self) -> float:
        """The share of correct lines changed, from 0 to 1, on the set where it is highest."""
        return max(result.harm or 0.0 for result in self.results.values()) / 100


def read_dev_sets(folders: Sequence[Path], most_lines: int | None = None) -> DevSets:
    sets = {}
    for name, folder in distinct_names(folders).items():
        pairs = list(read_pairs(folder))
        if not any(pair.reference.strip() for pair in pairs):
            raise AsrfixError(f"{folder / 'ref'}: no text; a dev set needs references")
        sets[name] = Random(0).sample(pairs, min(len(pairs), most_lines or len(pairs)))
    return sets


def validate_model(
    proposer: Proposer, sets: DevSets, max_harm: float, lang: str = "zh"
) -> Validation:
    """Return the threshold with the fewest errors among those that keep within `max_harm`."""
    results: dict[float, dict[str, Comparison]] = {threshold: {} for threshold in _THRESHOLDS}
    for name, pairs in sets.items():
        hypotheses, references = zip(*pairs, strict=True)
        lines, corrector = list(map(Line.of, hypotheses)), Corrector(proposer, 0.0, lang)
        views, proposals = [line.view for line in lines], corrector.propose(lines)
        for threshold in _THRESHOLDS:
            texts = [
                corrector.apply(v, p, threshold).text for v, p in zip(views, proposals, strict=True)
            ]
            comparison = score(references, texts, hypotheses).comparison
            assert comparison, "a baseline was given"
            results[threshold][name] = comparison
    tried = [Validation(threshold, by_set) for threshold, by_set in results.items()]
    safe = [validation for validation in tried if validation.harm <= max_harm] or tried[-1:]
    # Among equals, take the threshold nearest to even odds.
    return max(safe, key=lambda v: (v.werr, -abs(v.min_confidence - 0.5)))
