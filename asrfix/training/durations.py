"""The alignment of pairs, for inspection or for other trainers."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from asrfix.files import text_writer
from asrfix.formats.pairs import Pair
from asrfix.models.examples import Example
from asrfix.text.alignment import NGRAM_LINES, count_ngrams
from asrfix.text.view import tokenise


def aligned(pairs: Iterable[Pair]) -> Iterator[Example]:
    """Align each pair, in order. The first references supply the n-gram counts."""
    rest = ((tokenise(pair.hypothesis), tokenise(pair.reference)) for pair in pairs)
    first = list(islice(rest, NGRAM_LINES))
    counts = count_ngrams(target for _, target in first)
    return (Example.of(source, target, counts) for source, target in chain(first, rest))


def write_durations(pairs: Iterable[Pair], path: Path) -> None:
    with text_writer(path) as stream:
        for example in aligned(pairs):
            row = {name: getattr(example, name) for name in ("source", "target", "durations")}
            stream.write(json.dumps(row, ensure_ascii=False) + "\n")
