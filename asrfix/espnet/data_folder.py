"""Kaldi data folders: `wav.scp`, `text`, `utt2spk` and `segments`."""

import logging
import math
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from asrfix.errors import AsrfixError
from asrfix.formats.segments import Segment
from asrfix.formats.tables import read_table, write_table

log = logging.getLogger(__name__)


class Utterance(NamedTuple):
    """`audio` is an entry of wav.scp, read at `origin`. Times are in seconds."""

    id: str
    speaker: str
    text: str
    audio: str
    origin: str = ""
    start: float = 0.0
    end: float | None = None


def _value(row: Segment, path: Path, what: str) -> str:
    if not row.text.strip():
        raise AsrfixError(f"{path}:{row.line}: '{row.id}' has no {what}")
    return row.text.strip()


def _cut(row: Segment, path: Path) -> tuple[str, float, float | None]:
    try:
        recording, first, last, *_ = row.text.split()
        start, end = float(first), float(last)
    except ValueError as error:
        raise AsrfixError(f"{path}:{row.line}: expected id, recording, start and end") from error
    # Kaldi writes -1 for the recording's end.
    if not (0 <= start < math.inf and (end == -1 or start < end < math.inf)):
        raise AsrfixError(f"{path}:{row.line}: {first} to {last} is no span of time")
    return recording, start, None if end == -1 else end


def read_data_folder(folder: Path) -> list[Utterance]:
    """The utterances that all files have, as fix_data_dir.sh keeps them.

    Without utt2spk, each id is its own speaker.
    """
    text, scp, segments, utt2spk = (
        folder / name for name in ("text", "wav.scp", "segments", "utt2spk")
    )
    texts, recordings = read_table(text), read_table(scp)
    if not texts:
        raise AsrfixError(f"{text}: no utterances")
    cuts: dict[str, tuple[str, float, float | None]]
    if segments.exists():
        cuts = {name: _cut(row, segments) for name, row in read_table(segments).items()}
    else:
        cuts = {name: (name, 0.0, None) for name in recordings}
    speakers = {name: name for name in texts}
    if utt2spk.exists():
        speakers = {n: _value(row, utt2spk, "speaker") for n, row in read_table(utt2spk).items()}
    kept = [n for n in texts if n in speakers and n in cuts and cuts[n][0] in recordings]
    if not kept:
        raise AsrfixError(f"{text}: none of its utterances is in all of the folder's other files")
    if dropped := sorted({*texts, *cuts}.difference(kept)):
        log.warning(
            "%s: kept %d utterances; dropped %d that lack text, audio or a speaker, such as '%s'",
            *(folder, len(kept), len(dropped), dropped[0]),
        )
    utterances = []
    for name in kept:
        recording, start, end = cuts[name]
        entry = recordings[recording]
        audio, origin = _value(entry, scp, "audio"), f"{scp}:{entry.line}"
        utterances.append(
            Utterance(name, speakers[name], texts[name].text, audio, origin, start, end)
        )
    return utterances


def write_data_folder(utterances: Iterable[Utterance], folder: Path) -> None:
    """Write whole recordings, in Kaldi's order."""
    ordered = sorted(utterances, key=lambda utterance: utterance.id)
    for name, field in (("wav.scp", "audio"), ("text", "text"), ("utt2spk", "speaker")):
        write_table(((u.id, getattr(u, field)) for u in ordered), folder / name)
    spoken: defaultdict[str, list[str]] = defaultdict(list)
    for utterance in ordered:
        spoken[utterance.speaker].append(utterance.id)
    write_table(((name, " ".join(ids)) for name, ids in sorted(spoken.items())), folder / "spk2utt")
