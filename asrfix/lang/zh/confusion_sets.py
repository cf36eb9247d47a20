"""Lists of the characters that sound or look like each other, such as SIGHAN's."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from asrfix.errors import AsrfixError
from asrfix.formats.segments import read_segments
from asrfix.text.script import HAN, HAN_RUN, to_simplified

# Each character's likenesses, in order.
Alikes = dict[str, str]
_ROW = re.compile(rf"([{HAN}])(?:[\s,:，：](.*))?")


class ConfusionSets(NamedTuple):
    sounds: Alikes
    shapes: Alikes


def read_alikes(paths: Iterable[Path]) -> Alikes:
    """A row is a character, then a comma, colon or tab, then its likenesses in either script."""
    found: dict[str, set[str]] = {}
    for path in paths:
        rows = [row for row in read_segments(path, "text") if row.text.strip()]
        for row in rows:
            if match := _ROW.fullmatch(row.text.strip()):
                others = map(to_simplified, "".join(HAN_RUN.findall(match[2] or "")))
                found.setdefault(to_simplified(match[1]), set()).update(others)
            # The first row may be a header, and SIGHAN's shapes have rows that lost their head.
            elif not rows[1:] or not (row is rows[0] or row.text.startswith(",")):
                raise AsrfixError(f"{path}:{row.line}: expected `character,similar characters`")
    return {head: "".join(sorted(others - {head})) for head, others in sorted(found.items())}
