"""Merge an adapter into its base model and write the result as int8 for CTranslate2."""

import shutil
from pathlib import Path

import numpy as np
from ctranslate2 import specs
from ctranslate2.specs.common_spec import EmbeddingsMerge, LayerNormSpec, LinearSpec
from tqdm import tqdm

from asrfix.inference.engine import WORD_VECTORS
from asrfix.models.bert.pretrained import (
    check_base_model,
    read_base_config,
    read_base_tensor,
    read_base_tokens,
)
from asrfix.models.folder import ModelFolder
from asrfix.text.sounds import Floats


def _set_int8(spec: specs.LayerSpec, weight: Floats) -> None:
    # CTranslate2 can do this too, but only once it holds every float weight.
    spec.weight_scale = 127 / np.abs(weight).max(axis=1, initial=1e-8)
    spec.weight = np.rint(weight * spec.weight_scale[:, None]).astype(np.int8)


class _Merger:
    """Reads one tensor at a time, so the float model is never in memory whole."""

    def __init__(self, folder: ModelFolder, base: Path) -> None:
        self._adapter, self._base = folder.tensors, base

    def tensor(self, name: str) -> Floats:
        return read_base_tensor(self._base, name)

    def _adapted(self, name: str) -> Floats:
        down, up = (self._adapter[f"bert.{name}.lora_{side}.default.weight"] for side in "AB")
        return self.tensor(f"{name}.weight") + up @ down

    def linear(self, spec: LinearSpec, *names: str) -> None:
        _set_int8(spec, np.concatenate([self._adapted(name) for name in names]))
        spec.bias = np.concatenate([self.tensor(f"{name}.bias") for name in names])

    def norm(self, spec: LayerNormSpec, name: str) -> None:
        spec.gamma = self.tensor(f"{name}.LayerNorm.weight")
        spec.beta = self.tensor(f"{name}.LayerNorm.bias")


def convert(folder: ModelFolder, base: Path, output: Path) -> None:
    check_base_model(base, folder)
    config = read_base_config(base)
    merger = _Merger(folder, base)
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=EmbeddingsMerge.ADD,
    )
    for number, layer in enumerate(tqdm(encoder.layer, "Converting the model", unit="layer")):
        name, attention = f"encoder.layer.{number}", layer.self_attention
        projections = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        merger.linear(attention.linear[0], *projections)
        merger.linear(attention.linear[1], f"{name}.attention.output.dense")
        merger.norm(attention.layer_norm, f"{name}.attention.output")
        merger.linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        merger.linear(layer.ffn.linear_1, f"{name}.output.dense")
        merger.norm(layer.ffn.layer_norm, f"{name}.output")

    words = merger.tensor("embeddings.word_embeddings.weight")
    sentence_type = merger.tensor("embeddings.token_type_embeddings.weight")[0]
    encoder.scale_embeddings = False
    _set_int8(encoder.embeddings[0], words)
    # BERT's sentence-type input is unused here, so it carries each token's sound.
    _set_int8(encoder.embeddings[1], folder.tensors["sound_table"] + sentence_type)
    encoder.position_encodings.encodings = merger.tensor("embeddings.position_embeddings.weight")
    merger.norm(encoder.layernorm_embedding, "embeddings")

    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary(read_base_tokens(base))
    spec.config.unk_token = "[UNK]"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.validate()
    output.mkdir()
    spec.save(str(output))
    np.save(output / WORD_VECTORS, words.astype(np.float16))
    shutil.copyfile(base / "vocab.txt", output / "vocab.txt")
