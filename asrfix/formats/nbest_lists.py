"""N-best lists in tables: Kaldi's `id-1`, `id-2`, and ESPnet's `<n>best_recog`."""

import math
import re
from collections.abc import Iterator
from pathlib import Path

from asrfix.errors import AsrfixError
from asrfix.formats.blocks import Block, Input
from asrfix.formats.decode_folder import ranks, read_best, read_rank
from asrfix.formats.line_formats import kaldi_block
from asrfix.formats.nbest import LONGEST_LIST, NBest
from asrfix.formats.segments import Segment
from asrfix.formats.tables import check_same_ids, read_table

_RANKED = re.compile(r"(.+)-([0-9]{1,9})")
_TENSOR = re.compile(r"tensor\(([^,)]*).*\)")


def _score(path: Path, row: Segment) -> float:
    """ESPnet writes `tensor(-1.78)`, on a GPU with a device."""
    text = row.text.strip()
    try:
        score = float(found[1] if (found := _TENSOR.fullmatch(text)) else text)
    except ValueError:
        score = math.nan
    if not math.isfinite(score):
        raise AsrfixError(f"{path}:{row.line}: '{text[:40]}' is no score; expected a finite number")
    return score


def read_kaldi_lists(source: Input) -> Iterator[Block]:
    rows = read_table(source.path, source.encoding)
    lists: dict[str, dict[int, Segment]] = {}
    for name, row in rows.items():
        if not (found := _RANKED.fullmatch(name)):
            raise source.error(row.line, f"'{name[:40]}' has no rank; expected ids such as utt-1")
        candidates = lists.setdefault(found[1], {})
        if candidates.setdefault(int(found[2]), row) is not row or len(candidates) > LONGEST_LIST:
            raise source.error(row.line, f"a list holds each rank once, and at most {LONGEST_LIST}")
    totals = dict.fromkeys(rows, 0.0)
    for sign, paths in ((1, source.scores), (-1, source.costs)):
        for path in paths:
            check_same_ids(source.path or Path("stdin"), rows, path, table := read_table(path))
            for name, row in table.items():
                totals[name] += sign * _score(path, row)
    for name, candidates in lists.items():
        ranked = [candidates[rank] for rank in sorted(candidates)]
        if min(candidates) > 1:
            raise source.error(ranked[0].line, f"'{name}' has no first candidate, {name}-1")
        scores = [totals[row.id] for row in ranked] if source.scores or source.costs else None
        yield kaldi_block(ranked[0].line, name, NBest([row.text for row in ranked], scores))


def read_decode_folder(source: Input) -> Iterator[Block]:
    folder = source.path or Path()
    best, listed = list(read_best(folder)), ranks(folder)[:LONGEST_LIST]
    texts, scores = ([read_rank(folder, n, name) for n in listed] for name in ("text", "score"))
    for row in best:
        found = [
            (t[row.id], s.get(row.id)) for t, s in zip(texts, scores, strict=True) if row.id in t
        ]
        # A merged text that was edited afterwards no longer belongs to the lists.
        if not found or found[0][0][1].text.split() != row.text.split():
            yield kaldi_block(row.line, row.id, NBest([row.text]))
            continue
        values = [_score(*score) for _, score in found if score]
        if values and (unscored := [text for text, score in found if not score]):
            raise AsrfixError(f"{unscored[0][0]}:{unscored[0][1].line}: '{row.id}' has no score")
        candidates = [row.text, *(text.text for (_, text), _ in found[1:])]
        yield kaldi_block(row.line, row.id, NBest(candidates, values or None))
