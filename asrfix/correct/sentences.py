"""Join cues that carry one sentence, and give each cue its own edits back."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from asrfix.formats.blocks import HIDDEN, Transcript
from asrfix.formats.nbest import NBest
from asrfix.formats.splice import Edit
from asrfix.text.script import is_other_language, is_traditional
from asrfix.text.view import tokenise

_SENTENCE_END = re.compile(rf"[。！？!?.…♪][”’」』）)\"'{HIDDEN}\s]*$")
_LONGEST_PAUSE = 1.0
# Unpunctuated cues never end a sentence, so joining stops at this many tokens.
_LONGEST = 28


def _runs_on(first: Transcript, second: Transcript) -> bool:
    if not (first.times and second.times) or _SENTENCE_END.search(first.text[-200:]):
        return False
    # A line is corrected in one language and one script.
    kinds = {(is_other_language(t.text), is_traditional(t.text)) for t in (first, second)}
    # Cues that show together are separate lines, such as a translation.
    return len(kinds) == 1 and -0.1 <= second.times[0] - first.times[1] <= _LONGEST_PAUSE


def sentences(transcripts: Sequence[Transcript]) -> Iterator[list[Transcript]]:
    group: list[Transcript] = []
    length = 0
    for transcript in transcripts:
        size = len(tokenise(transcript.text)) if transcript.times else 0
        if group and (length + size > _LONGEST or not _runs_on(group[-1], transcript)):
            yield group
            group, length = [], 0
        group.append(transcript)
        length += size
    if group:
        yield group


def joined(group: Sequence[Transcript]) -> str | NBest:
    if len(group) == 1:
        return group[0].nbest or group[0].text
    confidences: list[float | None] = []
    for each in group:
        confidences += [*((each.nbest and each.nbest.confidences) or [None] * len(each.text)), None]
    return NBest(["\n".join(each.text for each in group)], confidences=confidences[:-1])


def shared_out(group: Sequence[Transcript], edits: Sequence[Edit]) -> Iterator[list[Edit]]:
    """An edit that would reach across two cues is dropped."""
    start = 0
    for transcript in group:
        end = start + len(transcript.text)
        inside = (edit for edit in edits if start <= edit.start and edit.end <= end)
        yield [replace(edit, start=edit.start - start, end=edit.end - start) for edit in inside]
        start = end + 1
