"""One corrector in a process of its own, for speed.py: contender.py NAME THREADS BASE LINES."""

import json
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

SINGLE_LINES = 100
# pycorrector's default.
PEER_BATCH = 32


def load(name: str, threads: int, base: str) -> Callable[[list[str]], object]:
    if name == "asrfix":
        import asrfix

        return asrfix.load(threads=threads).correct_many

    import torch
    from pycorrector import MacBertCorrector

    torch.set_num_threads(threads)
    peer = MacBertCorrector(base)

    def correct(lines: list[str]) -> None:
        for start in range(0, len(lines), PEER_BATCH):
            # It fails on some lines of mixed script, once its model has read the batch.
            with suppress(IndexError):
                peer.correct_batch(lines[start : start + PEER_BATCH], batch_size=PEER_BATCH)

    return correct


def main(name: str, threads: str, base: str, path: str) -> None:
    lines = Path(path).read_text(encoding="utf-8").splitlines()
    correct = load(name, int(threads), base)
    correct(lines[:1])
    print("first line done", flush=True)

    start = time.perf_counter()
    correct(lines)
    batched = time.perf_counter()
    for line in lines[:SINGLE_LINES]:
        correct([line])
    single = (time.perf_counter() - batched) / len(lines[:SINGLE_LINES])
    print(json.dumps({"lines_per_second": len(lines) / (batched - start), "single": single}))


if __name__ == "__main__":
    main(*sys.argv[1:])
