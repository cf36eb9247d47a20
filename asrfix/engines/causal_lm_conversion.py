"""Write the English language model, which is a Llama, as int8 for ONNX Runtime."""

import hashlib
import json
import shutil
from pathlib import Path

# Teaches NumPy the bfloat16 that the weights are stored in.
import ml_dtypes  # noqa: F401
import numpy as np
from safetensors.numpy import load_file

from asrfix.engines.causal_lm import DECODER, NAME, TOKENISER
from asrfix.engines.onnx_graph import FLOAT, INTEGER, Graph
from asrfix.errors import AsrfixError
from asrfix.lang.zh.pinyin import Floats

_WEIGHTS_SHA256 = "80521b40281d6ce74e35c9282c22539e75aa0ac8578892b2a59955ef78d55da1"
_SWAP = [1, 0, 2]


class _Decoder(Graph):
    """Reads a tree of tokens, whose `mask` lets each node see only itself and its ancestors."""

    def __init__(self, base: Path) -> None:
        super().__init__()
        self.config = json.loads((base / "config.json").read_bytes())
        self._stored = load_file(base / "model.safetensors")
        self._width = self.config["hidden_size"]
        self._head = self._width // self.config["num_attention_heads"]
        self.input("tokens", INTEGER, "node")
        self.input("positions", FLOAT, "node")
        self.input("mask", FLOAT, "node", "node")
        self.input("parents", INTEGER, "parent")
        self.input("wanted", INTEGER, "wanted", 2)
        speeds = self.config["rope_theta"] ** -(np.arange(0, self._head, 2) / self._head)
        positions = self.op("Unsqueeze", "positions", [1])
        angles = self.op("Mul", positions, np.array([*-speeds, *speeds], np.float32))
        self._cos, self._sin = self.op("Cos", angles), self.op("Sin", angles)

    def _weight(self, *names: str) -> Floats:
        return np.concatenate([self._stored[f"model.{n}.weight"] for n in names]).astype(np.float32)

    def _norm(self, name: str, rows: str) -> str:
        op = self.op
        mean = op("ReduceMean", op("Mul", rows, rows), axes=[1])
        size = op("Sqrt", op("Add", mean, np.float32(self.config["rms_norm_eps"])))
        return op("Mul", op("Div", rows, size), self._weight(name))

    def embed(self) -> str:
        table = self._weight("embed_tokens").astype(np.float16)
        return self.op("Cast", self.op("Gather", table, "tokens"), to=FLOAT)

    def _rotated(self, rows: str) -> str:
        op, half = self.op, self._head // 2
        halves = op("Slice", rows, [half], [self._head], [2]), op("Slice", rows, [0], [half], [2])
        turned = op("Concat", *halves, axis=2)
        return op("Add", op("Mul", rows, self._cos), op("Mul", turned, self._sin))

    def attend(self, layer: str, hidden: str) -> str:
        op, name = self.op, f"{layer}.self_attn"
        heads, groups = self.config["num_attention_heads"], self.config["num_key_value_heads"]
        rows = self._norm(f"{layer}.input_layernorm", hidden)
        rows = self.product(rows, self._weight(*(f"{name}.{part}_proj" for part in "qkv")))
        rows = op("Transpose", op("Reshape", rows, [0, -1, self._head]), perm=_SWAP)
        rotated = self._rotated(op("Slice", rows, [0], [heads + groups]))
        # Several heads' queries share one head of keys and values.
        shared = np.repeat(np.arange(groups), heads // groups)
        query, key = op("Slice", rotated, [0], [heads]), op("Gather", rotated, heads + shared)
        scores = op("FusedMatMul", query, key, transB=1, alpha=self._head**-0.5)
        value = op("Gather", rows, heads + groups + shared)
        mixed = op("MatMul", op("Softmax", op("Add", scores, "mask")), value)
        mixed = op("Reshape", op("Transpose", mixed, perm=_SWAP), [-1, self._width])
        return op("Add", hidden, self.product(mixed, self._weight(f"{name}.o_proj")))

    def feed_forward(self, layer: str, hidden: str) -> str:
        op, rows = self.op, self._norm(f"{layer}.post_attention_layernorm", hidden)
        gate, up = (
            self.product(rows, self._weight(f"{layer}.mlp.{p}_proj")) for p in ("gate", "up")
        )
        wide = op("Mul", op("Mul", gate, op("Sigmoid", gate)), up)
        return op("Add", hidden, self.product(wide, self._weight(f"{layer}.mlp.down_proj")))

    def predict(self, hidden: str) -> str:
        self.zeros.clear()
        rows = self._norm("norm", self.op("Gather", hidden, "parents"))
        logits = self.product(rows, self._weight("embed_tokens"))
        return self.op("GatherND", self.op("LogSoftmax", logits), "wanted")


def convert(base: Path, output: Path) -> None:
    with (base / "model.safetensors").open("rb") as stream:
        if hashlib.file_digest(stream, "sha256").hexdigest() != _WEIGHTS_SHA256:
            raise AsrfixError(f"{base}: damaged, or another model; give a copy of {NAME}")
    output.mkdir()
    decoder = _Decoder(base)
    hidden = decoder.embed()
    for number in range(decoder.config["num_hidden_layers"]):
        layer = f"layers.{number}"
        hidden = decoder.feed_forward(layer, decoder.attend(layer, hidden))
    decoder.save(output / DECODER, decoder.predict(hidden))
    shutil.copyfile(base / TOKENISER, output / TOKENISER)
