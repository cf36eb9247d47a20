"""What tells a recogniser's stock phrases and loops from speech, in one language."""

import re
from typing import NamedTuple


class StockPhrases(NamedTuple):
    """Patterns for whole texts in simplified script and lower case, with no spaces or marks.

    Attributes:
        invented: A sentence learnt from video subtitles: a credit, or an appeal to viewers. In
            it ":" stands for a colon, or a space between Chinese words.
        emphatic: What people do say several times running.
        endless: What stays however often it is repeated: laughter and numbers.
    """

    invented: re.Pattern[str]
    emphatic: re.Pattern[str]
    endless: re.Pattern[str]


def any_of(words: str) -> str:
    """A pattern for one of the space-separated words. The longest wins, with no backtracking."""
    return f"(?>{'|'.join(sorted(words.split(), key=len, reverse=True))})"
