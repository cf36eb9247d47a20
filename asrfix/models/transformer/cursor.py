"""Follow an output along its source. That place guides the pointer, and starts the draft."""

from collections.abc import Sequence

from asrfix.models.transformer.symbols import BLANK, MASKED

# Where a written symbol is looked for, from the cursor. Ahead means that some were left out.
_SEARCH = (0, 1, -1, 2, -2, 3)


def cursors(source: Sequence[int], output: Sequence[int]) -> list[int]:
    """For each prefix of `output`, the empty one included, the source position that comes next.

    Only the prefix is consulted, so training sees what decoding will.
    """
    length, cursor, replaced, found = len(source), 0, False, [0]
    for symbol in output:
        if symbol == BLANK:
            # A blank passes over a token, unless a replacement has just done so.
            at = cursor - replaced
        elif cursor < length and source[cursor] in (symbol, MASKED):
            at = cursor
        else:
            near = (cursor + step for step in _SEARCH if 0 <= cursor + step < length)
            # A symbol that is nowhere near took the place of the one under the cursor.
            at = next((i for i in near if source[i] == symbol), cursor)
        replaced = symbol != BLANK and at < length and source[at] != symbol
        cursor = min(at + 1, length)
        found.append(cursor)
    return found
