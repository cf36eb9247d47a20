"""Read what wav.scp names, and change its rate and speed."""

import re
from functools import cache

import kaldiio
import numpy as np
import soundfile
import torch
from torchaudio.transforms import Resample

from asrfix.errors import AsrfixError
from asrfix.espnet.data_folder import Utterance
from asrfix.lang.zh.pinyin import Floats

_PIPE_OR_ARCHIVE = re.compile(r"(\||:\d+)$")
# Kaldi forgives a segment that runs this many seconds past its recording.
_OVERSHOOT = 0.5


def ready_length(utterance: Utterance, rate: int) -> int | None:
    """The samples in a file that can serve as it is, or None if it must be rewritten."""
    if utterance.start or utterance.end or _PIPE_OR_ARCHIVE.search(utterance.audio):
        return None
    try:
        info = soundfile.info(utterance.audio)
    except soundfile.SoundFileError:
        return None
    return info.frames if (info.samplerate, info.channels) == (rate, 1) else None


def read_recording(utterance: Utterance) -> tuple[Floats, int]:
    """Return mono samples from -1 to 1, and their rate."""
    try:
        if _PIPE_OR_ARCHIVE.search(utterance.audio):
            rate, samples = kaldiio.load_mat(utterance.audio)
        else:
            with open(utterance.audio, "rb") as stream:
                samples, rate = soundfile.read(stream, dtype="float32")
    except Exception as error:  # kaldiio raises whatever the bytes of a failed pipe lead to.
        reason = getattr(error, "strerror", None) or "it gives no audio"
        raise AsrfixError(
            f"{utterance.origin}: cannot read '{utterance.audio}': {reason}"
        ) from error
    if samples.dtype.kind == "i":
        samples = samples / -float(np.iinfo(samples.dtype).min)
    return (samples.mean(axis=1) if samples.ndim > 1 else samples).astype(np.float32), rate


def excerpt(recording: Floats, rate: int, utterance: Utterance) -> Floats:
    seconds = len(recording) / rate
    end = seconds if utterance.end is None else utterance.end
    if utterance.start > seconds or end > seconds + _OVERSHOOT:
        raise AsrfixError(
            f"{utterance.origin}: the recording lasts {seconds:.2f} s, "
            f"but '{utterance.id}' runs from {utterance.start:g} to {end:g}"
        )
    return recording[round(utterance.start * rate) : round(end * rate)]


@cache
def _resampler(old: int, new: int) -> Resample:
    return Resample(old, new)


def resampled(samples: Floats, rate: int, new_rate: int, speed: float) -> Floats:
    """As in Kaldi, a higher speed also raises the pitch."""
    wave = _resampler(rate, new_rate)(torch.from_numpy(samples))
    changed: Floats = _resampler(round(100 * speed), 100)(wave).clamp(-1, 1).numpy()
    return changed
