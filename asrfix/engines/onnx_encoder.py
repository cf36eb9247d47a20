"""The fast engine: the BERT FastCorrect in int8 on ONNX Runtime, without PyTorch."""

import os
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from asrfix.engines.cache import converted
from asrfix.lang.zh.pinyin import Floats
from asrfix.models.folder import WEIGHTS, ModelFolder
from asrfix.models.phonetic_bert.heads import Batch
from asrfix.models.phonetic_bert.inventory import Inventory, KVCache, read_lexicon, read_sounds
from asrfix.models.phonetic_bert.passes import PhoneticModel
from asrfix.models.phonetic_bert.pretrained import (
    check_base_model,
    find_base_model,
    read_base_tokens,
)
from asrfix.models.phonetic_bert.reader import Reader
from asrfix.models.phonetic_bert.settings import BertSettings
from asrfix.settings import validate

ENCODER, OUTPUT_LAYER, PROBE = "encoder.onnx", "output.onnx", "probe.onnx"
# On a CPU, larger batches take more memory and are no faster.
_BATCH_TOKENS = 512
PROBE_ONES = np.ones((4, 64), np.float32)
# Each pair of neighbours cancels, while any other pairing of these weights would overflow.
PROBE_WEIGHTS = np.tile(np.array([1, -1, 1, -1, -1, 1], np.float32), (4, 11))[:, :64]


def open_session(path: Path, threads: int, careful: bool = False) -> Any:
    # Unless this is set before the import, ONNX Runtime reports its use to its makers.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 4
    # Batches differ in shape, so there is no pattern to learn.
    options.enable_mem_pattern = False
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.add_session_config_entry("session.x64quantprecision", str(int(careful)))
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


def _overflows(folder: Path) -> bool:
    """Whether the kernel clips sums that `quantised` holds safe, and must take a slower way."""
    (sums,) = open_session(folder / PROBE, 1).run(None, {"ones": PROBE_ONES})
    return not np.allclose(sums, 0, atol=0.01)


class _Engine:
    """Sums of whole numbers are exact, so the number of threads changes no result."""

    def __init__(self, folder: Path, inventory: Inventory, threads: int) -> None:
        careful = _overflows(folder)
        self._open, self._opening = partial(open_session, folder / ENCODER, careful=careful), Lock()
        self._encoders = {threads: self._open(threads)}
        self._output_layer = open_session(folder / OUTPUT_LAYER, 1, careful)
        self._outputs = [output.name for output in self._encoders[threads].get_outputs()]
        parts = (i for i in self._encoders[threads].get_inputs() if i.name.startswith("memory"))
        self._no_memory = [np.zeros((1, *part.shape[1:]), np.float32) for part in parts]
        self._sound_ids = np.array(inventory.sound_ids)

    def run(self, batch: Batch, threads: int) -> tuple[Floats, Floats, KVCache]:
        with self._opening:
            if threads not in self._encoders:
                self._encoders[threads] = self._open(threads)
        (lines, length), contexts = batch.tokens.shape, batch.contexts
        starts = [context.start for context in contexts] or [0] * lines
        inputs = {
            "tokens": batch.tokens,
            "sounds": self._sound_ids[batch.heard],
            "positions": np.add.outer(starts, np.arange(length)),
            "wanted": batch.wanted,
            "others": np.array([context.others for context in contexts] or [[]] * lines, np.int64),
        }
        memory = contexts[0].kv_cache if contexts else self._no_memory
        inputs |= {f"memory{i}": part for i, part in enumerate(memory)}
        wanted = self._outputs if batch.keep_cache else self._outputs[:2]
        meaning, logits, *remembered = self._encoders[threads].run(wanted, inputs)
        return meaning, logits, remembered

    def character_logits(self, meaning: Floats) -> Floats:
        logits: Floats = self._output_layer.run(None, {"meaning": meaning})[0]
        return logits


def fast_proposer(folder: ModelFolder, base_model: Path | None, threads: int) -> PhoneticModel:
    settings = validate(BertSettings, folder.config.settings, folder.path)
    if base := base_model and find_base_model(settings, base_model):
        # Or the result would depend on whether the cache already holds a conversion.
        check_base_model(base, folder)

    def build(output: Path) -> None:
        # Slow to import, and needed on first use only.
        from asrfix.engines.onnx_conversion import convert

        convert(folder, base or find_base_model(settings), output)

    with converted(folder.config.checksums[WEIGHTS], build) as entry:
        inventory = Inventory(read_base_tokens(entry), read_sounds(folder))
        reader = Reader(_Engine(entry, inventory, threads), inventory, threads, _BATCH_TOKENS)
    return PhoneticModel(reader, read_lexicon(folder))
