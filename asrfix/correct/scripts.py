"""Write a corrected line in one script."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from asrfix.formats.splice import Edit, splice
from asrfix.text.script import (
    is_other_language,
    is_simplified,
    is_traditional,
    to_simplified,
    to_traditional,
)


def _converted(text: str, script: str) -> str:
    if script == "simplified":
        return to_simplified(text)
    # Converting what is traditional already could only spoil its 后 and 里.
    return to_traditional(text) if any(map(is_simplified, text)) else text


def with_conversion(text: str, edits: list[Edit], script: str) -> list[Edit]:
    """Convert the edits' new text, and add an edit of confidence 1 for each other character."""
    if is_other_language(text):
        return edits
    converted = _converted(splice(text, edits), script)
    result, copied, growth = [], 0, 0
    for edit in [*edits, Edit(len(text), len(text), "", "", 1.0)]:
        kept = enumerate(converted[copied + growth : edit.start + growth], copied)
        result += [Edit(i, i + 1, text[i], new, 1.0) for i, new in kept if new != text[i]]
        after = converted[edit.start + growth : edit.start + growth + len(edit.after)]
        if after != edit.before:
            result.append(replace(edit, after=after))
        copied, growth = edit.end, growth + len(edit.after) - len(edit.before)
    return result


def traditional_by_company(texts: Sequence[str]) -> list[bool]:
    """Which lines could be of either script, but follow a traditional one, or open such a text."""
    leanings = [is_traditional(text) - is_simplified(text) for text in texts]
    latest = accumulate(
        leanings, lambda last, own: own or last, initial=next(filter(None, leanings), 0)
    )
    return [not own and last > 0 for own, last in zip(leanings, latest, strict=False)]


def in_traditional(text: str, edits: list[Edit]) -> list[Edit]:
    """Convert only the edits' new text."""
    places = {(edit.start, edit.end) for edit in edits}
    return [e for e in with_conversion(text, edits, "traditional") if (e.start, e.end) in places]
