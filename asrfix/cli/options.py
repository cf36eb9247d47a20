"""Options that several commands share."""

import argparse
from pathlib import Path
from typing import Any

import asrfix
from asrfix.cluster.jobs import Cluster
from asrfix.correct.corrector import Corrector
from asrfix.correct.llm import Llm
from asrfix.correct.sharding import ShardedCorrector
from asrfix.errors import AsrfixError
from asrfix.lang import LANGUAGES
from asrfix.settings import PRECISIONS


def positive(text: str) -> int:
    if not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError(f"expected a whole number from 1, not '{text}'")
    return int(text)


def add_base_model_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--base-model", type=Path, metavar="DIR", help="a local copy, in place of the download"
    )


def add_model_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--model",
        action="append",
        help="a model folder (default: the shipped zh); repeat it for an autoregressive ensemble",
    )
    add("--lang", choices=LANGUAGES, help="default: the model's, or zh")
    add(
        "--terms",
        "--hotwords",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="names and terms to get right, one on each line; repeatable",
    )
    add("--min-confidence", type=float, metavar="P", help="0 to 1 (default: the model's own)")
    add_base_model_option(parser)
    add("--threads", type=int, metavar="N", help="default: the cores available, up to 8")
    add("--device", choices=("cpu", "cuda"), default="cpu")
    add("--precision", choices=PRECISIONS, default="int8", help="fp32 needs PyTorch")
    add("--beam", type=int, metavar="N", help="for an autoregressive model (default: its own)")


def model_arguments(options: argparse.Namespace) -> dict[str, Any]:
    """What `asrfix.load` takes."""
    names = ("min_confidence", "base_model", "threads", "device", "precision", "beam")
    arguments = {name: getattr(options, name) for name in ("model", "lang", *names)}
    if options.terms:
        # Slow to import, for its pinyin tables.
        from asrfix.formats.term_lists import read_terms

        arguments["terms"] = [term for path in options.terms for term in read_terms(path)]
    return arguments


def load_model(options: argparse.Namespace) -> Corrector:
    return asrfix.load(**model_arguments(options))


def corrector_of(options: argparse.Namespace, near: Path) -> Corrector | ShardedCorrector:
    cluster = cluster_of(options)
    if cluster.is_spread:
        return ShardedCorrector(model_arguments(options), cluster, near)
    return load_model(options)


def add_fairseq_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--fairseq", action="store_true", help="write train.src, train.tgt and train.dur to -o"
    )


def add_evidence_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--context",
        action=argparse.BooleanOptionalAction,
        help="take a file as one document, whose lines help each other (default: for timed text)",
    )
    add(
        "--reference",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="slides, notes or a checked transcript on the subject; repeatable",
    )
    about = "another transcript of the same speech, in any format; repeatable"
    add("--also", type=Path, action="append", default=[], metavar="FILE", help=about)


def add_llm_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--llm", metavar="URL", help="send the text to this OpenAI-compatible server for a rewrite")
    add("--llm-model", metavar="NAME", help="the model that --llm asks")


def llm_of(options: argparse.Namespace) -> Llm | None:
    if (options.llm is None) != (options.llm_model is None):
        raise AsrfixError("--llm and --llm-model go together")
    return None if options.llm is None else Llm(options.llm, options.llm_model)


def add_cluster_options(parser: argparse.ArgumentParser, training: bool = False) -> None:
    add = parser.add_argument
    if training:
        add("--ngpu", type=int, metavar="N", help="GPUs on each node (default: 1 if there is one)")
        add("--num-nodes", type=int, default=1, metavar="N", help="more than one needs --slurm")
        parser.set_defaults(nj=1)
    else:
        add("--nj", type=int, default=1, metavar="N", help="split the work into this many shards")
    add("--slurm", metavar="PARTITION", help="run on Slurm rather than on this machine")
    add(
        "--slurm-option",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="such as time=600 or cpus-per-task=4; repeatable",
    )


def cluster_of(options: argparse.Namespace) -> Cluster:
    if odd := [option for option in options.slurm_option if "=" not in option]:
        raise AsrfixError(f"--slurm-option: write KEY=VALUE, not '{odd[0]}'")
    pairs = (option.lstrip("-").split("=", 1) for option in options.slurm_option)
    return Cluster(options.nj, options.slurm, dict(pairs))


def gpus_of(options: argparse.Namespace) -> int:
    """The GPUs to use on each node. Slurm's cannot be counted from here."""
    import torch

    present = torch.cuda.device_count()
    gpus: int = min(present, 1) if options.ngpu is None else options.ngpu
    if gpus < 0 or (gpus > present and not options.slurm):
        raise AsrfixError(f"--ngpu {gpus}: PyTorch finds {present} GPUs on this machine")
    return gpus
