"""A corrector that needs no model. Run as a script, this is `asrfix` using it."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import asrfix
from asrfix.cli.main import main
from asrfix.correct.corrector import as_terms
from asrfix.formats.nbest import NBest
from asrfix.formats.splice import Alternative, Correction, Edit, Suggestion, splice

EDITS = {"(?<=水电)废": ("费", 0.97), "(?<=图书)管": ("馆", 0.62), "(?<=我们)们": ("", 0.8)}
SUGGESTIONS = {
    "权力": ("low_confidence", 0.45, {"权利": 0.3, "全力": 0.1}),
    "十四": ("number", 0.7, {"四十": 0.7}),
    "燕": ("no_candidate", 0.2, {}),
    "字幕由.*提供": ("hallucination", 0.9, {"": 0.9}),
}


@dataclass(frozen=True)
class FakeCorrector:
    """With any evidence it also mends 沈燕秋. It stops at "wait" while the file $HOLD exists."""

    min_confidence: float = 0.5
    terms: object = None
    lang: str = "zh"
    calls: list = field(default_factory=list)

    def correct_many(self, texts, terms=None, context=False, **evidence):
        self.calls.append((texts := list(texts), context, evidence))
        terms = self.terms if terms is None else as_terms(terms)
        informed = terms or evidence.get("references") or evidence.get("also")
        return [self._correct(NBest.of(text).texts[0], informed) for text in texts]

    def _correct(self, text, informed):
        if "crash" in text:
            raise ValueError(text)
        while "wait" in text and Path(os.environ["HOLD"]).exists():
            Path(os.environ["HOLD"] + ".reached").touch()
            time.sleep(0.01)
        known = EDITS | ({"(?<=沈)燕": ("砚", 0.9)} if informed else {})
        edits = [
            Edit(*found.span(), found[0], new, confidence)
            for pattern, (new, confidence) in known.items()
            for found in re.finditer(pattern, text)
            if confidence >= self.min_confidence
        ]
        edits.sort(key=lambda edit: edit.start)
        suggestions = [
            Suggestion(*found.span(), found[0], reason, p, [Alternative(*a) for a in new.items()])
            for pattern, (reason, p, new) in SUGGESTIONS.items()
            for found in re.finditer(pattern, text)
            if all(found.span() != (edit.start, edit.end) for edit in edits)
        ]
        return Correction(splice(text, edits), edits, suggestions)


def _load(model=None, terms=None, **_):
    if model and not Path(model[0]).exists():
        raise asrfix.AsrfixError(f"{model[0]}: no such model")
    return FakeCorrector(terms=as_terms(terms))


@contextmanager
def running(*arguments):
    """Yield a server's process, and the address that it prints."""
    command = [sys.executable, __file__, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        try:
            line = process.stdout.readline()
            address = re.search(r"http://[^\s;]+", line)
            assert address, line + process.stdout.read()
            yield process, address[0]
        finally:
            process.kill()


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


if __name__ == "__main__":
    asrfix.load = _load
    sys.exit(main())
