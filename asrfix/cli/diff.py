"""Show edits in their lines, as git's word diff does."""

import os
import re
import sys
from collections.abc import Sequence
from dataclasses import replace

from asrfix.formats.blocks import HIDDEN, Transcript
from asrfix.formats.splice import Edit, splice

_PLAIN = "[-{}-]", "{{+{}+}}"
_COLOURED = "\x1b[31;9m{}\x1b[0m", "\x1b[32;1m{}\x1b[0m"
# A transcript's own control characters must not steer the terminal.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")


def wants_colour() -> bool:
    if sys.platform == "win32":
        import colorama

        # A console prints escape sequences as text until it is told otherwise.
        colorama.just_fix_windows_console()
    return not os.environ.get("NO_COLOR") and (os.isatty(1) or bool(os.environ.get("FORCE_COLOR")))


def diff_line(name: str, transcript: Transcript, edits: Sequence[Edit], colour: bool) -> str:
    def tame(text: str) -> str:
        return _CONTROL.sub(" ", text)

    def marked(edit: Edit) -> Edit:
        sides = zip(_COLOURED if colour else _PLAIN, (edit.before, edit.after), strict=True)
        shown = "".join(form.format(tame(text)) for form, text in sides if text)
        return replace(edit, before=tame(edit.before), after=shown)

    text = splice(tame(transcript.text), map(marked, edits)).replace(HIDDEN, "")
    place = f"{name}:{transcript.line}" + (f" ({transcript.id})" if transcript.id else "")
    return f"{tame(place)}: {text.strip()}\n"
