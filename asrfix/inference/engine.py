"""The fast engine: the BERT FastCorrect in int8 on CTranslate2, without PyTorch."""

import os
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import numpy as np
from platformdirs import user_cache_path

from asrfix.errors import AsrfixError
from asrfix.files import discard_scratch, staged
from asrfix.models.bert.decoding import TwoPasses
from asrfix.models.bert.heads import Heads
from asrfix.models.bert.inventory import Inventory, Row, read_sounds
from asrfix.models.bert.pretrained import find_base_model, read_base_tokens
from asrfix.models.bert.reader import Reader
from asrfix.models.bert.settings import BertSettings
from asrfix.models.folder import WEIGHTS, ModelFolder
from asrfix.settings import validate
from asrfix.text.lexicon import Lexicon
from asrfix.text.sounds import Floats

WORD_VECTORS = "word_vectors.npy"
# Raise this when `convert` writes something else, so that old cache entries go unused.
_LAYOUT = 1


def _converted(folder: ModelFolder, settings: BertSettings, base_model: Path | None) -> Path:
    """Return the model's converted folder. The first caller builds it while others wait."""
    base = base_model and find_base_model(settings, base_model)
    cache = Path(os.environ.get("ASRFIX_CACHE") or user_cache_path("asrfix"))
    entry = cache / f"int8-{_LAYOUT}-{folder.config.checksums[WEIGHTS][:16]}"
    if entry.is_dir():
        return entry

    # Slow to import, and needed on first use only.
    from filelock import FileLock

    from asrfix.inference.conversion import convert

    try:
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(entry.with_suffix(".lock")):
            if not entry.is_dir():
                discard_scratch(entry)
                with staged(entry) as scratch:
                    convert(folder, base or find_base_model(settings), scratch)
    except OSError as error:
        raise AsrfixError(
            f"{cache}: cannot write the cache ({error.strerror}); point ASRFIX_CACHE elsewhere"
        ) from error
    return entry


def fast_proposer(
    folder: ModelFolder, base_model: Path | None, threads: int, device: str
) -> TwoPasses:
    if device == "cuda" and not ctranslate2.get_cuda_device_count():
        raise AsrfixError("no CUDA device was found; use --device cpu")
    settings = validate(BertSettings, folder.config.settings, folder.path)
    engine = _converted(folder, settings, base_model)
    try:
        # Threads take whole batches, so their number cannot change the order of any sum.
        encoder = ctranslate2.Encoder(
            str(engine), device, compute_type="int8_float32", inter_threads=threads, intra_threads=1
        )
        inventory = Inventory(read_base_tokens(engine), read_sounds(folder))
        word_vectors = np.load(engine / WORD_VECTORS, mmap_mode="r")
    except (RuntimeError, OSError, ValueError, EOFError) as error:
        raise AsrfixError(
            f"{engine}: cannot load the converted model ({error}); delete that folder and run again"
        ) from error

    def encode(rows: Sequence[Row]) -> Floats:
        sounds = [[inventory.sound_ids[heard] for heard in row.heard] for row in rows]
        output = encoder.forward_batch([row.tokens for row in rows], token_type_ids=sounds)
        return np.array(output.last_hidden_state.to_device(ctranslate2.Device.cpu))

    reader = Reader(encode, Heads(folder.tensors, word_vectors, inventory), inventory, threads)
    return TwoPasses(reader, Lexicon.from_tensors(folder.tensors), settings.decoding)
