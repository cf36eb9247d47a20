"""Run the shards of a job, as local processes or through submitit."""

import os
import shutil
import signal
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field
from multiprocessing import active_children, get_context
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from asrfix.errors import AsrfixError, training_extra


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def split[Item](items: Sequence[Item], count: int) -> list[Sequence[Item]]:
    """At most `count` even shares, in order. None is empty."""
    size = len(items)
    shares = (items[size * i // count : size * (i + 1) // count] for i in range(count))
    return [share for share in shares if share]


@dataclass(frozen=True)
class Cluster:
    """`partition` is Slurm's, or None for this machine. `options` go to sbatch and srun."""

    jobs: int = 1
    partition: str | None = None
    options: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.jobs < 1:
            raise AsrfixError(f"--nj must be 1 or more, not {self.jobs}")
        if self.partition and not shutil.which("sbatch"):
            raise AsrfixError("--slurm: this machine has no sbatch; run on a Slurm submit host")

    @property
    def is_spread(self) -> bool:
        return self.jobs > 1 or bool(self.partition)

    @property
    def threads(self) -> int | None:
        """A local shard's share of the cores."""
        return None if self.partition else max(cores() // self.jobs, 1)

    def srun(self, nodes: int, gpus: int) -> list[str]:
        """What to put in front of a command to run it once on each node."""
        if not self.partition:
            if nodes > 1:
                raise AsrfixError("more than one node needs --slurm PARTITION")
            return []
        wanted = {"partition": self.partition, "nodes": nodes, "ntasks-per-node": 1}
        wanted |= {"kill-on-bad-exit": 1} | ({"gpus-per-node": gpus} if gpus else {})
        return ["srun", *(f"--{key}={value}" for key, value in (wanted | self.options).items())]

    def run[Result](
        self, function: Callable[..., Result], shards: Sequence[tuple], near: Path, gpus: int = 0
    ) -> list[Result]:
        """Call `function(*shard)` for each shard. Slurm's nodes must see the folder of `near`."""
        if self.partition and shards:
            return self._on_slurm(function, shards, near, gpus)
        if len(shards) < 2:
            return [function(*shard) for shard in shards]
        # Ctrl-C reaches every process, and only this one should answer it.
        deaf = signal.signal, (signal.SIGINT, signal.SIG_IGN)
        with ProcessPoolExecutor(len(shards), get_context("spawn"), *deaf) as pool:
            try:
                return list(pool.map(function, *zip(*shards, strict=True)))
            except BrokenProcessPool as error:
                raise AsrfixError("a shard was killed, perhaps for memory; lower --nj") from error
            except BaseException:
                # The pool would wait for the other shards to finish.
                for child in active_children():
                    child.terminate()
                raise

    def _on_slurm[Result](
        self, function: Callable[..., Result], shards: Sequence[tuple], near: Path, gpus: int
    ) -> list[Result]:
        # Left to itself, submitit logs to standard output, where our results go.
        os.environ["SUBMITIT_LOG_LEVEL"] = "NOCONFIG"
        with training_extra("Slurm"):
            import submitit
            from submitit.core.utils import FailedJobError, UncompletedJobError

        logs = Path(mkdtemp(".slurm", f"{near.name}.", near.resolve().parent))
        executor = submitit.SlurmExecutor(logs)
        # submitit's own limit is five minutes; None leaves it to the partition.
        executor.update_parameters(
            partition=self.partition,
            time=None,
            gpus_per_node=gpus or None,
            job_name="asrfix",
            additional_parameters=self.options,
        )
        jobs, results = [], []
        try:
            jobs = executor.map_array(_slurm_shard, [function] * len(shards), shards)
            for job in jobs:
                result, complaint = job.result()
                if complaint:
                    shutil.rmtree(logs, ignore_errors=True)
                    raise AsrfixError(complaint)
                results.append(result)
        except (FailedJobError, UncompletedJobError) as error:
            raise AsrfixError(f"a Slurm job failed or was refused; see {logs}") from error
        finally:
            for job in jobs[len(results) :]:
                job.cancel(check=False)
        shutil.rmtree(logs, ignore_errors=True)
        return results


def _slurm_shard(function: Callable[..., Any], shard: tuple) -> tuple[Any, str | None]:
    """submitit returns a failure as a traceback, so a message for the user travels as a value."""
    import submitit

    # Its handler tells pre-emption from a timeout by the time limit, which only Slurm knows here.
    # Slurm requeues a pre-empted job itself.
    signal.signal(signal.Signals[f"SIG{submitit.JobEnvironment.USR_SIG}"], signal.SIG_IGN)
    try:
        return function(*shard), None
    except AsrfixError as error:
        return None, str(error)
