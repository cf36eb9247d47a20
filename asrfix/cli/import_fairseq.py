"""Turn a fairseq Transformer checkpoint into a model folder. No pickled code is run."""

import argparse
from pathlib import Path

from asrfix.errors import AsrfixError, training_extra


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("checkpoint", type=Path, help="such as checkpoint_best.pt")
    add(
        "dictionaries",
        type=Path,
        nargs="+",
        metavar="DICTIONARY",
        help="the data-bin folder, one joined dictionary, or the source's and the target's",
    )
    add("-o", "--output", type=Path, required=True, help="the model folder to write")
    add("--sentencepiece", type=Path, metavar="MODEL", help="if the training text was cut with it")


def run(options: argparse.Namespace) -> None:
    if len(options.dictionaries) > 2:
        raise AsrfixError("give at most two dictionaries: the source's and the target's")
    with training_extra("importing from fairseq"):
        from asrfix.fairseq.importing import import_fairseq
    import_fairseq(options.checkpoint, options.dictionaries, options.sentencepiece, options.output)
