"""The entry points: choose a command, and turn failures into one line."""

import argparse
import gc
import io
import logging
import os
import signal
import sys
from collections.abc import Callable, Sequence
from importlib import import_module

from asrfix import __version__
from asrfix.errors import AsrfixError, one_line

COMMANDS = {
    "correct": "correct a recogniser's text",
    "terms": "list the names and jargon in your documents",
    "review": "proofread a transcript in the browser",
    "serve": "serve corrections over HTTP",
    "score": "compute error rates, and the gain over a baseline",
    "adapt": "teach the shipped model your recogniser's errors or your domain",
    "fit": "fit a model's rescorer and thresholds to your recogniser",
    "diagnose": "list the kinds and places of the errors that a correction mends",
    "align": "align pairs and measure their noise",
    "noise": "turn clean text into pseudo pairs",
    "train": "train a corrector from a YAML config",
    "evaluate": "correct and score pair folders, and write RESULTS.md",
    "compare": "train and score a list of systems, and write a table and plots",
    "prepare-audio": "check Kaldi data folders, and cut and resample their audio",
    "train-asr": "train an ESPnet recogniser",
    "decode": "decode audio with an ESPnet recogniser, and make pairs",
    "import-fairseq": "turn a fairseq Transformer into a model folder",
}
_INTERRUPTED, _PIPE_CLOSED, _TERMINATED = 130, 141, 143


def _run(command: str, program: str, arguments: Sequence[str] | None) -> int:
    def work() -> None:
        # Only the chosen command is imported, which keeps each start light.
        module = import_module(f"asrfix.cli.{command.replace('-', '_')}")
        parser = argparse.ArgumentParser(program, description=module.__doc__)
        module.add_arguments(parser)
        options = parser.parse_intermixed_args(arguments)
        options.arguments = list(sys.argv[1:] if arguments is None else arguments)
        module.run(options)

    return guarded(program, work)


def guarded(program: str, work: Callable[[], None]) -> int:
    """Do a command's work, and return its exit status."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("asrfix").setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected on Windows, it would take a code page that may lack Chinese.
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    # Commands make millions of small objects and few cycles, so collecting often only costs time.
    gc.set_threshold(100_000)
    # Leaving by an exception lets unfinished output be removed.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(_TERMINATED))
    try:
        work()
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output on exit, and would report the closed pipe again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except (AsrfixError, OSError) as error:
        print(f"{program}: {one_line(error)}", file=sys.stderr)
        return 1
    return 0


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        "asrfix",
        description="Correct a speech recogniser's text.",
        epilog="\n".join(f"  {name:<16}{purpose}" for name, purpose in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=__version__)
    parser.add_argument("command", choices=COMMANDS, help="see `asrfix COMMAND --help`")
    given = sys.argv[1:] if arguments is None else arguments
    command = parser.parse_args(given[:1]).command
    return _run(command, f"asrfix {command}", given[1:])


def correct(arguments: Sequence[str] | None = None) -> int:
    return _run("correct", "asrfix-correct", arguments)
