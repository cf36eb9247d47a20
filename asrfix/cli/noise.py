"""Turn clean text, a sentence a line, into pseudo recogniser output."""

import argparse
from itertools import chain
from pathlib import Path

from asrfix.cli.options import add_cluster_options, add_fairseq_option, cluster_of
from asrfix.errors import AsrfixError
from asrfix.fairseq.parallel_text import write_parallel_text
from asrfix.files import text_writer
from asrfix.formats.pairs import read_pairs
from asrfix.formats.segments import FORMATS
from asrfix.lang import DEFAULT_LANGUAGE, LANGUAGES
from asrfix.lang.noise_profile import NoiseProfile, measure
from asrfix.training.pseudo import Noising, write_pairs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("text", type=Path, nargs="*", metavar="TEXT", help="default: standard input")
    add(
        "-o", "--output", type=Path, help="a pair folder to write (default: print the noised lines)"
    )
    add(
        "--format", choices=FORMATS, default="text", help="kaldi: drop an id from each line of TEXT"
    )
    rates = parser.add_mutually_exclusive_group().add_argument
    rates(
        "--pairs", type=Path, action="append", help="measure the noise of this folder; repeatable"
    )
    rates("--profile", type=Path, help="the noise.json of `asrfix align`")
    add("--error-rate", type=float, metavar="P", help="scale the rates to this total, from 0 to 1")
    add("--copies", type=int, default=1, metavar="N", help="noisings of each line (default: 1)")
    add("--lang", choices=LANGUAGES, default=DEFAULT_LANGUAGE)
    add("--seed", type=int, default=0)
    add_fairseq_option(parser)
    add_cluster_options(parser)


def run(options: argparse.Namespace) -> None:
    if options.copies < 1:
        raise AsrfixError(f"--copies must be 1 or more, not {options.copies}")
    if options.pairs:
        profile = measure(chain.from_iterable(map(read_pairs, options.pairs)))
    else:
        profile = NoiseProfile.read(options.profile)
    if options.error_rate is not None:
        profile = profile.scaled_to(options.error_rate)
    cluster = cluster_of(options)
    if options.fairseq and not options.output:
        raise AsrfixError("--fairseq writes several files; name a folder with -o")
    if cluster.is_spread and not (options.text and all(p.is_file() for p in options.text)):
        raise AsrfixError("each shard reads TEXT for itself, so --nj needs files that exist")
    noising = Noising(
        options.text or [None], options.format, profile, options.copies, options.seed, options.lang
    )
    pairs = noising.pairs(cluster, options.output or Path("noise"))
    if options.output:
        (write_parallel_text if options.fairseq else write_pairs)(pairs, options.output)
    else:
        with text_writer(None) as stream:
            stream.writelines(f"{pair.hypothesis}\n" for pair in pairs)
