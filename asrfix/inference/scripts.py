"""Write a corrected line in one script."""

from dataclasses import replace

from asrfix.formats.splice import Edit, splice
from asrfix.text.script import is_other_language, is_simplified, to_simplified, to_traditional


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
        kept = zip(range(copied, edit.start), converted[copied + growth :], strict=False)
        result += [Edit(i, i + 1, text[i], new, 1.0) for i, new in kept if new != text[i]]
        after = converted[edit.start + growth :][: len(edit.after)]
        if after != edit.before:
            result.append(replace(edit, after=after))
        copied, growth = edit.end, growth + len(edit.after) - len(edit.before)
    return result
