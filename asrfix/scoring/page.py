"""The report as one self-contained page. Transcripts go in as data, and are shown as text."""

import base64
import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from importlib.resources import files
from string import Template

from asrfix.formats.blocks import Transcript
from asrfix.formats.splice import Edit
from asrfix.scoring.breakdown import columns, confusions, speakers_of, trade_off
from asrfix.scoring.differences import differences
from asrfix.scoring.report import percent
from asrfix.scoring.units import Units

_TOP_CONFUSIONS = 30


def page(
    summary: Mapping[str, str],
    transcripts: Sequence[Sequence[Transcript]],
    units: Units,
    speakers: Mapping[str, str],
    edits: Sequence[list[Edit]] | None,
) -> str:
    """`transcripts` holds the references, any baseline, and the text that was scored."""
    truth, *texts = ([row.text for row in rows] for rows in transcripts)
    references = list(map(units.split, truth))
    versions = [list(map(units.split, lines, truth)) for lines in texts]
    errors = [differences(references, version) for version in versions]
    ids = [row.id or str(row.line) for row in transcripts[0]]
    named = {
        name: row.speaker for name, row in zip(ids, transcripts[0], strict=True) if row.speaker
    }
    counts = [confusions(references, each) for each in errors]

    def rates(lines: list[int]) -> list[str]:
        length = sum(len(references[line]) for line in lines)
        totals = (sum(len(each[line]) for line in lines) for each in errors)
        return [percent(100 * total / length if length else None) for total in totals]

    data = {
        "summary": list(summary.items()),
        "versions": ["Before", "After"] if versions[1:] else ["Written"],
        "lines": [
            [name, list(map(len, its)), columns(reference, its), row.times and row.times[0]]
            for name, row, reference, *its in zip(
                ids, transcripts[0], references, *errors, strict=True
            )
        ],
        "confusions": [
            [*pair, *(each[pair] for each in counts)]
            for pair, _ in counts[-1].most_common(_TOP_CONFUSIONS)
        ],
        "speakers": [
            [name, len(lines), *rates(lines)]
            for name, lines in speakers_of(ids, speakers or named).items()
        ],
        "curve": trade_off(truth, texts[0], edits, units) if edits else [],
    }
    style = _joined("web/static/base.css", "scoring/page.css")
    # The one module that the script imports stands in front of it instead.
    script = re.sub("(?m)^import .*", "", _joined("web/static/dom.js", "scoring/page.js"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    # With no "<" left, nothing in a transcript can end the element that holds it.
    embedded = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    template = Template(_joined("scoring/page.html"))
    return template.substitute(DIGEST=digest, STYLE=style, SCRIPT=script, DATA=embedded)


def _joined(*paths: str) -> str:
    return "".join((files("asrfix") / path).read_text("utf-8") for path in paths)
