"""What counts as one unit of error, and the normalisation that comes first."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from asrfix.scoring.numbers import WIDE, numbers_apart, with_numbers_of
from asrfix.scoring.readings import NUMBER
from asrfix.text.script import to_simplified
from asrfix.text.tags import TAG

METRICS = {
    "mixed": re.compile(rf"[{WIDE}]|[^\s{WIDE}]+"),
    "cer": re.compile(r"\S"),
    "wer": re.compile(r"\S+"),
}
# "don't", "3.5" and "-5" lose their meaning without the mark.
_MARK = re.compile(rf"(?:(?<=[A-Za-z])'(?=[A-Za-z])|{NUMBER.pattern})|(?P<mark>[^\w\s]|_)")


@cache
def _is_unspoken(mark: str) -> bool:
    """Punctuation, emoji and invisible characters are. Signs and units are not."""
    category = unicodedata.category(mark)
    silent = category[0] == "P" or category in ("So", "Sk", "Cf") or mark in "~|\ufe0f"
    return silent and mark not in "%‰#&@°"


def _narrowed(text: str) -> str:
    """NFKC, which must not turn 10² into 102, or 2½ into 21⁄2."""
    return re.sub("[^¹²³⁴-⁹¼-¾⅐-⅞]+", lambda run: unicodedata.normalize("NFKC", run[0]), text)


def _blank_punctuation(text: str) -> str:
    return _MARK.sub(
        lambda found: " " if found["mark"] and _is_unspoken(found[0]) else found[0],
        text.replace("’", "'").replace("−", "-"),
    )


# In the order in which they are applied.
NORMALISERS: dict[str, Callable[[str], str]] = {
    "width": _narrowed,
    "tags": lambda text: TAG.sub(lambda tag: " " * len(tag[0]), text),
    "script": to_simplified,
    "case": str.casefold,
    "punctuation": _blank_punctuation,
    "numbers": numbers_apart,
}


@dataclass(frozen=True)
class Units:
    metric: str = "mixed"
    normalisation: Sequence[str] = tuple(NORMALISERS)

    def _normalised(self, text: str) -> str:
        for name, normalise in NORMALISERS.items():
            if name in self.normalisation:
                text = normalise(text)
        return text

    def split(self, text: str, reference: str | None = None) -> Sequence[str]:
        """The units of a reference, or of a hypothesis for `reference`, whose numerals it takes.

        Units of one character each come as a string, which is far smaller than a list.
        """
        text = self._normalised(text)
        if reference and "numbers" in self.normalisation and re.search(r"\d", text + reference):
            text = with_numbers_of(self._normalised(reference), text)
        units = METRICS[self.metric].findall(text)
        return joined if len(joined := "".join(units)) == len(units) else units


MIXED = Units()
RAW = Units(normalisation=())
