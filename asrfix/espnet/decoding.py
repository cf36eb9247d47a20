"""Decode prepared data folders with ESPnet, and make pair folders of the results."""

import io
import logging
import os
import warnings
from collections.abc import Sequence
from contextlib import redirect_stderr
from dataclasses import dataclass
from pathlib import Path

import soundfile
import torch
import yaml

from asrfix.cluster.jobs import Cluster, split
from asrfix.errors import AsrfixError
from asrfix.espnet.model import Recogniser, sample_rate
from asrfix.espnet.offline import forestall_downloads
from asrfix.files import new_folder, resumable_folder, text_writer
from asrfix.formats.decode_folder import ranks, read_best, read_rank
from asrfix.formats.tables import read_table, write_table

log = logging.getLogger(__name__)
# Utterances in one `output.N`, at most. A killed run loses only the unfinished ones.
_PART = 500


@dataclass(frozen=True)
class _Decoding:
    """One set of weights on one data folder. `suffix` tells its ids from other weights'."""

    data: Path
    weights: Path
    folder: Path
    suffix: str


def decode(
    recogniser: Recogniser,
    config: Path,
    sets: dict[Path, bool],
    output: Path,
    cluster: Cluster,
    gpus: int = 0,
) -> None:
    """`sets` says of each data folder whether to decode it with the early weights too."""
    plans = {}
    for data, early in sets.items():
        _check_rate(recogniser, data)
        stems = {"": recogniser.weights} | {f"-{w.stem}": w for w in recogniser.early if early}
        plans[data] = [
            _Decoding(data, weights, output / "decode" / f"{data.name}{suffix}", suffix)
            for suffix, weights in stems.items()
        ]
    everything = [decoding for plan in plans.values() for decoding in plan]
    parts = [part for each in everything for part in _lay_out(each, recogniser, config, cluster)]
    forestall_downloads(output / "decode")
    shares = filter(None, (parts[i :: cluster.jobs] for i in range(cluster.jobs)))
    cluster.run(
        _decode_parts, [(s, config, cluster.threads, gpus) for s in shares], output / "decode", gpus
    )
    for decoding in everything:
        with text_writer(decoding.folder / "text") as stream:
            stream.writelines(
                [row.prefix + row.text + row.suffix for row in read_best(decoding.folder)]
            )
    for data, plan in plans.items():
        _write_pairs(plan, output / "pairs" / data.name)


def _check_rate(recogniser: Recogniser, data: Path) -> None:
    """ESPnet would decode audio of another rate, into nonsense."""
    wanted = sample_rate(recogniser.config)
    rate = soundfile.info(next(iter(read_table(data / "wav.scp").values())).text).samplerate
    if rate != wanted:
        raise AsrfixError(f"{data}: audio at {rate} Hz; prepare it with --sample-rate {wanted}")


def _lay_out(
    decoding: _Decoding, recogniser: Recogniser, config: Path, cluster: Cluster
) -> list[tuple[_Decoding, int]]:
    """Write the lists of keys as asr.sh does, and return the parts that are still to do."""
    scp, logdir = decoding.data / "wav.scp", decoding.folder / "logdir"
    inputs = [config, decoding.weights, scp, decoding.data / "text"]
    resumable_folder(decoding.folder, inputs, [recogniser.config])
    if not logdir.exists():
        rows = [(name, row.text) for name, row in read_table(scp).items()]
        with new_folder(logdir) as scratch:
            (scratch / "config.yaml").write_text(yaml.safe_dump(recogniser.config), "utf-8")
            count = cluster.jobs * (len(rows) // (_PART * cluster.jobs) + 1)
            for number, share in enumerate(split(rows, count), 1):
                write_table(share, scratch / f"keys.{number}.scp")
    numbers = range(1, len(list(logdir.glob("keys.*.scp"))) + 1)
    return [(decoding, n) for n in numbers if not (logdir / f"output.{n}").exists()]


def _decode_parts(
    parts: Sequence[tuple[_Decoding, int]], config: Path, threads: int | None, gpus: int
) -> None:
    # Whatever ESPnet asks for, a model file may hold only weights.
    os.environ["TORCH_FORCE_WEIGHTS_ONLY_LOAD"] = "1"
    warnings.filterwarnings("ignore", category=FutureWarning, module="espnet")
    from espnet2.bin.asr_inference import main

    if threads:
        torch.set_num_threads(threads)
    for decoding, number in parts:
        logdir = decoding.folder / "logdir"
        with new_folder(logdir / f"output.{number}") as scratch:
            options = {
                "config": config,
                "asr_train_config": logdir / "config.yaml",
                "asr_model_file": decoding.weights,
                "data_path_and_name_and_type": f"{logdir / f'keys.{number}.scp'},speech,sound",
                "output_dir": scratch,
                "ngpu": gpus,
                "num_workers": 0,
                "log_level": "ERROR",
            }
            try:
                # It prints this process's command line each time.
                with redirect_stderr(io.StringIO()):
                    main([f"--{name}={value}" for name, value in options.items()])
            except Exception as error:  # ESPnet has no class of its own for bad input.
                reason = f"{type(error).__name__}: {str(error).partition(chr(10))[0]}"
                raise AsrfixError(f"{decoding.weights}: ESPnet failed with {reason}") from error


def _write_pairs(plan: list[_Decoding], folder: Path) -> None:
    references = read_table(plan[0].data / "text")
    order = [(decoding, name) for name in references for decoding in plan]
    files = {"hyp": (1, "text")} | {
        f"{rank}best_recog/{name}": (rank, name)
        for rank in ranks(plan[0].folder)
        for name in ("text", "score")
    }
    with new_folder(folder) as scratch:
        write_table(((n + d.suffix, references[n].text) for d, n in order), scratch / "ref")
        for file, (rank, name) in files.items():
            found = {decoding: read_rank(decoding.folder, rank, name) for decoding in plan}
            (scratch / file).parent.mkdir(exist_ok=True)
            rows = ((n + d.suffix, found[d][n][1].text) for d, n in order if n in found[d])
            write_table(rows, scratch / file)
    log.info("%s: %d pairs", folder, len(order))
