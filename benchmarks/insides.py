"""Where the time goes inside the engine and inside a training step, for speed.py."""

import json
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from evaluation_data import data_folder

import asrfix
from asrfix.engines.onnx_encoder import open_session
from asrfix.engines.onnx_graph import FLOAT, Graph
from asrfix.formats.pairs import Pair

_PRODUCTS, _STEPS = 400, 6


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _product_gain(folder: Path) -> float:
    graph, rows = Graph(), np.ones((512, 768), np.float32)
    product = graph.product(graph.input("rows", FLOAT, *rows.shape), np.ones((3072, 768), "f"))
    graph.save(folder / "product.onnx", product)
    session = open_session(folder / "product.onnx", 1)

    def multiply(_: int) -> int:
        return len(session.run(None, {"rows": rows}))

    def run(threads: int) -> float:
        with ThreadPoolExecutor(threads) as pool:
            return _seconds(lambda: sum(pool.map(multiply, range(_PRODUCTS))))

    return run(1) / run(2)


def engine(pairs: list[Pair], folder: Path) -> Iterator[list[str]]:
    yield ["Two threads against one, a bare int8 product", f"{_product_gain(folder):.2f}×"]
    # The engine has imported it by now, with its reporting turned off.
    import onnxruntime

    def profiling(new: Callable[[], Any] = onnxruntime.SessionOptions) -> Any:
        options = new()
        options.enable_profiling, options.profile_file_prefix = True, str(folder / "profile")
        return options

    with patch.object(onnxruntime, "SessionOptions", profiling):
        corrector = asrfix.load(threads=1)
    took = _seconds(partial(corrector.correct_many, [pair.hypothesis for pair in pairs]))
    # A profile is written when its session ends.
    del corrector
    events = max((json.loads(path.read_bytes()) for path in folder.glob("profile*")), key=len)
    kernels = [(e["args"]["op_name"], e["dur"] / 1e6) for e in events if e["cat"] == "Node"]
    products = sum(seconds for name, seconds in kernels if "MatMul" in name)
    others = sum(seconds for _, seconds in kernels) - products
    yield ["Time outside the encoder's matrix products", f"{1 - products / took:.0%}"]
    yield ["The part of all time in its other operators", f"{others / took:.0%}"]


def training(folder: Path) -> Iterator[list[str]]:
    import torch

    from asrfix.training.config import read_config
    from asrfix.training.stream import Position, StageStream, Step
    from asrfix.training.trainer import Trainer

    torch.set_num_threads(1)
    text, pairs = (
        data_folder() / n for n in ("corpus/aishell1_train.txt", "asr/dev/chat_accented")
    )
    paths = [f"paths.text={text}", f"paths.train={pairs}", f"paths.dev={pairs}", f"output={folder}"]
    config = read_config(Path(__file__).parent.parent / "conf/corrector/bert.yaml", paths)
    trainer, stage = Trainer(config), config.stages[0]
    stream = StageStream(config, stage, trainer.model)
    steps: list[Step] = []
    # The first step also builds the noiser's tables.
    next(stream.steps(Position()))
    preparing = _seconds(lambda: steps.extend(stream.steps(Position())))
    lines = sum(len(batch) for step in steps for batch in step.batches)
    optimiser, tokens = trainer.new_optimiser(), sum(step.tokens for step in steps[1:_STEPS])
    times = [_seconds(partial(trainer.update, step, optimiser, 1e-4)) for step in steps[:_STEPS]]
    rate = tokens / sum(times[1:])
    share = preparing / (preparing + sum(step.tokens for step in steps) / rate)
    yield [f"Tokens per second, {trainer.accelerator.device.type}", f"{rate:,.0f}"]
    yield ["Noising, alignment and masking, lines per second per core", f"{lines / preparing:,.0f}"]
    yield ["Their share of a step", f"{share:.1%}"]
