"""Train a corrector. Run it again to resume; stages that are done are skipped."""

import argparse
import os
from pathlib import Path

from asrfix.cli.options import add_base_model_option, add_cluster_options, cluster_of, gpus_of
from asrfix.cluster.torchrun import launch
from asrfix.errors import training_extra
from asrfix.models import model_class
from asrfix.settings import validate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("config", type=Path, help="a YAML file, such as conf/corrector/bert.yaml")
    add("overrides", nargs="*", metavar="KEY=VALUE", help="for example stages.0.epochs=3")
    add("--stop-after", metavar="STAGE", help="stop after this stage, and export no model")
    add("--start-after", metavar="STAGE", help="fail, and not train, if this stage is not done")
    add("--check", action="store_true", help="only check the config and the overrides")
    add_base_model_option(parser)
    add_cluster_options(parser, training=True)


def run(options: argparse.Namespace) -> None:
    with training_extra("training"):
        from asrfix.training.config import read_config

        # Before the slow imports, so that a typo is reported at once.
        config = read_config(options.config, options.overrides)
        if options.check:
            if any(override.startswith("model.") for override in options.overrides):
                validate(model_class(config.architecture).settings_class, config.model, "model")
            return
        from asrfix.training.run import train
    gpus = gpus_of(options)
    # torchrun sets this for each process that it starts.
    if "LOCAL_RANK" not in os.environ and (gpus > 1 or options.num_nodes > 1 or options.slurm):
        launch(options.arguments, gpus, options.num_nodes, cluster_of(options))
    train(config, options.stop_after, options.base_model, not gpus, options.start_after)
