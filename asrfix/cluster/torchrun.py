"""Start `asrfix train` under torchrun. On Slurm, srun runs this module once on each node."""

import os
import subprocess
import sys
from collections.abc import Sequence
from typing import NoReturn

from asrfix.cluster.jobs import Cluster


def _torchrun(gpus: int, meeting: Sequence[str], arguments: Sequence[str]) -> NoReturn:
    command = [sys.executable, "-m", "torch.distributed.run", f"--nproc-per-node={max(gpus, 1)}"]
    os.execv(sys.executable, [*command, *meeting, "-m", "asrfix", "train", *arguments])


def launch(arguments: Sequence[str], gpus: int, nodes: int, cluster: Cluster) -> NoReturn:
    """Become the launcher, so that signals reach it."""
    if srun := cluster.srun(nodes, gpus):
        os.execvp(srun[0], [*srun, sys.executable, "-m", __name__, str(gpus), *arguments])
    _torchrun(gpus, ["--standalone"], arguments)


def _join_slurm_step() -> NoReturn:
    slurm = {name: os.environ[f"SLURM_{name}"] for name in ("STEP_NUM_NODES", "NODEID", "JOB_ID")}
    listing = ["scontrol", "show", "hostnames", os.environ["SLURM_STEP_NODELIST"]]
    meeting = [
        f"--nnodes={slurm['STEP_NUM_NODES']}",
        f"--node-rank={slurm['NODEID']}",
        f"--master-addr={subprocess.check_output(listing, text=True).split()[0]}",
        # Jobs that share a node must not share a port.
        f"--master-port={20_000 + int(slurm['JOB_ID']) % 10_000}",
    ]
    _torchrun(int(sys.argv[1]), meeting, sys.argv[2:])


if __name__ == "__main__":
    _join_slurm_step()
