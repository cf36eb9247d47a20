"""The pipeline, from utterances to confusion sets with their posteriors.

    sources propose -> cheap features -> confusion sets -> prune -> costly features -> rescorer

A line may go through this twice: see `iteration`. `selection` then applies the threshold and
the hard constraints.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from heapq import nlargest
from itertools import chain, groupby

from asrfix.correct.constraints import is_allowed
from asrfix.correct.iteration import rereads
from asrfix.correct.pooling import add_pooled_features
from asrfix.correct.rescorer import ConfusionSet, Option, confusion_sets, rescore, score
from asrfix.lang.base import Language
from asrfix.models.rescorer_weights import RescorerWeights
from asrfix.sources.base import Candidate, Features, Segment, Source, Weighed
from asrfix.sources.utterance import Utterance
from asrfix.tasks import Task
from asrfix.text.windows import sentence_windows

# A further model pass is spent only on a few candidates, and only where it could change the result.
_FINALISTS, _SURE = 3, 0.97
# A window earns one more pass for this many tokens, so garbled text costs little more than good.
_TOKENS_A_PASS = 5


@dataclass(frozen=True)
class Pipeline:
    """`model` is the one of the `sources` that sets the batches."""

    sources: Sequence[Source]
    model: Source
    weights: RescorerWeights
    language: Language
    task: Task

    def run(self, utterances: Sequence[Utterance], context: bool) -> list[list[ConfusionSet]]:
        """Each utterance's confusion sets. With `context`, the utterances are one document."""
        found: dict[Utterance, list[ConfusionSet]] = {utterance: [] for utterance in utterances}
        segments: list[Segment] = []
        for utterance in utterances:
            own = [Segment(utterance, window) for window in sentence_windows(utterance.view.tokens)]
            if self.language.is_correctable(utterance.view):
                segments += own
            elif sources := [each for each in self.sources if each.also_reads(utterance.view)]:
                found[utterance] += chain(*replace(self, sources=sources)._batch(own))
        for segment, sets in self._iterate(segments).items():
            found[segment.utterance] += sets
        self._pool(found)
        if context:
            add_pooled_features(utterances, list(found.values()))
            for sets in found.values():
                for confusion_set in sets:
                    rescore(confusion_set, self.weights)
        return list(found.values())

    def _iterate(self, segments: list[Segment]) -> dict[Segment, list[ConfusionSet]]:
        found = dict(zip(segments, self.model.in_batches(self._batch, segments), strict=True))
        if self.weights.second_iteration:
            lines = groupby(found.items(), lambda item: item[0].utterance)
            chosen = [reread for _, own in lines for reread in rereads(list(own))]
            more = self.model.in_batches(self._batch, [reread.again for reread in chosen])
            for reread, sets in zip(chosen, more, strict=True):
                found[reread.first] = reread.settled + sets
        return found

    def _pool(self, found: dict[Utterance, list[ConfusionSet]]) -> None:
        places = [(u, each, o) for u, sets in found.items() for each in sets for o in each.options]
        rows = [Weighed(utterance, o.candidate, o.features) for utterance, _, o in places]
        weigh, changed = partial(score, self.weights.pruning.candidate), set()
        for source in self.sources:
            pooled = source.pooled_features(rows, weigh)
            for (_, confusion_set, option), features in zip(places, pooled, strict=False):
                option.features |= features
                changed.add(confusion_set)
        for confusion_set in changed:
            rescore(confusion_set, self.weights)

    def _batch(self, segments: list[Segment]) -> list[list[ConfusionSet]]:
        sources = [source.read(segments) for source in self.sources]
        found = [confusion_sets(self._options(s, sources), self.weights) for s in segments]
        finalists = [
            (segment, confusion_set, option)
            for segment, sets in zip(segments, found, strict=True)
            for confusion_set, option in _pruned(segment, sets, self.weights.pruning_threshold)
        ]
        items = [(segment, option.candidate) for segment, _, option in finalists]
        costly = zip(*(source.costly_features(items) for source in sources), strict=True)
        for (_, confusion_set, option), parts in zip(finalists, costly, strict=True):
            if features := _joined(parts):
                best = max(confusion_set.keep, confusion_set.options[0].probability)
                option.costly = features | {"rank.behind": math.log(option.probability / best)}
        for confusion_set in dict.fromkeys(each for _, each, _ in finalists):
            rescore(confusion_set, self.weights)
        return found

    def _options(self, segment: Segment, sources: Sequence[Source]) -> list[Option]:
        detected = {i: p for source in sources for i, p in source.detect(segment).items()}
        proposed: dict[Candidate, Sequence[Source]] = {}
        for source in sources:
            for candidate in source.propose(segment, detected):
                proposed.setdefault(candidate, [source] if candidate.foreign else sources)
        second: Features = {"rank.second_iteration": 1} if segment.mended else {}
        return [
            Option(
                candidate,
                _joined([second, *(source.features(segment, candidate) for source in weighing)]),
                segment.line,
            )
            for candidate, weighing in proposed.items()
            if candidate.start in segment.window.owned
            and not any(map(candidate.overlaps, segment.mended))
            and is_allowed(segment.line, candidate, self.language, self.task)
        ]


def _pruned(
    segment: Segment, sets: list[ConfusionSet], threshold: float
) -> list[tuple[ConfusionSet, Option]]:
    hopeful = [
        (each, option)
        for each in sets
        if each.options[0].probability < _SURE and not each.options[0].candidate.foreign
        for option in each.options[:_FINALISTS]
        if option.probability >= threshold and not option.candidate.foreign
    ]
    budget = _FINALISTS + len(segment) // _TOKENS_A_PASS
    return nlargest(budget, hopeful, key=lambda pair: pair[1].probability)


def _joined(parts: Iterable[Features]) -> Features:
    joined: Features = {}
    for part in parts:
        joined |= part
    return joined
