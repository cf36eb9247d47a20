"""Write the alignment of pair folders for inspection or for other trainers."""

import json
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from asrfix.data.examples import Example
from asrfix.data.pairs import read_pairs
from asrfix.files import text_writer
from asrfix.text.alignment import count_ngrams
from asrfix.text.view import tokenise


def write_durations(folders: Sequence[Path], path: Path) -> None:
    """Write one JSON object for every pair, in order. The references supply the n-gram counts."""
    pairs = chain.from_iterable(map(read_pairs, folders))
    counts = count_ngrams(tokenise(pair.reference) for pair in pairs)
    with text_writer(path) as stream:
        for pair in chain.from_iterable(map(read_pairs, folders)):
            example = Example.of(tokenise(pair.hypothesis), tokenise(pair.reference), counts)
            row = {name: getattr(example, name) for name in ("source", "target", "durations")}
            stream.write(json.dumps(row, ensure_ascii=False) + "\n")
