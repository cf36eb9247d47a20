"""Turn Kaldi data folders into one that ESPnet reads: whole mono files at one rate."""

import logging
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import soundfile
import torch

from asrfix.cluster.jobs import Cluster, split
from asrfix.errors import AsrfixError
from asrfix.espnet.audio import excerpt, read_recording, ready_length, resampled
from asrfix.espnet.data_folder import Utterance, read_data_folder, write_data_folder
from asrfix.files import new_folder
from asrfix.formats.tables import write_table
from asrfix.text.tags import without_tags
from asrfix.text.view import without_word_spaces

log = logging.getLogger(__name__)
LENGTHS = "utt2num_samples"
# ESPnet's subsampling fails on less.
_SHORTEST_SECONDS = 0.15


def prepare(
    sources: Sequence[Path], output: Path, rate: int, speeds: Sequence[float], cluster: Cluster
) -> None:
    """A copy at another speed gets Kaldi's prefix, such as `sp0.9-`."""
    found: dict[str, Utterance] = {}
    for source in sources:
        if source.resolve().is_relative_to(output.resolve()):
            raise AsrfixError(f"{output}: the output would replace {source}; name another folder")
        for utterance in read_data_folder(source):
            if found.setdefault(utterance.id, utterance) is not utterance:
                raise AsrfixError(f"{source / 'text'}: another folder also has '{utterance.id}'")
    if output.exists() and any(output.iterdir()) and not (output / LENGTHS).exists():
        raise AsrfixError(f"{output}: holds other files; name a new folder")
    by_recording = sorted(found.values(), key=lambda utterance: utterance.audio)
    with new_folder(output) as scratch:
        jobs = [
            (share, rate, speeds, scratch, Path(f"audio/{number}"))
            for number, share in enumerate(split(by_recording, cluster.jobs))
        ]
        results = [result for share in cluster.run(_convert, jobs, output) for result in share]
        kept = [
            (u._replace(audio=str(output.resolve() / u.audio), text=_spoken(u.text)), n)
            for u, n in results
            if n >= _SHORTEST_SECONDS * rate
        ]
        if not kept:
            raise AsrfixError(
                f"{sources[0]}: every utterance is shorter than {_SHORTEST_SECONDS} s"
            )
        write_data_folder((utterance for utterance, _ in kept), scratch)
        write_table(sorted((u.id, str(length)) for u, length in kept), scratch / LENGTHS)
    hours, short = sum(length for _, length in kept) / rate / 3600, len(results) - len(kept)
    log.info(
        "%s: %d utterances, %.2f hours; %d dropped as too short", output, len(kept), hours, short
    )


def _spoken(text: str) -> str:
    return without_word_spaces(without_tags(text))


def _convert(
    utterances: Sequence[Utterance], rate: int, speeds: Sequence[float], root: Path, folder: Path
) -> list[tuple[Utterance, int]]:
    """Return each version and its length. A new file is named relative to `root`."""
    torch.set_num_threads(1)
    (root / folder).mkdir(parents=True)
    results: list[tuple[Utterance, int]] = []
    for _, group in groupby(utterances, key=lambda utterance: utterance.audio):
        recording = None
        for utterance, speed in _versions(list(group), speeds):
            if speed == 1 and (length := ready_length(utterance, rate)) is not None:
                path = Path(utterance.audio).resolve()
            else:
                recording = recording or read_recording(utterance)
                samples = excerpt(*recording, utterance)
                if len(samples):
                    samples = resampled(samples, recording[1], rate, speed)
                # Ids may hold anything, so they do not name files.
                path, length = folder / f"{len(results)}.wav", len(samples)
                soundfile.write(root / path, samples, rate)
            results.append((utterance._replace(audio=str(path)), length))
    return results


def _versions(group: list[Utterance], speeds: Sequence[float]) -> Iterator[tuple[Utterance, float]]:
    for speed in dict.fromkeys(speeds):
        prefix = "" if speed == 1 else f"sp{speed:g}-"
        for u in group:
            yield u._replace(id=prefix + u.id, speaker=prefix + u.speaker), speed
