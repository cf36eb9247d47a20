"""What a recogniser's errors look like, measured from its pairs."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from pydantic import Field, NonNegativeInt

from asrfix.errors import AsrfixError
from asrfix.formats.lines import read_text
from asrfix.formats.pairs import Pair
from asrfix.settings import Settings, Share, validate_json
from asrfix.text.alignment import token_edits
from asrfix.text.view import tokenise

Counts = dict[str, NonNegativeInt]


class NoiseProfile(Settings):
    """Rates are per reference token. The defaults are those of FastCorrect's released script."""

    substitution_rate: Share = 0.12
    deletion_rate: Share = 0.015
    insertion_rate: Annotated[float, Field(ge=0)] = 0.015
    # The share of inserted tokens that repeat a neighbour.
    repeat_share: Share = 0.1
    # Mandarin only. The share of repeats that are said three times, of substitutions that take
    # their neighbour along, and of the particles 得 and 地 that are written 的.
    stutter_share: Share = 0.0
    run_share: Share = 0.0
    particle_share: Share = 0.0
    # Reference token -> the tokens written in its place.
    substituted: dict[str, Counts] = Field(default_factory=dict)
    inserted: Counts = Field(default_factory=dict)

    @property
    def error_rate(self) -> float:
        return self.substitution_rate + self.deletion_rate + self.insertion_rate

    def scaled_to(self, error_rate: float) -> "NoiseProfile":
        """The same mix of errors, at another total rate."""
        if not 0 <= error_rate <= 1:
            raise AsrfixError(f"an error rate is a share from 0 to 1, not {error_rate}")
        factor = error_rate / (self.error_rate or 1)
        rates = ("substitution_rate", "deletion_rate", "insertion_rate")
        return self.model_copy(update={rate: getattr(self, rate) * factor for rate in rates})

    @classmethod
    def read(cls, path: Path | None) -> "NoiseProfile":
        return validate_json(cls, read_text(path), path) if path else cls()


def measure(pairs: Iterable[Pair]) -> NoiseProfile:
    substituted: dict[str, Counter[str]] = {}
    inserted: Counter[str] = Counter()
    tokens = deletions = repeats = 0
    for pair in pairs:
        hypothesis, reference = tokenise(pair.hypothesis), tokenise(pair.reference)
        tokens += len(reference)
        for position, written, meant in token_edits(hypothesis, reference):
            if written and meant:
                substituted.setdefault(meant, Counter())[written] += 1
            elif meant:
                deletions += 1
            elif hypothesis[max(position - 1, 0) : position + 2].count(written) > 1:
                repeats += 1
            else:
                inserted[written] += 1
    if not tokens:
        raise AsrfixError("the pairs have no reference text; check their `ref` files")
    insertions = inserted.total() + repeats
    return NoiseProfile(
        substitution_rate=sum(counts.total() for counts in substituted.values()) / tokens,
        deletion_rate=deletions / tokens,
        insertion_rate=insertions / tokens,
        repeat_share=repeats / max(insertions, 1),
        substituted={meant: dict(counts) for meant, counts in substituted.items()},
        inserted=dict(inserted),
    )
