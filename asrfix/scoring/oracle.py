"""The best that choosing from n-best lists could do."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from asrfix.scoring.score import percent_of
from asrfix.scoring.units import Units


def oracle_error_rate(
    references: Sequence[str], lists: Sequence[Sequence[str]], units: Units
) -> float | None:
    meant = list(map(units.split, references))
    errors = sum(
        min(
            Levenshtein.distance(reference, units.split(text, written), score_hint=0)
            for text in texts
        )
        for reference, written, texts in zip(meant, references, lists, strict=True)
    )
    return percent_of(errors, sum(map(len, meant)))
