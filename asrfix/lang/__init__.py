"""What differs between languages. Each has a folder here, with a `language.py`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from asrfix.lang.base import Language

# The first is the default.
LANGUAGES = ("zh", "en")
DEFAULT_LANGUAGE = LANGUAGES[0]


def language(code: str) -> "Language":
    found: Language = import_module(f"asrfix.lang.{code}.language").LANGUAGE
    return found
