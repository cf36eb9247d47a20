"""Train and score a list of systems. Run it again to resume; runs that are done are skipped."""

import argparse
from pathlib import Path

from asrfix.cli.options import add_base_model_option, add_cluster_options, cluster_of, gpus_of
from asrfix.cli.provenance import command_of
from asrfix.errors import AsrfixError, training_extra


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("config", type=Path, help="a YAML list of systems, such as conf/compare/smoke.yaml")
    add("overrides", nargs="*", metavar="KEY=VALUE", help="a path of the list's, or a training key")
    add("-o", "--output", type=Path, required=True, help="the folder to work in")
    add("--ngpu", type=int, metavar="N", help="0 or 1 for each run (default: 1 if there is one)")
    add_base_model_option(parser)
    add_cluster_options(parser)


def run(options: argparse.Namespace) -> None:
    with training_extra("comparing"):
        from asrfix.training.comparison.plan import read_runs

        # Before the slow imports, so that a typo is reported at once.
        runs = read_runs(options.config, options.overrides, options.output)
        from asrfix.training.comparison.report import write_comparison
        from asrfix.training.comparison.runs import complete
    if (gpus := gpus_of(options)) > 1:
        raise AsrfixError("each run of a comparison takes at most one GPU")
    options.output.mkdir(parents=True, exist_ok=True)
    complete(runs, cluster_of(options), options.base_model, gpus, options.output / "runs")
    print(write_comparison(runs, options.output, command_of(options, "compare")), end="")
