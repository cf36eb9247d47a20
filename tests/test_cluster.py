import os
import signal
import subprocess
import sys

import pytest
import torch
import toy
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from asrfix.cluster.jobs import Cluster
from asrfix.training.stream import Position, Step

# Stand-ins that run an array job here, as Slurm would run it on its nodes.
SLURM = {
    "sbatch": """
        script=${!#}
        cp "$script" "$(dirname "$0")/submitted"
        last=$(sed -n 's/^#SBATCH --array=0-\\([0-9]*\\).*/\\1/p' "$script")
        for i in $(seq 0 "${last:-0}"); do
          [[ $last ]] && export SLURM_ARRAY_JOB_ID=7 SLURM_ARRAY_TASK_ID=$i
          SLURM_JOB_ID=$((7 + i)) bash "$script"
        done >/dev/null 2>&1 &
        echo Submitted batch job 7
    """,
    "srun": 'while [[ $1 == --* ]]; do [[ $1 == --[oe]* ]] && shift; shift; done; exec "$@"',
    "sacct": "echo 'JobID|State|NodeList'",
    "scancel": "true",
}


@pytest.fixture
def slurm(tmp_path, monkeypatch):
    (folder := tmp_path / "bin").mkdir()
    for name, script in SLURM.items():
        (folder / name).write_text(f"#!/usr/bin/env bash\n{script}\n")
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")
    return folder


def test_two_processes_train_as_one_does(tmp_path, corpus, cli):
    # Three batches a step do not divide by two, so batches are cut as well as dealt out.
    one, two = (
        toy.write_config(
            tmp_path / n / "toy.yaml", corpus, toy.transformer_model(), 1, accumulate=3
        )
        for n in ("one", "two")
    )
    cli("train", one)
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    loopback = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    done = subprocess.run(
        [*torchrun, *loopback, "-m", "asrfix", "train", two, "--ngpu", "0"], capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    for stage in ("masked", "unmasked"):
        boards = (EventAccumulator(str(c.parent / "out/tensorboard" / stage)) for c in (one, two))
        alone, shared = ([e.value for e in b.Reload().Scalars("train/loss")] for b in boards)
        assert len(alone) > 4
        assert shared == pytest.approx(alone, rel=1e-3)
    assert (two.parent / "out/model/model.safetensors").is_file()


@pytest.mark.parametrize("processes", [1, 2, 3, 8])
def test_every_row_of_a_step_goes_to_one_process(processes):
    step = Step([[1, 2, 3], [4], [5, 6], [7, 8, 9]], 0.0, Position())
    rows = [row for i in range(processes) for batch in step.share(i, processes) for row in batch]
    assert sorted(rows) == list(range(1, 10))


def test_sharded_noise_equals_unsharded(cli, tmp_path):
    (text := tmp_path / "clean.txt").write_text("\n".join(toy.SENTENCES * 20), "utf-8")
    whole = cli("noise", text, "--copies", 2)
    assert whole.count("\n") == 7200
    cli("noise", text, "--copies", 2, "--nj", 3, "-o", tmp_path / "pairs")
    rows = (tmp_path / "pairs/hyp").read_text("utf-8").splitlines()
    assert [row.partition(" ")[2] for row in rows] == whole.splitlines()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["clean.txt", "pairs"]


@pytest.mark.parametrize("where", [[], ["--slurm", "short"]], ids=["local", "slurm"])
def test_sharded_correction_equals_unsharded(cli, tmp_path, corpus, toy_model, slurm, where):
    for name, options in {"whole": [], "parts": ["--nj", 3, *where]}.items():
        files = ["-o", tmp_path / name, "--edits", tmp_path / f"{name}.jsonl"]
        cli("correct", corpus / "test/hyp", "--model", toy_model, *files, *options)
    for suffix in ("", ".jsonl"):
        expected = (tmp_path / f"whole{suffix}").read_bytes()
        assert expected
        assert (tmp_path / f"parts{suffix}").read_bytes() == expected
    if where:
        script = (slurm / "submitted").read_text()
        assert "--partition=short" in script
        assert "--array=0-2" in script
        assert "--time" not in script


@pytest.mark.parametrize("where", [[], ["--slurm", "short"]], ids=["local", "slurm"])
def test_a_failed_shard_gives_one_line_and_no_output(refused, tmp_path, corpus, slurm, where):
    options = ["--model", "nonesuch", "--nj", 2, "-o", tmp_path / "out", *where]
    assert "unknown model 'nonesuch'" in refused("correct", corpus / "test/hyp", *options)
    assert [path.name for path in tmp_path.iterdir()] == ["bin"]


def test_a_shard_outlives_the_warning_of_a_pre_emption(tmp_path, slurm):
    shards = [(signal.SIGUSR2,)] * 2
    assert Cluster(2, "short").run(signal.raise_signal, shards, tmp_path / "out") == [None, None]


def test_srun_asks_for_the_nodes_and_gpus(slurm):
    asked = Cluster(1, "gpu", {"time": "60"}).srun(nodes=2, gpus=4)
    assert {"--partition=gpu", "--nodes=2", "--gpus-per-node=4", "--time=60"} < set(asked)


def test_hardware_that_is_not_there_is_refused(refused, tmp_path, corpus):
    config = toy.write_config(tmp_path / "toy.yaml", corpus, toy.SCRATCH_MODEL, 1)
    assert "PyTorch finds" in refused("train", config, "--ngpu", torch.cuda.device_count() + 1)
    assert "needs --slurm" in refused("train", config, "--num-nodes", 2)


def test_slurms_complaints_stay_out_of_the_output(cli, spawn, corpus, slurm, monkeypatch):
    (slurm / "sacct").write_text("#!/bin/sh\nexit 1\n")
    monkeypatch.chdir(slurm)
    output, errors = spawn(
        "noise", corpus / "clean.txt", "--nj", 2, "--slurm", "short"
    ).communicate()
    assert b"sacct" in errors
    assert output.decode() == cli("noise", corpus / "clean.txt")
