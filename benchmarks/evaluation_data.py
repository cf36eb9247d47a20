"""Where the benchmarks find their data."""

import os
import sys
from pathlib import Path


def data_folder() -> Path:
    if not os.environ.get("ASRFIX_DATA"):
        print("Skipped: set ASRFIX_DATA to the folder of evaluation data.")
        sys.exit(0)
    return Path(os.environ["ASRFIX_DATA"])
