"""A corrector that needs no model, and a file's way through it."""

import re

from asrfix.correct.files import FileCorrector
from asrfix.formats.blocks import Input
from asrfix.formats.readers import read_blocks
from asrfix.formats.splice import Alternative, Correction, Edit, Suggestion, splice


class ByRule:
    """`rules` and `doubts` map patterns to new text. `read` holds what it was given."""

    def __init__(self, rules, doubts=None):
        self.rules, self.doubts, self.read = rules, doubts or {}, []

    def correct_many(self, texts, **_):
        self.read += (texts := [t if isinstance(t, str) else t.texts[0] for t in texts])
        return list(map(self._correct, texts))

    def _correct(self, text):
        edits = [Edit(*place, new, 0.9) for place, new in _found(self.rules, text)]
        suggestions = [
            Suggestion(*place, "low_confidence", 0.4, [Alternative(new, 0.3)])
            for place, new in _found(self.doubts, text)
        ]
        return Correction(splice(text, edits), edits, suggestions)


def _found(rules, text):
    return sorted(
        ((*found.span(), found[0]), new)
        for pattern, new in rules.items()
        for found in re.finditer(pattern, text)
    )


def results(path, raw, corrector, script=None, **options):
    path.write_bytes(raw.encode())
    batches = FileCorrector(corrector, script=script).correct(read_blocks(Input(path, **options)))
    return [each for batch in batches for each in batch]


def rewritten(path, raw, rules, **options):
    found = results(path, raw, ByRule(rules), **options)
    return "".join(each.block.rewritten(each.edits) for each in found)
