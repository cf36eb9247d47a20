"""The int8 product, on whatever kernel this processor gets."""

import numpy as np
import pytest

from asrfix.engines.onnx_encoder import open_session
from asrfix.engines.onnx_graph import FLOAT, Graph, quantised


@pytest.mark.parametrize(("tokens", "width"), [(1, 64), (5, 67), (40, 768)])
def test_the_largest_activations_overflow_no_sum(tmp_path, tokens, width):
    weight = np.random.default_rng(0).uniform(-0.5, 1, (48, width)).astype(np.float32)
    graph = Graph()
    product = graph.product(graph.input("rows", FLOAT, tokens, width), weight)
    graph.save(tmp_path / "product.onnx", product)
    rows = np.ones((tokens, width), np.float32)
    (found,) = open_session(tmp_path / "product.onnx", 1).run(None, {"rows": rows})
    whole, scales = quantised(weight)
    assert whole * scales[:, None] == pytest.approx(weight, abs=0.01)
    assert found == pytest.approx(rows @ whole.T * scales, rel=1e-4)
