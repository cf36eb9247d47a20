"""Speak Mandarin with the eSpeak NG library."""

import ctypes
from typing import Any, NamedTuple

import espeakng_loader
import numpy as np
from numpy.typing import NDArray
from pypinyin import Style, lazy_pinyin

_CALLBACK = ctypes.CFUNCTYPE(
    ctypes.c_int, ctypes.POINTER(ctypes.c_short), ctypes.c_int, ctypes.c_void_p
)
# Constants of speak_lib.h.
_SYNCHRONOUS, _RATE, _PITCH, _UTF8 = 2, 1, 3, 1


class Voice(NamedTuple):
    variant: str
    words_per_minute: int
    # From 0 to 100.
    pitch: int


class Speaker:
    def __init__(self) -> None:
        self._library = ctypes.CDLL(espeakng_loader.get_library_path())
        data = espeakng_loader.get_data_path().encode()
        self.sample_rate: int = self._library.espeak_Initialize(_SYNCHRONOUS, 0, data, 0)
        self._chunks: list[bytes] = []
        self._callback = _CALLBACK(self._receive)
        self._library.espeak_SetSynthCallback(self._callback)

    def _receive(self, samples: Any, count: int, _events: int) -> int:
        self._chunks.append(ctypes.string_at(samples, 2 * count) if count > 0 else b"")
        return 0

    def speak(self, text: str, voice: Voice) -> NDArray[np.int16]:
        # eSpeak misreads many characters, so it is given pinyin.
        if self._library.espeak_SetVoiceByName(f"cmn-latn-pinyin+{voice.variant}".encode()):
            raise RuntimeError(f"eSpeak NG has no Mandarin voice '{voice.variant}'")
        self._library.espeak_SetParameter(_RATE, voice.words_per_minute, 0)
        self._library.espeak_SetParameter(_PITCH, voice.pitch, 0)
        pinyin = " ".join(lazy_pinyin(text, Style.TONE3, neutral_tone_with_five=True)).encode()
        self._chunks.clear()
        size = ctypes.c_size_t(len(pinyin) + 1)
        self._library.espeak_Synth(pinyin, size, 0, 0, 0, _UTF8, None, None)
        return np.frombuffer(b"".join(self._chunks), np.int16)
