"""Another transcript of the same speech, and which lines its ids or times point to."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from asrfix.formats.blocks import Transcript


@dataclass(frozen=True)
class OtherTranscript:
    """A second recogniser's text, a script or a rewrite. Its lines may be cut anywhere.

    Attributes:
        name: What to call it if it is refused.
        counterparts: For each line, the index of the line to correct that it probably goes with,
            or None. They are only hints, and count where the two lines sound alike.
        must_match: Whether to refuse it if it is not a transcript of this speech.
    """

    lines: Sequence[str]
    name: str = ""
    counterparts: Sequence[int | None] = ()
    must_match: bool = True

    @classmethod
    def beside(
        cls, firsts: Sequence[Transcript], rows: Sequence[Transcript], name: str
    ) -> "OtherTranscript":
        """Pair `rows` with the lines to correct: by their times, or else by their ids."""
        by_id = {first.id: number for number, first in enumerate(firsts) if first.id}
        starts = sorted((first.times[0], n) for n, first in enumerate(firsts) if first.times)

        def counterpart(row: Transcript) -> int | None:
            if not (times := row.times) or not starts:
                return by_id.get(row.id)
            after = bisect_left(starts, (times[0], 0))
            return min(starts[max(after - 1, 0) : after + 1], key=lambda s: abs(s[0] - times[0]))[1]

        return cls([row.text for row in rows], name, list(map(counterpart, rows)))
