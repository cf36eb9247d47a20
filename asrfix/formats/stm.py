"""sclite's STM: a segment on each line, with its recording, channel, speaker and times."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from asrfix.formats.blocks import Block, Copy, Input, Transcript
from asrfix.formats.ctm import read_words
from asrfix.formats.lines import BOM, read_lines
from asrfix.formats.tables import check_same_ids

_TIME = r"(\d+\.?\d*|\.\d+)"
# The labels in angle brackets, such as <o,f0,male>, are optional.
_ROW = re.compile(
    rf"\ufeff?\s*(\S+)\s+(\S+)\s+(\S+)\s+{_TIME}\s+{_TIME}(?!\S)[^\S\r\n]*"
    r"(?:<\S*>(?!\S)[^\S\r\n]*)?([^\r\n]*)"
)
_ALTERNATIVES = re.compile(r"\{ ([^{}/]*)/[^{}]*\}")
_UNSCORED = "ignore_time_segment_in_scoring"


def read_stm(source: Input) -> Iterator[Block]:
    """A segment's id is its recording and channel."""
    for number, line in enumerate(read_lines(source.path, source.encoding), 1):
        if not (plain := line.removeprefix(BOM).strip()) or plain.startswith(";;"):
            yield Block(line)
        elif row := _ROW.match(line):
            name, times = f"{row[1]}_{row[2]}", (float(row[4]), float(row[5]))
            copies = [Copy(row.start(6))]
            yield Block(line, [Transcript(number, name, row[6], copies, times, speaker=row[3])])
        else:
            raise source.error(number, "expected recording, channel, speaker, start, end and text")


def is_scored(segment: Transcript) -> bool:
    return _UNSCORED not in segment.text.lower()


def as_reference(segment: Transcript) -> Transcript:
    """Of `{ a / b }` the first counts, and `@` there is nothing."""
    text = _ALTERNATIVES.sub(lambda found: found[1].replace("@", ""), segment.text)
    return replace(segment, text=text)


def words_by_segment(ctm: Input, stm: Input, segments: list[Transcript]) -> list[Transcript]:
    """As in sclite, a word goes to the first segment that ends after its middle, or the last."""
    tracks: defaultdict[str, list[tuple[tuple[float, float], int]]] = defaultdict(list)
    for number, segment in enumerate(segments):
        assert segment.times, "STM has them"
        tracks[segment.id].append((segment.times, number))
    words = sorted(read_words(ctm), key=lambda word: word.times[0])
    # A track may be silent, but one that the reference lacks points to the wrong file.
    heard = dict.fromkeys([*tracks, *(word.track for word in words)])
    check_same_ids(stm.path, tracks, ctm.path, heard, " (recording_channel)")
    for track in tracks.values():
        track.sort()
    ends = {name: list(accumulate((t[1] for t, _ in its), max)) for name, its in tracks.items()}
    found: list[list[str]] = [[] for _ in segments]
    for word in words:
        track = tracks[word.track]
        place = bisect_right(ends[word.track], sum(word.times) / 2)
        found[track[min(place, len(track) - 1)][1]].append(word.found[4])
    return [replace(row, text=" ".join(its)) for row, its in zip(segments, found, strict=True)]
