"""Train an ESPnet recogniser on prepared data folders."""

import logging
import os
import re
import shlex
import subprocess
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from asrfix.cluster.jobs import Cluster
from asrfix.errors import AsrfixError
from asrfix.espnet.model import EARLY
from asrfix.espnet.offline import forestall_downloads
from asrfix.espnet.prepare import LENGTHS
from asrfix.files import resumable_folder, text_writer
from asrfix.formats.tables import read_table

log = logging.getLogger(__name__)
EARLY_EPOCHS_VARIABLE = "ASRFIX_EARLY_EPOCHS"
_EPOCH = re.compile(r"(\d+)epoch results: \[train\].*? loss=([^,]+).*\[valid\].*? loss=([^,]+)")
_FAILURE = re.compile(r"([\w.]*(Error|Exception)|.*\berror): .+")
# Kaldi's job scripts take options, a log and a command. ESPnet's launcher calls one, and knows
# Slurm's by its name. It adds a bare srun for several nodes; ours also asks for the resources.
_JOB_SCRIPT = """#!/bin/sh
while [ "${{1#--}}" != "$1" ]; do shift 2; done
shift
if [ "$1" = srun ]; then shift 2; fi
exec {srun} "$@"
"""


def train_recogniser(
    config: Path,
    data: tuple[Path, Path],
    output: Path,
    early_epochs: Sequence[int],
    hardware: tuple[int, int, Cluster],
    espnet_options: Sequence[str] = (),
) -> None:
    """`data` is (train, dev), and `hardware` (GPUs a node, nodes, cluster). A rerun resumes."""
    (train, dev), (gpus, nodes, cluster) = (path.resolve() for path in data), hardware
    output, srun = output.resolve(), cluster.srun(nodes, gpus)
    inputs = [config, *(path / name for path in data for name in ("wav.scp", "text", LENGTHS))]
    resumable_folder(output, inputs, [*early_epochs, *espnet_options], "*.pth")
    forestall_downloads(output)
    (output / EARLY).mkdir(exist_ok=True)
    _write_tokens(train / "text", output / "tokens.txt")
    stats = output / "stats"
    options: list[object] = [
        "--config",
        config,
        "--token_type",
        "char",
        "--token_list",
        output / "tokens.txt",
    ]
    for split, folder in (("train", train), ("valid", dev)):
        for entry in ("wav.scp,speech,sound", "text,text,text"):
            options += [f"--{split}_data_path_and_name_and_type", f"{folder}/{entry}"]
    options += espnet_options
    variables = {EARLY_EPOCHS_VARIABLE: " ".join(map(str, early_epochs))}
    trainer = [sys.executable, "-m", "asrfix.espnet.espnet_train", *options]

    if not (stats / "done").exists():
        keys = ["--train_shape_file", train / LENGTHS, "--valid_shape_file", dev / LENGTHS]
        collect = ["--collect_stats", "true", "--output_dir", stats, "--normalize", "none"]
        _run([*cluster.srun(1, 0), *trainer, *keys, *collect], output, variables)
        (stats / "done").touch()

    trainer += ["--output_dir", output, "--resume", "true", "--normalize", "global_mvn"]
    trainer += ["--normalize_conf", f"stats_file={stats / 'train/feats_stats.npz'}"]
    for split in ("train", "valid"):
        for name in ("speech", "text"):
            trainer += [f"--{split}_shape_file", stats / split / f"{name}_shape"]
    script = output / ("slurm.pl" if srun else "run.pl")
    script.write_text(_JOB_SCRIPT.format(srun=shlex.join(srun)), encoding="utf-8")
    script.chmod(0o755)
    launcher = [sys.executable, "-m", "espnet2.bin.launch", "--cmd", shlex.quote(str(script))]
    launcher += ["--ngpu", str(gpus), "--num_nodes", str(nodes), "--log", str(output / "unused")]
    _run([*launcher, "--init_file_prefix", output / ".meeting", "--", *trainer], output, variables)


def _write_tokens(text: Path, path: Path) -> None:
    counts = Counter(character for row in read_table(text).values() for character in row.text)
    characters = ("<space>" if c == " " else c for c, _ in counts.most_common())
    with text_writer(path) as stream:
        print("<blank>", "<unk>", *characters, "<sos/eos>", sep="\n", file=stream)


def _run(command: Sequence[object], output: Path, variables: dict[str, str]) -> None:
    """Keep all of ESPnet's output in the log, and show a line for each epoch."""
    path, cause = output / "train.log", None
    with (
        path.open("a", encoding="utf-8", buffering=1) as record,
        subprocess.Popen(
            list(map(str, command)),
            env=os.environ | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as process,
    ):
        for line in process.stdout or ():
            record.write(line)
            if epoch := _EPOCH.search(line):
                log.info("Epoch %s: loss %s on train, %s on dev", *epoch.groups())
            cause = cause or _FAILURE.match(line)
    if process.returncode:
        reason = cause[0] if cause else f"exit status {process.returncode}"
        raise AsrfixError(f"ESPnet failed with {reason}; see {path}")
