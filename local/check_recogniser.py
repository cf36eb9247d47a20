"""Check the recogniser's options, before hours go into preparing its audio."""

import argparse
import sys
from pathlib import Path
from typing import Any

from asrfix.cli.main import guarded
from asrfix.cli.prepare_audio import check_audio_options
from asrfix.errors import AsrfixError
from asrfix.espnet.model import open_recogniser, read_espnet_config, sample_rate
from asrfix.espnet.offline import forestall_downloads


def _overridden(options: argparse.Namespace) -> dict[str, Any]:
    forestall_downloads(options.work)
    # Slow to import, but only ESPnet's parser knows its keys and how it merges them.
    from espnet2.tasks.asr import ASRTask

    def refuse(problem: str) -> None:
        raise AsrfixError(f"--asr-set: {problem}")

    parser = ASRTask.get_parser()
    parser.error = refuse
    overrides = [f"--{override}" for override in options.overrides]
    return vars(parser.parse_args([f"--config={options.config}", *overrides]))


def check(options: argparse.Namespace) -> None:
    check_audio_options(options)
    if options.model:
        config = open_recogniser(options.model).config
    else:
        config = _overridden(options) if options.overrides else read_espnet_config(options.config)
    if (rate := sample_rate(config)) != options.sample_rate:
        raise AsrfixError(
            f"{options.model or options.config}: this recogniser takes audio at {rate} Hz, "
            f"not {options.sample_rate}; give --sample-rate {rate}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("overrides", nargs="*")
    for name in ("work", "config", "model"):
        parser.add_argument(f"--{name}", type=Path)
    parser.add_argument("--sample-rate", type=int)
    parser.add_argument("--speeds", type=float, nargs="+")
    sys.exit(guarded("run.sh", lambda: check(parser.parse_args())))
