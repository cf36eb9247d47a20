"""Train, time and score the runs of a comparison that are not yet done."""

import hashlib
import json
import logging
import shutil
import time
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import torch

import asrfix
from asrfix.cluster.jobs import Cluster
from asrfix.files import text_writer
from asrfix.formats.pairs import read_pairs, read_utterances
from asrfix.scoring.results import Outcome, record_of
from asrfix.training.checkpoint import digest_of, fingerprints
from asrfix.training.comparison.plan import Run
from asrfix.training.run import train

log = logging.getLogger(__name__)
_RESULT = "result.json"


def _stamp(run: Run) -> str:
    """A digest of all that a run's result depends on."""
    config = run.config
    decoding = json.dumps([config.model, config.dev.model_dump(exclude={"pairs"})], sort_keys=True)
    digest = hashlib.sha256((fingerprints(config)[-1] + decoding).encode())
    for folder in (*config.dev.pairs, run.system.test):
        for path in filter(Path.exists, (folder / name for name in ("hyp", "ref", "truth"))):
            digest.update(digest_of(path))
    return digest.hexdigest()


def _is_done(run: Run) -> bool:
    result, hyp = run.config.output / _RESULT, run.config.output / "hyp"
    return (
        result.exists() and hyp.exists() and json.loads(result.read_bytes())["stamp"] == _stamp(run)
    )


def _perform(run: Run, base_model: Path | None, threads: int | None, gpus: int) -> None:
    config, folder, test = run.config, run.config.output, run.system.test
    if run.system.trained_as and run.trained_in.exists():
        shutil.copytree(run.trained_in / "checkpoints", folder / "checkpoints", dirs_exist_ok=True)
    train(config, None, base_model, on_cpu=not gpus)
    device = "cuda" if gpus else "cpu"
    corrector = asrfix.load(
        folder / "model",
        base_model=base_model,
        threads=threads,
        device=device,
        precision=config.dev.precision,
    )
    lines = [pair.hypothesis for pair in read_pairs(test, verbatim=True)]
    started = time.perf_counter()
    corrections = corrector.correct_many(lines)
    speed = len(lines) / (time.perf_counter() - started)
    with text_writer(folder / "hyp") as hyp, text_writer(folder / _RESULT) as result:
        for row, correction in zip(read_utterances(test / "ref"), corrections, strict=True):
            hyp.write(f"{row.id} {correction.text}\n")
        json.dump({"stamp": _stamp(run), "lines_per_second": speed}, result)


def _perform_all(runs: list[Run], base_model: Path | None, threads: int | None, gpus: int) -> None:
    if threads:
        # PyTorch's own count is lower if OMP_NUM_THREADS says so.
        threads = min(threads, torch.get_num_threads())
        torch.set_num_threads(threads)
    for run in runs:
        log.info("%s, seed %d", run.system.name, run.config.seed)
        _perform(run, base_model, threads, gpus)


def complete(
    runs: Sequence[Run], cluster: Cluster, base_model: Path | None, gpus: int, near: Path
) -> None:
    """Slurm gets a job for each training. Here, `cluster.jobs` processes share them."""
    trainings: dict[Path, list[Run]] = {}
    for run in runs:
        if not _is_done(run):
            trainings.setdefault(run.trained_in, []).append(run)
    groups = list(trainings.values())
    log.info("%d of %d runs are done already", len(runs) - sum(map(len, groups)), len(runs))
    count = len(groups) if cluster.partition else min(cluster.jobs, len(groups))
    shards = [
        ([*chain(*groups[i::count])], base_model, cluster.threads, gpus) for i in range(count)
    ]
    cluster.run(_perform_all, shards, near, gpus)


def scored(run: Run) -> dict[str, Any]:
    folder, test = run.config.output, run.system.test
    outcome = Outcome(
        run.system.name,
        test.resolve().name,
        test / "ref",
        test / "hyp",
        folder / "hyp",
        run.config.goal.metric,
    )
    speed = json.loads((folder / _RESULT).read_bytes())["lines_per_second"]
    return record_of(outcome) | {"seed": run.config.seed, "lines_per_second": speed}
