"""The best that choosing from n-best lists could do."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from asrfix.scoring.units import Units


def oracle_error_rate(
    references: Sequence[str], lists: Sequence[Sequence[str]], units: Units
) -> float:
    meant = list(map(units.split, references))
    errors = sum(
        min(Levenshtein.distance(reference, units.split(text, written)) for text in texts)
        for reference, written, texts in zip(meant, references, lists, strict=True)
    )
    return 100 * errors / sum(map(len, meant))
