"""The fast engine: the BERT FastCorrect in int8 on CTranslate2, without PyTorch."""

from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import numpy as np

from asrfix.models.bert.decoding import TwoPasses
from asrfix.models.bert.heads import Heads
from asrfix.models.bert.inventory import Inventory, Row, read_sounds
from asrfix.models.bert.pretrained import find_base_model, read_base_tokens
from asrfix.models.bert.reader import Reader
from asrfix.models.bert.settings import BertSettings
from asrfix.models.cache import converted
from asrfix.models.folder import WEIGHTS, ModelFolder
from asrfix.settings import validate
from asrfix.text.lexicon import Lexicon
from asrfix.text.sounds import Floats

WORD_VECTORS = "word_vectors.npy"


def fast_proposer(
    folder: ModelFolder, base_model: Path | None, threads: int, device: str
) -> TwoPasses:
    settings = validate(BertSettings, folder.config.settings, folder.path)
    base = base_model and find_base_model(settings, base_model)

    def build(output: Path) -> None:
        # Slow to import, and needed on first use only.
        from asrfix.inference.conversion import convert

        convert(folder, base or find_base_model(settings), output)

    with converted(folder.config.checksums[WEIGHTS], device, build) as engine:
        # Threads take whole batches, so their number cannot change the order of any sum.
        encoder = ctranslate2.Encoder(
            str(engine), device, compute_type="int8_float32", inter_threads=threads, intra_threads=1
        )
        inventory = Inventory(read_base_tokens(engine), read_sounds(folder))
        word_vectors = np.load(engine / WORD_VECTORS, mmap_mode="r")

    def encode(rows: Sequence[Row]) -> Floats:
        sounds = [[inventory.sound_ids[heard] for heard in row.heard] for row in rows]
        output = encoder.forward_batch([row.tokens for row in rows], token_type_ids=sounds)
        return np.array(output.last_hidden_state.to_device(ctranslate2.Device.cpu))

    reader = Reader(encode, Heads(folder.tensors, word_vectors, inventory), inventory, threads)
    return TwoPasses(reader, Lexicon.from_tensors(folder.tensors), settings.decoding)
