"""Train a base-size Transformer with fairseq, cheaply, for `fairseq_race.py`.

Six layers would need hours of a CPU to learn even copying. So one layer learns it, five more are
added to each side at a small scale, and training goes on for a few steps at full size.
"""

import os
import subprocess
from collections.abc import Iterable
from pathlib import Path

import torch
from evaluation_data import data_folder

from asrfix.fairseq.parallel_text import write_parallel_text
from asrfix.formats.pairs import Pair, read_pairs

_TRAINING = (
    "--cpu --arch transformer --share-all-embeddings --encoder-normalize-before "
    "--decoder-normalize-before --dropout 0 --optimizer adam --adam-betas (0.9,0.98) "
    "--lr-scheduler inverse_sqrt --warmup-updates 100 --max-tokens 600 --disable-validation "
    "--criterion label_smoothed_cross_entropy --label-smoothing 0.1 --no-epoch-checkpoints "
    "--valid-subset train --num-workers 0 --log-interval 50"
)
_NEW_LAYER_SCALE = 0.02


def fairseq(environment: Path, command: str, *arguments: object, threads: int = 0) -> str:
    """Run a fairseq command, and return all that it printed."""
    variables = os.environ | {"TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD": "1", "PYTHONPATH": ""}
    if threads:
        variables |= {"OMP_NUM_THREADS": str(threads), "MKL_NUM_THREADS": str(threads)}
    line = [str(environment / f"bin/fairseq-{command}"), *map(str, arguments)]
    done = subprocess.run(line, env=variables, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr[-2000:])
    return done.stdout + done.stderr


def binarise(environment: Path, pairs: Iterable[Pair], folder: Path, *options: object) -> None:
    """`options` end with the name of the split's flag, such as --testpref."""
    write_parallel_text(pairs, folder)
    languages = ("-s", "src", "-t", "tgt", "--joined-dictionary")
    fairseq(environment, "preprocess", *languages, "--destdir", folder, *options, folder / "train")


def build(environment: Path, work: Path) -> Path:
    """Return the checkpoint. Its dictionaries are in `work / "data"`."""
    data, shallow, deep = work / "data", work / "shallow", work / "deep"
    if not (data / "dict.src.txt").exists():
        pairs = read_pairs(data_folder() / "asr/train/aishell1_conformer")
        binarise(environment, pairs, data, "--trainpref")

    def train(folder: Path, layers: int, steps: int, rate: float, *more: object) -> Path:
        if not (last := folder / "checkpoint_last.pt").exists():
            size = ("--encoder-layers", layers, "--decoder-layers", layers)
            pace = ("--max-update", steps, "--lr", rate, "--save-dir", folder)
            fairseq(environment, "train", data, *_TRAINING.split(), *size, *pace, *more)
        return last

    # These files were written by this script.
    saved = torch.load(train(shallow, 1, 1100, 1.5e-3), weights_only=False)
    torch.manual_seed(0)
    for name, weight in list(saved["model"].items()):
        for layer in range(1, 6) if ".layers.0." in name else ():
            fresh = weight if "norm" in name else torch.randn_like(weight) * weight.std()
            scale = _NEW_LAYER_SCALE if "out_proj" in name or "fc2" in name else 1
            saved["model"][name.replace(".layers.0.", f".layers.{layer}.")] = fresh * scale
    torch.save(saved, work / "grown.pt")
    return train(deep, 6, 20, 5e-5, "--finetune-from-model", work / "grown.pt")
