"""The pair folders that a rescorer is fitted on, with whatever other evidence they hold."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from pydantic import Field, PositiveFloat, PositiveInt

from asrfix.correct.assembly import Evidence, aligned
from asrfix.correct.corrector import CHUNK
from asrfix.formats.blocks import Input
from asrfix.formats.decode_folder import has_lists
from asrfix.formats.nbest import NBest
from asrfix.formats.other_transcripts import OtherTranscript
from asrfix.formats.pairs import Pair
from asrfix.formats.readers import read_blocks
from asrfix.formats.tables import read_table
from asrfix.scoring.style import with_hypothesis_style
from asrfix.settings import Settings
from asrfix.sources.reference import as_references
from asrfix.sources.terms import Terms
from asrfix.sources.utterance import Utterance
from asrfix.text.alignment import Tokens
from asrfix.text.view import tokenise


class FitSet(Settings):
    """A pair folder. Its n-best lists, `terms.txt` and `also/*` are used, if it has them.

    With `documents`, so is each one's `reference/DOCUMENT.txt`.
    """

    pairs: Path
    weight: PositiveFloat = 1.0
    # The share of the recogniser's errors that still stand in the references.
    overlooked: float = Field(default=0.0, ge=0, lt=1)
    # Read each document with context. An id's part before its last hyphen names its document.
    documents: bool = False
    # Correct the references, so that the fit meets right text.
    right_text: bool = False
    # Count differences of numerals and case as errors, as a set with terms always does.
    verbatim: bool = False
    # How many hypotheses of a list to use, and whether with their scores.
    nbest: PositiveInt | None = None
    scores: bool = True
    # About this many lines, from the start of each document.
    lines: PositiveInt | None = None


def _inputs(fit_set: FitSet, references: dict[str, str]) -> dict[str, str | NBest]:
    if fit_set.right_text:
        return dict(references)
    if not has_lists(fit_set.pairs):
        return {name: row.text for name, row in read_table(fit_set.pairs / "hyp").items()}
    rows = (row for block in read_blocks(Input(fit_set.pairs)) for row in block.transcripts)
    lists = {
        row.id: (row.nbest or NBest([row.text])).first(fit_set.nbest) for row in rows if row.id
    }
    return {name: each if fit_set.scores else NBest(each.texts) for name, each in lists.items()}


def _groups(fit_set: FitSet, ids: list[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for name in ids:
        groups[name.rpartition("-")[0]].append(name)
    share = min((fit_set.lines or len(ids)) / (len(ids) or 1), 1)
    kept = {document: names[: math.ceil(share * len(names))] for document, names in groups.items()}
    return kept if fit_set.documents else {"": list(chain(*kept.values()))}


def documents(fit_set: FitSet) -> Iterator[tuple[Evidence, list[Tokens]]]:
    """What `correct_many` would be given, and each line's reference."""
    folder = fit_set.pairs
    references = {name: row.text for name, row in read_table(folder / "ref").items()}
    inputs = _inputs(fit_set, references)
    terms = Terms.read(folder / "terms.txt") if (folder / "terms.txt").is_file() else None
    also = list(map(read_table, sorted(folder.glob("also/*"))))
    for document, names in _groups(fit_set, [n for n in inputs if n in references]).items():
        related = folder / "reference" / f"{document}.txt"
        material = as_references([related] if related.is_file() else [])
        lines = [Utterance.of(inputs[name], number) for number, name in enumerate(names)]
        pairs = (
            Pair(line.view.text, references[name]) for line, name in zip(lines, names, strict=True)
        )
        # Case is a term's to mend, so a set with terms keeps its references as they are.
        meant: list[Tokens] = [
            tokenise((pair if terms or fit_set.verbatim else with_hypothesis_style(pair)).reference)
            for pair in pairs
        ]
        others = [[table[name].text for name in names if name in table] for table in also]
        transcripts = aligned(lines, [OtherTranscript(o, must_match=False) for o in others])
        # Pooled votes would count a transcript's word twice, and most runs with one have none.
        context = fit_set.documents and not also
        for start in range(0, len(lines), CHUNK):
            part = slice(start, start + CHUNK)
            yield Evidence(lines[part], terms, context, transcripts, material), meant[part]
