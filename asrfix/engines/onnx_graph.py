"""Write ONNX graphs whose matrix products run in int8."""

import shutil
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from asrfix.lang.zh.pinyin import Floats

FLOAT, INTEGER = onnx.TensorProto.FLOAT, onnx.TensorProto.INT64
_CONTRIBUTED = "com.microsoft"
_OPSETS = {"": 17, _CONTRIBUTED: 1}
# The byte that stands for zero: in the middle, or low for the output of an activation.
SIGNED, RECTIFIED = 128, 12
# An activation is taken to reach at least this far, which leaves `RECTIFIED` room for GELU's dip.
_LEAST_REACH = 3.5


class Graph:
    """Values are known by name. Every matrix is [token, width]."""

    def __init__(self) -> None:
        self._inputs: list[onnx.ValueInfoProto] = []
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        # A zero for each token. Clear this when the number of tokens changes.
        self.zeros: dict[int, str] = {}
        self._names = map("value{}".format, count())

    def input(self, name: str, kind: int, *shape: int | str) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def _named(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        self._constants.append(numpy_helper.from_array(np.asarray(value), next(self._names)))
        return self._constants[-1].name

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Apply an operator to names and arrays."""
        names, output = list(map(self._named, inputs)), next(self._names)
        domain = "" if onnx.defs.has(kind) else _CONTRIBUTED
        self._nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def product(self, rows: str, weight: Floats, zero: int = SIGNED) -> str:
        """`rows @ weight.T`. Each token has a scale of its own, so no line sways another."""
        op = self.op
        if zero == SIGNED:
            reach = op("ReduceMax", op("Abs", rows), axes=[1])
        else:
            reach = op("Max", op("ReduceMax", rows, axes=[1]), np.float32(_LEAST_REACH))
        step = op("Div", reach, np.float32(255 - zero))
        flat = op("Reshape", step, [-1])
        if zero not in self.zeros:
            self.zeros[zero] = op("Expand", np.uint8(zero), op("Shape", flat))
        whole = op("QuantizeLinear", rows, flat, self.zeros[zero], axis=0)
        columns, scales = quantised(weight)
        # The weights' zero is optional, but without VNNI ONNX Runtime 1.20 to 1.29 aborts for it.
        zeros = np.uint8(zero), np.int8(0)
        product = op("MatMulIntegerToFloat", whole, columns.T, np.float32(1), scales, *zeros)
        return op("Mul", product, step)

    def save(self, path: Path, *outputs: str) -> None:
        results = [helper.make_tensor_value_info(name, FLOAT, None) for name in outputs]
        graph = helper.make_graph(self._nodes, path.stem, self._inputs, results, self._constants)
        opsets = [helper.make_opsetid(*opset) for opset in _OPSETS.items()]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
        # Weights in a file of their own are mapped rather than parsed.
        weights = path.with_suffix(".weights")
        onnx.save(model, path, save_as_external_data=True, location=weights.name)
        if weights.exists():
            # ONNX makes it private, whatever the umask, and a cache may be shared.
            shutil.copymode(path, weights)


def quantised(weight: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Whole numbers, and each row's scale.

    Processors without VNNI add the products of two neighbouring weights in 16 bits. Keeping each
    pair's sum within a byte costs under half a bit, and spares them a much slower kernel.
    """
    pairs = np.add.reduceat(weight, range(0, weight.shape[1], 2), axis=1)
    scales = np.abs(np.hstack([weight, pairs])).max(axis=1, initial=1e-8) / 127
    return np.rint(weight / scales[:, None]).astype(np.int8), scales
