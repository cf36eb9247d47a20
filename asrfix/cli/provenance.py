"""The command that a results page names."""

import argparse
import os
import shlex


def command_of(options: argparse.Namespace, name: str) -> str:
    """The recipe's command line, if a recipe is running, or else this one."""
    return os.environ.get("ASRFIX_RECIPE") or shlex.join(["asrfix", name, *options.arguments])
