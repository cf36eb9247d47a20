"""Candidates and features from the default architecture, the phonetic BERT."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from asrfix.lang.zh.pinyin import Floats
from asrfix.models.masking import MASK
from asrfix.models.phonetic_bert.passes import FirstPass, PhoneticModel, Variant, Verified
from asrfix.sources.base import Candidate, Detected, Features, Segment, Source, log_odds
from asrfix.text.spans import Span, TokenEdit

# Fewer than one in a hundred of the changes below these probabilities is right.
_LEAST_ERROR, _LEAST_GAP, _LEAST_OUTCOME, _LEAST_RUN = 0.01, 0.1, 0.002, 0.0005
# The outcomes proposed at one position, and the adjacent positions that change together.
_OUTCOMES, _LONGEST_RUN = 5, 3
# Differences below this log-probability are noise.
_FLOOR = -12.0
# A weak recogniser's lines hardly ever reach this error rate, and random characters mostly do.
# Each line counts as a few right tokens longer, so that a short one is not given up on.
_GARBLED, _RIGHT_TOKENS = 0.3, 8
# Tokens on each side that count as a change's context: about a clause, whatever the line's length.
_CONTEXT = 12


@dataclass(frozen=True)
class ModelSource(Source):
    """`read` gives one that holds a batch's first passes, and the masked passes of its gaps."""

    model: PhoneticModel
    passes: dict[Segment, FirstPass] = field(default_factory=dict)
    fillings: dict[Segment, dict[int, Floats]] = field(default_factory=dict)

    def in_batches[Result](
        self, work: Callable[[list[Segment]], list[Result]], segments: Sequence[Segment]
    ) -> list[Result]:
        return self.model.reader.in_batches(work, segments)

    def read(self, segments: Sequence[Segment]) -> "ModelSource":
        firsts = self.model.first_pass([segment.tokens for segment in segments])
        passes, least = dict(zip(segments, firsts, strict=True)), math.log(_LEAST_GAP)
        # The first pass can tell that a character is missing, but not which.
        legible = [segment for segment in segments if not _is_garbled(passes[segment])]
        gaps = [(s, i) for s in legible for i, odds in enumerate(passes[s].gaps) if odds > least]
        masked = [Variant(passes[s], (TokenEdit(i, "", MASK),)) for s, i in gaps]
        fillings: dict[Segment, dict[int, Floats]] = {segment: {} for segment in segments}
        for (segment, i), outcomes in zip(gaps, self.model.masked_pass(masked), strict=True):
            fillings[segment][i] = outcomes
        return ModelSource(self.model, passes, fillings)

    def detect(self, segment: Segment) -> Detected:
        first, index = self.passes[segment], self.model.sounds.index
        if _is_garbled(first):
            return {}
        errors = ((i, -math.expm1(o[index[first.tokens[i]]])) for i, o in first.outcomes.items())
        return {segment.window.start + i: p for i, p in errors if p >= _LEAST_ERROR}

    def propose(self, segment: Segment, detected: Detected) -> Iterator[Candidate]:
        line, shift, outcomes = segment.line, segment.window.start, self.passes[segment].outcomes
        options = {i: self._likeliest(outcomes[i - shift], line[i]) for i in detected}
        for start in options:
            for end in range(start + 1, start + _LONGEST_RUN + 1):
                if end - 1 not in options:
                    break
                # The longer a run, the fewer outcomes of each position take part.
                most = _OUTCOMES // (end - start)
                for run in product(*(options[i][:most] for i in range(start, end))):
                    texts, scores = zip(*run, strict=True)
                    if sum(scores) > math.log(_LEAST_RUN):
                        yield Candidate.minimal(
                            line, Span(start, end), filter(None, texts), "model"
                        )
        for i, filling in self.fillings[segment].items():
            for new, _ in self._likeliest(filling, "")[:_LONGEST_RUN]:
                yield Candidate(shift + i, shift + i, (new,))

    def _likeliest(self, outcomes: Floats, written: str) -> list[tuple[str, float]]:
        characters = self.model.sounds.characters
        likely = np.flatnonzero(outcomes > math.log(_LEAST_OUTCOME))
        best = likely[np.argsort(-outcomes[likely])][: _OUTCOMES + 1].tolist()
        found = ((characters[i : i + 1], float(outcomes[i])) for i in best)
        return [(text, score) for text, score in found if text != written][:_OUTCOMES]

    def _of(self, outcomes: Floats, token: str) -> float:
        """A token that the model does not know has no probability, which `unknown_*` stand for."""
        index = self.model.sounds.index.get(token) if token else -1
        return 0.0 if index is None else max(float(outcomes[index]), _FLOOR)

    def _edits(self, segment: Segment, candidate: Candidate) -> tuple[TokenEdit, ...]:
        """Those that lie in the segment, with its positions."""
        shift = segment.window.start
        moved = (TokenEdit(i - shift, old, new) for i, old, new in candidate.edits(segment.line))
        return tuple(e for e in moved if 0 <= e.position <= len(segment) - bool(e.old))

    def features(self, segment: Segment, candidate: Candidate) -> Features:
        first, known = self.passes[segment], self.model.sounds.index
        if not (edits := self._edits(segment, candidate)):
            return {}
        found: Features = defaultdict(float)
        for i, old, new in edits:
            if new and new not in known:
                found["model.unknown_new"] += 1
            if not old:
                filling = self.fillings[segment].get(i)
                found["model.gap"] += first.gaps[i]
                found["model.unfilled"] += filling is None
                found["model.filling"] += 0 if filling is None else self._of(filling, new)
            elif old not in known:
                found["model.unknown_old"] += 1
            else:
                outcomes = self.model.outcomes_at(first, i)
                found["model.new"] += (of_new := self._of(outcomes, new))
                found["model.old"] += (of_old := self._of(outcomes, old))
                found["model.keep_tag"] += log_odds(first.kept[i])
                # The candidate's share of the alternatives, however unlikely an error is.
                share = math.exp(of_new) / -math.expm1(min(of_old, -1e-5))
                found["model.share"] += min(share, 1) / len(edits)
                found["model.deletion_odds"] += 0 if new else of_new - of_old
        found["model.probability"] = math.exp(found["model.new"] + found["model.filling"])
        left, right = _sides(first.kept, edits)
        found["model.adjacent_error"] = -sum(map(math.expm1, [*left[-1:], *right[:1]]))
        found["model.context_errors"] = math.log1p(-sum(map(math.expm1, [*left, *right])))
        return found

    def costly_features(self, items: Sequence[tuple[Segment, Candidate]]) -> list[Features]:
        variants = [Variant(self.passes[s], self._edits(s, candidate)) for s, candidate in items]
        # Each edit is masked in turn, with the others made. Candidates at one place share a pass.
        masks = [
            {
                edit: Variant(first, (*edits[:i], edit._replace(new=MASK), *edits[i + 1 :]))
                for i, edit in enumerate(edits[:_LONGEST_RUN])
            }
            for first, edits in variants
        ]
        distinct = list(dict.fromkeys(variant for each in masks for variant in each.values()))
        masked = dict(zip(distinct, self.model.masked_pass(distinct), strict=True))
        verified = iter(self.model.verification_pass([v for v in variants if v.edits]))
        results = []
        for variant, own in zip(variants, masks, strict=True):
            new = sum(self._of(masked[own[edit]], edit.new) for edit in own)
            old = sum(self._of(masked[own[edit]], edit.old) for edit in own)
            found = {"model.masked_new": new, "model.masked_old": old}
            found["model.masked_new_probability"] = math.exp(new)
            found["model.masked_old_probability"] = math.exp(old)
            # The masked pass favours dropping any repetition, so that gets a weight of its own.
            repeats = [
                e
                for e in own
                if not e.new and e.old in variant.first.tokens[e.position - 1 : e.position]
            ]
            found["model.masked_repeat_probability"] = math.exp(new) * bool(repeats)
            # A flat distribution says that the context settles nothing.
            found["model.masked_best"] = sum(float(masked[own[edit]].max()) for edit in own)
            results.append(found | _verification_features(variant, next(verified)) if own else {})
        return results


def _is_garbled(first: FirstPass) -> bool:
    """Whether too little is right for context to settle anything. Such text is left as it is."""
    return -sum(map(math.expm1, first.kept)) > _GARBLED * (len(first.kept) + _RIGHT_TOKENS)


def _sides(kept: list[float], edits: Sequence[TokenEdit]) -> tuple[list[float], list[float]]:
    start, end = edits[0].position, edits[-1].position + bool(edits[-1].old)
    return kept[max(start - _CONTEXT, 0) : start], kept[end : end + _CONTEXT]


def _verification_features(variant: Variant, verified: Verified) -> Features:
    """How surely the model keeps the new tokens and their neighbours, against before."""
    (first, edits), (window, kept, trust) = variant, verified
    start, end = edits[0].position, edits[-1].position + bool(edits[-1].old)
    inside = slice(start - window.start, len(kept) - (window.end - end))
    left, right = kept[: inside.start][-_CONTEXT:], kept[inside.stop :][:_CONTEXT]
    old_left, old_right = _sides(first.kept, edits)
    now_left = old_left[: len(old_left) - len(left)] + left
    now_right = right + old_right[len(right) :]

    def gain(reach: int) -> float:
        now, old = now_left[-reach:] + now_right[:reach], old_left[-reach:] + old_right[:reach]
        return sum(map(log_odds, now)) - sum(map(log_odds, old))

    return {
        "model.verified_keep": sum(kept[inside]),
        "model.verified_probability": math.exp(sum(kept[inside])),
        "model.verified_keep_odds": sum(map(log_odds, kept[inside])),
        "model.verified_trust": sum(trust[inside]),
        "model.verified_adjacent": log_odds(min([*left[-1:], *right[:1]], default=0.0)),
        "model.adjacent_gain": gain(1),
        "model.nearby_gain": gain(2),
        "model.clean_context": math.exp(sum(now_left) + sum(now_right)),
    }
