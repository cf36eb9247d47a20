"""MaxMatch: read an output as the edits that agree best with an annotator's.

The official scorer lists every way to merge steps into an edit, which can take minutes for one
garbled sentence. Here the path carries its open edit as state, so the time follows the lattice.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from asrfix.formats.blocks import Input
from asrfix.formats.segments import read_segments
from asrfix.scoring.tasks.counts import Counts
from asrfix.scoring.tasks.m2_file import GoldEdit, Sentence, read_m2
from asrfix.text.alignment import Tokens

_BETA, _MOST_UNCHANGED = 0.5, 2
# One number orders paths by most matches, then fewest steps, then fewest edits.
_STEP, _MATCH = 10**5, -(10**10)
_BETWEEN_EDITS = -1

Vertex = tuple[int, int]
# For each vertex, the steps that leave it, and whether each copies a token.
Lattice = dict[Vertex, dict[Vertex, bool]]


def _lattice(source: Tokens, output: Tokens) -> Lattice:
    """The steps on any cheapest path, with a substitution costing one and costing two."""
    last = len(source), len(output)
    lattice: Lattice = defaultdict(dict, {last: {}})
    for swap in (1, 2):
        table = [list(range(len(output) + 1))]
        for i, token in enumerate(source, 1):
            row, above = [i], table[-1]
            for j, other in enumerate(output):
                row.append(min(above[j] + swap * (token != other), above[j + 1] + 1, row[j] + 1))
            table.append(row)
        waiting, seen = [last], {last}
        while waiting:
            i, j = vertex = waiting.pop()
            same = bool(i and j) and source[i - 1] == output[j - 1]
            for a, b, cost in ((i - 1, j - 1, swap * (not same)), (i - 1, j, 1), (i, j - 1, 1)):
                if a >= 0 and b >= 0 and table[a][b] + cost == table[i][j]:
                    lattice[a, b][vertex] = not cost
                    if (a, b) not in seen:
                        seen.add((a, b))
                        waiting.append((a, b))
    return dict(sorted(lattice.items()))


def _joins(lattice: Lattice, first: Vertex, last: Vertex) -> bool:
    """Whether the steps between two vertices can make one edit."""
    reached = {(first, 0)}
    while reached:
        reached = {
            (vertex, unchanged + copies)
            for start, unchanged in reached
            for vertex, copies in lattice[start].items()
            if vertex[0] <= last[0]
            and vertex[1] <= last[1]
            and unchanged + copies <= _MOST_UNCHANGED
        }
        if any(vertex == last for vertex, _ in reached):
            return True
    return False


def _matches(
    lattice: Lattice, source: Tokens, output: Tokens, gold: Sequence[GoldEdit]
) -> Iterator[tuple[Vertex, Vertex]]:
    for start, end, corrections in gold:
        for text in set(corrections) - {tuple(source[start:end])}:
            for j in range(len(output) - len(text) + 1):
                first, last = (start, j), (end, j + len(text))
                fits = first in lattice and tuple(output[j : j + len(text)]) == text
                if fits and _joins(lattice, first, last):
                    yield first, last


def _count(lattice: Lattice, source: Tokens, output: Tokens, gold: Sequence[GoldEdit]) -> Counts:
    jumps = defaultdict(list)
    for first, last in _matches(lattice, source, output, gold):
        jumps[first].append(last)
    # By vertex and by the unchanged tokens of the open edit: the cost, and the matches taken.
    best: defaultdict[Vertex, dict[int, tuple[int, tuple]]] = defaultdict(dict)
    best[0, 0][_BETWEEN_EDITS] = 0, ()

    def offer(vertex: Vertex, state: int, cost: int, taken: tuple) -> None:
        if state not in (states := best[vertex]) or cost < states[state][0]:
            states[state] = cost, taken

    for vertex, steps in lattice.items():
        states = best.pop(vertex)
        cost, taken = min(states.values(), key=lambda path: path[0])
        for last in jumps.get(vertex, ()):
            offer(last, _BETWEEN_EDITS, cost + _MATCH + 1, (*taken, (vertex, last)))
        for following, copies in steps.items():
            offer(following, _BETWEEN_EDITS if copies else 0, cost + _STEP + (not copies), taken)
            for unchanged, (its_cost, its_taken) in states.items():
                if unchanged != _BETWEEN_EDITS and unchanged + copies <= _MOST_UNCHANGED:
                    offer(following, unchanged + copies, its_cost + _STEP, its_taken)

    hits = unused = 0
    for (start, j), (end, k) in taken:
        for number, edit in enumerate(gold[unused:], unused):
            if edit[:2] == (start, end) and tuple(output[j:k]) in edit.corrections:
                hits, unused = hits + 1, number + 1
                break
    return Counts(hits, cost % _STEP, len(gold))


def _merit(total: Counts) -> tuple[float, int, float]:
    burden = _BETA**2 * total.gold + total.proposed
    return (1 + _BETA**2) * total.hits / burden if burden else 1.0, total.hits, -burden


def score_m2(truth: Input, output: Input) -> dict[str, Any]:
    sentences = read_m2(truth)
    lines = [row.text.split() for row in read_segments(output.path, "text", output.encoding)]
    if len(lines) < len(sentences) or any(lines[len(sentences) :]):
        raise output.error(
            None, f"{len(lines)} lines for the {len(sentences)} sentences of {truth.path}"
        )
    return compare_sentences(sentences, lines)


# Trying many thresholds scores the same outputs over and over.
@lru_cache(20_000)
def _by_annotator(sentence: Sentence, output: Tokens) -> list[Counts]:
    lattice, annotators = _lattice(sentence.tokens, output), sentence.annotators
    golds = [annotators[number] for number in sorted(annotators)] or [[]]
    return [_count(lattice, sentence.tokens, output, gold) for gold in golds]


def compare_sentences(sentences: Sequence[Sentence], lines: Sequence[Tokens]) -> dict[str, Any]:
    total = Counts(0, 0, 0)
    for sentence, line in zip(sentences, lines, strict=False):
        counts = _by_annotator(sentence, tuple(line))
        # The annotator is the one who serves the running total best.
        total = max(
            (Counts(*map(sum, zip(total, each, strict=True))) for each in counts), key=_merit
        )
    return {"metric": "m2", "beta": _BETA, **total.scores(_BETA, if_none=100.0)}
