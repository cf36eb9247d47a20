"""What counts as one unit of error, and the normalisation that comes first."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from asrfix.text.script import HAN, to_simplified

# Chinese characters, kana, and the punctuation and letters that are set as wide as they are.
_WIDE = f"{HAN}\u3001-\u30ff\uff01-\uff60"
METRICS = {
    "mixed": re.compile(rf"[{_WIDE}]|[^\s{_WIDE}]+"),
    "cer": re.compile(r"\S"),
    "wer": re.compile(r"\S+"),
}
# "don't" and "3.5" are one word each, and lose their meaning without the mark.
_INSIDE_WORD = re.compile(r"(?<=[A-Za-z])['’](?=[A-Za-z])|(?<=\d)[.,](?=\d)")


@cache
def _is_punctuation(character: str) -> bool:
    return unicodedata.category(character).startswith("P")


def _without_punctuation(text: str) -> str:
    inside = {match.start() for match in _INSIDE_WORD.finditer(text)}
    return "".join(" " if _is_punctuation(c) and i not in inside else c for i, c in enumerate(text))


# In the order in which they are applied.
NORMALISERS: dict[str, Callable[[str], str]] = {
    "width": lambda text: unicodedata.normalize("NFKC", text),
    "script": to_simplified,
    "case": str.casefold,
    "punctuation": _without_punctuation,
}


@dataclass(frozen=True)
class Units:
    metric: str = "mixed"
    normalisation: Sequence[str] = ()

    def split(self, text: str) -> Sequence[str]:
        """Units of one character each come as a string, which is far smaller than a list."""
        for name, normalise in NORMALISERS.items():
            if name in self.normalisation:
                text = normalise(text)
        units = METRICS[self.metric].findall(text)
        return joined if len(joined := "".join(units)) == len(units) else units


MIXED = Units()
