"""Fit the rescorer's weights to confusion sets whose references are known."""

import logging
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from rapidfuzz.distance import Levenshtein

from asrfix.correct.corrector import Corrector
from asrfix.correct.rescorer import ConfusionSet, Option
from asrfix.models.rescorer_weights import Weights
from asrfix.text.alignment import Tokens
from asrfix.training.fit_sets import FitSet, documents
from asrfix.training.likelihood import Example, fitted_weights, with_hidden_layer

log = logging.getLogger(__name__)


@dataclass
class Examples:
    pruning: list[Example]
    final: list[Example]


def _words(tokens: Tokens) -> list[str]:
    return [token for token in tokens if token[0].isalnum()]


def gains(line: Tokens, reference: Tokens, options: Iterable[Option]) -> list[int]:
    """Punctuation does not count, and case only where a term would change nothing else."""
    meant, found = _words(reference), []

    def errors(tokens: Tokens, cased: bool) -> int:
        sides = (_words(tokens), meant)
        return Levenshtein.distance(
            *(side if cased else list(map(str.lower, side)) for side in sides)
        )

    for option in options:
        new = [
            *line[: option.candidate.start],
            *option.candidate.tokens,
            *line[option.candidate.end :],
        ]
        cased = "".join(new).lower() == "".join(line).lower() and len(new) == len(line)
        found.append(errors(line, cased) - errors(new, cased))
    return found


def labelled(
    corrector: Corrector, fit_set: FitSet
) -> Iterator[tuple[ConfusionSet, dict[Option, int]]]:
    """Run the pipeline as inference does, so that the features are the same."""
    for evidence, references in documents(fit_set):
        found = zip(
            evidence.utterances, references, corrector.confusion_sets(evidence), strict=True
        )
        for utterance, reference, sets in found:
            for each in sets:
                own = gains(utterance.view.tokens, reference, each.options)
                yield each, dict(zip(each.options, own, strict=True))


def collect(corrector: Corrector, sets: Sequence[FitSet]) -> Examples:
    examples = Examples([], [])
    for fit_set in sets:
        log.info("Reading %s", fit_set.pairs)
        trust = fit_set.weight, fit_set.overlooked
        for each, gain in labelled(corrector, fit_set):
            rows = [option.features for option in each.options]
            examples.pruning.append(Example(rows, list(gain.values()), *trust))
            if finalists := each.finalists:
                rows = [option.features | option.costly for option in finalists]
                examples.final.append(Example(rows, [gain[o] for o in finalists], *trust))
    return examples


def fit_rescorer(
    corrector: Corrector,
    sets: Sequence[FitSet],
    rounds: int = 1,
    only: Collection[str] = (),
    hidden_units: int = 0,
) -> Corrector:
    """The weights decide what is pruned, so a further round sees the sets that they really give.

    With `hidden_units` the hidden layer is fitted afresh. Otherwise it stays as it is.
    """
    start = corrector.weights
    linear = Weights(candidate=start.final.candidate, none=start.final.none)
    for _ in range(rounds if sets else 0):
        examples = collect(corrector, sets)
        final = fitted_weights(examples.final, linear if hidden_units else start.final, only)
        weights = start.with_stages(
            fitted_weights(examples.pruning, start.pruning, only),
            with_hidden_layer(examples.final, final, hidden_units),
        )
        corrector = replace(corrector, weights=weights)
    return corrector
