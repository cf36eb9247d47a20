"""Print "shipped" if that model lowers the errors on dev, and else "base"."""

import argparse
import logging
import sys
from pathlib import Path

import asrfix
from asrfix.cli.main import guarded
from asrfix.cli.options import add_base_model_option
from asrfix.errors import AsrfixError
from asrfix.formats.pairs import read_pairs
from asrfix.scoring.score import score

log = logging.getLogger("asrfix")
_LINES = 1000


def choose(folders: list[Path], base_model: Path | None) -> str:
    try:
        corrector = asrfix.load(base_model=base_model)
    except AsrfixError as error:
        if not base_model:
            raise
        log.info("Starting from the bare base, since the shipped model cannot load: %s", error)
        return "base"
    pairs = [pair for folder in folders for pair in read_pairs(folder)]
    pairs = pairs[:: len(pairs) // _LINES + 1]
    hypotheses, references = ([pair[side] for pair in pairs] for side in (0, 1))
    corrected = [correction.text for correction in corrector.correct_many(hypotheses)]
    before, after = (score(references, texts).errors for texts in (hypotheses, corrected))
    start = "shipped" if after < before else "base"
    log.info(
        "The shipped model takes dev from %d errors to %d: --start-from %s", before, after, start
    )
    return start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dev", type=Path, nargs="+")
    add_base_model_option(parser)
    options = parser.parse_args()
    sys.exit(guarded("run.sh", lambda: print(choose(options.dev, options.base_model))))
