"""Another transcript of the same speech, and which lines its ids or times point to."""

from bisect import bisect_left
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from asrfix.formats.blocks import HIDDEN, Input, Transcript
from asrfix.formats.readers import implied_format, read_blocks
from asrfix.formats.references import DOCUMENTS, read_reference
from asrfix.formats.transcripts import STARTS_WITH_ID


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


GivenTranscript = OtherTranscript | Sequence[str]


def as_others(given: Iterable[GivenTranscript]) -> list[OtherTranscript]:
    others = []
    for number, each in enumerate(given):
        other = each if isinstance(each, OtherTranscript) else OtherTranscript(each)
        if isinstance(other.lines, str) or not all(isinstance(x, str) for x in other.lines):
            raise TypeError("also takes a list of transcripts, each a list of lines")
        others.append(replace(other, name=other.name or f"also[{number}]"))
    return others


def read_other(path: Path, first: Input) -> list[Transcript]:
    """Its name gives its format. Failing that, it is read as the `first` file is."""
    own = implied_format(Input(path))
    if path.suffix.lower() in DOCUMENTS or not (own or first.format):
        lines = read_reference(path).splitlines()
        return [Transcript(number, "", line, []) for number, line in enumerate(lines, 1)]
    name = "text" if (own or first.format) == "kaldi" else own or first.format
    field = first.field if name == (first.format or implied_format(first)) else None
    blocks = read_blocks(Input(path, name, field, first.encoding))
    return [row for block in blocks for row in block.transcripts]


def paired(firsts: Sequence[Transcript], rows: Sequence[Transcript], name: str) -> OtherTranscript:
    """Pair `rows` with the lines to correct: by their times, or else by their ids."""
    by_id = {first.id: number for number, first in enumerate(firsts) if first.id}
    starts = sorted((first.times[0], n) for n, first in enumerate(firsts) if first.times)

    def counterpart(row: Transcript) -> int | None:
        if not (times := row.times) or not starts:
            return by_id.get(row.id)
        after = bisect_left(starts, (times[0], 0))
        return min(starts[max(after - 1, 0) : after + 1], key=lambda s: abs(s[0] - times[0]))[1]

    rows = _with_ids([row for row in rows if row.text.strip()], by_id)
    lines = [row.text.replace(HIDDEN, "") for row in rows]
    return OtherTranscript(lines, name, list(map(counterpart, rows)))


def _with_ids(rows: list[Transcript], known: Container[str]) -> list[Transcript]:
    """A script and a Kaldi table may have the same kind of name, so their lines tell which."""
    fields = [[*row.text.split(maxsplit=1), ""] for row in rows]
    shared = 2 * sum(own[0] in known for own in fields) > len(rows)
    numbered = all(STARTS_WITH_ID.match(row.text) for row in rows)
    if any(row.id or row.times for row in rows) or not (shared or numbered):
        return rows
    return [replace(row, id=own[0], text=own[1]) for row, own in zip(rows, fields, strict=True)]
