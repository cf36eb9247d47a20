"""Where the benchmarks find their data."""

import os
import sys
from pathlib import Path

from asrfix.formats.blocks import Input
from asrfix.formats.nbest import NBest
from asrfix.formats.readers import read_blocks


def data_folder() -> Path:
    if not os.environ.get("ASRFIX_DATA"):
        print("Skipped: set ASRFIX_DATA to the folder of evaluation data.")
        sys.exit(0)
    return Path(os.environ["ASRFIX_DATA"])


def nbest_lists(name: str) -> dict[str, NBest]:
    blocks = read_blocks(Input(data_folder() / "asr" / name))
    return {row.id: row.nbest for block in blocks for row in block.transcripts if row.nbest}
