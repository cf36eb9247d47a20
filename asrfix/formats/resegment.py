"""Cut a transcript again where the reference's lines end."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from rapidfuzz.distance import Levenshtein

from asrfix.text.view import View, tokenise


def resegmented(texts: Sequence[str], references: Sequence[str]) -> list[str]:
    """Align the two as wholes. Extra text between two lines goes to the first."""
    view, lines = View.of(" ".join(texts)), [tokenise(line.lower()) for line in references]
    meant, written = [token for line in lines for token in line], list(map(str.lower, view.tokens))
    # For each token of the reference, where its counterpart starts.
    places = []
    for block in Levenshtein.opcodes(meant, written, score_hint=len(meant) // 8):
        size, step = block.src_end - block.src_start, block.tag != "delete"
        places += [block.dest_start + step * i for i in range(size)]
    offsets = [*(start for start, _ in view.spans), len(view.text)]
    places.append(len(written))
    cuts = [offsets[places[end]] for end in accumulate(map(len, lines))]
    return [view.text[start:end].strip() for start, end in pairwise([0, *cuts])]
