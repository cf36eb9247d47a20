"""Merge an adapter into its base model, and write `SoundBert.judge` for ONNX Runtime."""

import shutil
from pathlib import Path

import numpy as np
from tqdm import trange

from asrfix.inference.engine import ENCODER, OUTPUT_LAYER, PROBE, PROBE_ONES
from asrfix.inference.graph import FLOAT, INTEGER, RECTIFIED, SIGNED, Graph
from asrfix.models.bert.heads import AGREEMENT_GAIN
from asrfix.models.bert.inventory import Inventory, read_sounds
from asrfix.models.bert.pretrained import (
    check_base_model,
    read_base_config,
    read_base_tensor,
    read_base_tokens,
)
from asrfix.models.folder import ModelFolder
from asrfix.text.sounds import Floats

_WORDS = "embeddings.word_embeddings.weight"
_BY_HEAD = [0, 2, 1, 3]


class _Encoder(Graph):
    """Reads one tensor at a time, so the float model is never in memory whole.

    Its inputs are [line, position] ids, and the positions to judge with the lines end to end.
    """

    def __init__(self, folder: ModelFolder, base: Path) -> None:
        ids = (INTEGER, ["line", "position"])
        super().__init__(tokens=ids, sounds=ids, wanted=(INTEGER, ["wanted"]))
        self._own, self._base, self.config = folder.tensors, base, read_base_config(base)
        self._width = self.config["hidden_size"]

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
        length = op("Shape", "tokens", start=1)
        positions = op("Slice", tensor("embeddings.position_embeddings.weight"), [0], length)
        summed = op("Add", op("Add", words, sounds), positions)
        return self._norm("embeddings", self._flat(summed)), self._flat(words)

    def _linear(self, name: str, rows: str, zero: int = SIGNED) -> str:
        product = self.product(rows, self._adapted(name), zero)
        return self.op("Add", product, self._tensor(f"{name}.bias"))

    def attend(self, layer: str, hidden: str) -> str:
        """Spelt out, which on short lines is faster than the fused operators."""
        op, name, heads = self.op, f"{layer}.attention.self", self.config["num_attention_heads"]
        shape = op("Concat", op("Shape", "tokens"), [heads, -1], axis=0)
        query, key, value = (
            op("Transpose", op("Reshape", rows, shape), perm=_BY_HEAD)
            for rows in (
                self._linear(f"{name}.query", hidden),
                # A key's bias moves all scores alike, so the softmax drops it.
                self.product(hidden, self._adapted(f"{name}.key")),
                self._linear(f"{name}.value", hidden),
            )
        )
        scores = op("FusedMatMul", query, key, transB=1, alpha=(self._width / heads) ** -0.5)
        mixed = op("MatMul", op("Softmax", scores), value)
        return self._flat(op("Transpose", mixed, perm=_BY_HEAD))

    def feed_forward(self, layer: str, attended: str, hidden: str) -> str:
        op, name = self.op, f"{layer}.intermediate.dense"
        attended = self._linear(f"{layer}.attention.output.dense", attended)
        hidden = self._norm(f"{layer}.attention.output", op("Add", attended, hidden))
        wide = self.product(hidden, self._adapted(name))
        wide = op("BiasGelu", wide, self._tensor(f"{name}.bias"))
        narrow = self._linear(f"{layer}.output.dense", wide, RECTIFIED)
        return self._norm(f"{layer}.output", op("Add", narrow, hidden))

    def judge(self, hidden: str, words: str) -> tuple[str, str]:
        op, own = self.op, self._own
        meaning = self.product(hidden, own["transform.dense.weight"])
        meaning = self._norm("transform", op("BiasGelu", meaning, own["transform.dense.bias"]))
        of_hidden, of_agreement = np.hsplit(own["judge_in.weight"], 2)
        agreement = self.product(op("Mul", meaning, words), AGREEMENT_GAIN * of_agreement)
        features = op("Sum", self.product(hidden, of_hidden), agreement, own["judge_in.bias"])
        judged = self.product(op("Relu", features), own["judge_out.weight"], RECTIFIED)
        return meaning, op("Add", judged, own["judge_out.bias"])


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
            attended, hidden, words = (
                encoder.op("Gather", rows, "wanted") for rows in (attended, hidden, words)
            )
        hidden = encoder.feed_forward(layer, attended, hidden)
    encoder.save(output / ENCODER, *encoder.judge(hidden, words))

    ids = Inventory(read_base_tokens(base), read_sounds(folder)).character_ids
    vectors = read_base_tensor(base, _WORDS)[ids]
    head = Graph(meaning=(FLOAT, ["position", vectors.shape[1]]))
    logits = head.op("Add", head.product("meaning", vectors), folder.tensors["output_bias"])
    head.save(output / OUTPUT_LAYER, logits)
    probe = Graph(ones=(FLOAT, list(PROBE_ONES.shape)))
    probe.save(output / PROBE, probe.product("ones", PROBE_ONES))
    shutil.copyfile(base / "vocab.txt", output / "vocab.txt")
