"""Merge an adapter into its base model, and write `SoundBert.run_heads` for ONNX Runtime."""

import shutil
from pathlib import Path

import numpy as np
from tqdm import trange

from asrfix.engines.onnx_encoder import ENCODER, OUTPUT_LAYER, PROBE, PROBE_ONES, PROBE_WEIGHTS
from asrfix.engines.onnx_graph import FLOAT, INTEGER, RECTIFIED, SIGNED, Graph
from asrfix.lang.zh.pinyin import Floats
from asrfix.models.folder import ModelFolder
from asrfix.models.phonetic_bert.heads import AGREEMENT_GAIN
from asrfix.models.phonetic_bert.inventory import Inventory, read_sounds
from asrfix.models.phonetic_bert.pretrained import (
    check_base_model,
    read_base_config,
    read_base_tensor,
    read_base_tokens,
)

_WORDS = "embeddings.word_embeddings.weight"
_BY_HEAD = [0, 2, 1, 3]


class _Encoder(Graph):
    """Reads one tensor at a time, so the float model is never in memory whole.

    Its inputs are those of a `Batch` and its `CachedContext`s.
    """

    def __init__(self, folder: ModelFolder, base: Path) -> None:
        self._own, self._base, self.config = folder.tensors, base, read_base_config(base)
        self._width, self._heads = self.config["hidden_size"], self.config["num_attention_heads"]
        super().__init__()
        for name in ("tokens", "sounds", "positions"):
            self.input(name, INTEGER, "line", "position")
        self.input("wanted", INTEGER, "wanted")
        self.input("others", INTEGER, "line", "other")
        self.kv_cache: list[str] = []

    def _tensor(self, name: str) -> Floats:
        return self._own[name] if name in self._own else read_base_tensor(self._base, name)

    def _adapted(self, name: str) -> Floats:
        down, up = (self._own[f"bert.{name}.lora_{side}.default.weight"] for side in "AB")
        return self._tensor(f"{name}.weight") + up @ down

    def _norm(self, name: str, rows: str) -> str:
        affine = [self._tensor(f"{name}.LayerNorm.{part}") for part in ("weight", "bias")]
        return self.op("LayerNormalization", rows, *affine, epsilon=self.config["layer_norm_eps"])

    def _flat(self, value: str) -> str:
        return self.op("Reshape", value, [-1, self._width])

    def embed(self) -> tuple[str, str]:
        """The first layer's input, and the word vectors in it."""
        op, tensor = self.op, self._tensor
        words = op("Cast", op("Gather", tensor(_WORDS).astype(np.float16), "tokens"), to=FLOAT)
        sentence_type = tensor("embeddings.token_type_embeddings.weight")[0]
        sounds = op("Gather", tensor("sound_table") + sentence_type, "sounds")
        positions = op("Gather", tensor("embeddings.position_embeddings.weight"), "positions")
        summed = op("Add", op("Add", words, sounds), positions)
        return self._norm("embeddings", self._flat(summed)), self._flat(words)

    def _linear(self, name: str, rows: str, zero: int = SIGNED) -> str:
        product = self.product(rows, self._adapted(name), zero)
        return self.op("Add", product, self._tensor(f"{name}.bias"))

    def _by_head(self, rows: str, cached: bool) -> str:
        op, split = self.op, [self._heads, self._width // self._heads]
        rows = op("Reshape", rows, [-1, *split])
        lines = op("Reshape", rows, op("Concat", op("Shape", "tokens"), split, axis=0))
        if cached:
            earlier = self.input(f"memory{len(self.kv_cache)}", FLOAT, "remembered", *split)
            lines = op("Concat", lines, op("Gather", earlier, "others"), axis=1)
            self.kv_cache.append(rows)
        return op("Transpose", lines, perm=_BY_HEAD)

    def attend(self, layer: str, hidden: str) -> str:
        """Spelt out, which on short lines is faster than the fused operators."""
        op, name = self.op, f"{layer}.attention.self"
        query = self._by_head(self._linear(f"{name}.query", hidden), False)
        # A key's bias moves all scores alike, so the softmax drops it.
        key = self._by_head(self.product(hidden, self._adapted(f"{name}.key")), True)
        value = self._by_head(self._linear(f"{name}.value", hidden), True)
        scores = op("FusedMatMul", query, key, transB=1, alpha=(self._width / self._heads) ** -0.5)
        mixed = op("MatMul", op("Softmax", scores), value)
        return self._flat(op("Transpose", mixed, perm=_BY_HEAD))

    def feed_forward(self, layer: str, attended: str, hidden: str) -> str:
        op, name = self.op, f"{layer}.intermediate.dense"
        attended = self._linear(f"{layer}.attention.output.dense", attended)
        hidden = self._norm(f"{layer}.attention.output", op("Add", attended, hidden))
        wide = self.product(hidden, self._adapted(name))
        # The tanh form takes half the time, and differs by less than int8 rounds away.
        wide = op("FastGelu", wide, self._tensor(f"{name}.bias"))
        narrow = self._linear(f"{layer}.output.dense", wide, RECTIFIED)
        return self._norm(f"{layer}.output", op("Add", narrow, hidden))

    def run_heads(self, hidden: str, words: str) -> tuple[str, str]:
        op, own = self.op, self._own
        meaning = self.product(hidden, own["transform.dense.weight"])
        meaning = self._norm("transform", op("BiasGelu", meaning, own["transform.dense.bias"]))
        of_hidden, of_agreement = np.hsplit(own["judge_in.weight"], 2)
        agreement = self.product(op("Mul", meaning, words), AGREEMENT_GAIN * of_agreement)
        features = op("Sum", self.product(hidden, of_hidden), agreement, own["judge_in.bias"])
        computed = self.product(op("Relu", features), own["judge_out.weight"], RECTIFIED)
        return meaning, op("Add", computed, own["judge_out.bias"])


def convert(folder: ModelFolder, base: Path, output: Path) -> None:
    check_base_model(base, folder)
    output.mkdir()
    encoder = _Encoder(folder, base)
    (hidden, words), layers = encoder.embed(), encoder.config["num_hidden_layers"]
    for number in trange(layers, desc="Converting the model", unit="layer"):
        layer = f"encoder.layer.{number}"
        attended = encoder.attend(layer, hidden)
        if number == layers - 1:
            # From here on no position looks at another.
            encoder.zeros.clear()
            attended, hidden, words = (
                encoder.op("Gather", rows, "wanted") for rows in (attended, hidden, words)
            )
        hidden = encoder.feed_forward(layer, attended, hidden)
    encoder.save(output / ENCODER, *encoder.run_heads(hidden, words), *encoder.kv_cache)

    ids = Inventory(read_base_tokens(base), read_sounds(folder)).character_ids
    vectors = read_base_tensor(base, _WORDS)[ids]
    head, probe = Graph(), Graph()
    logits = head.product(head.input("meaning", FLOAT, "position", vectors.shape[1]), vectors)
    head.save(output / OUTPUT_LAYER, head.op("Add", logits, folder.tensors["output_bias"]))
    ones = probe.input("ones", FLOAT, *PROBE_ONES.shape)
    probe.save(output / PROBE, probe.product(ones, PROBE_WEIGHTS))
    shutil.copyfile(base / "vocab.txt", output / "vocab.txt")
