"""Compute the error rate of HYP against REF and, with a baseline, what a corrector gained."""

import argparse
import json
from pathlib import Path

from asrfix.formats.segments import FORMATS
from asrfix.formats.transcripts import read_matched
from asrfix.scoring.report import describe
from asrfix.scoring.score import score
from asrfix.scoring.units import METRICS, NORMALISERS, Units


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--ref", type=Path, required=True, help="the right transcripts")
    add("--hyp", type=Path, required=True, help="the transcripts to score")
    add("--baseline", type=Path, help="the transcripts before correction")
    add("--format", choices=FORMATS, help="default: text if REF is .txt, kaldi if no extension")
    add(
        "--metric",
        choices=METRICS,
        default="mixed",
        help="default: mixed, which counts Chinese by characters and English by words",
    )
    add(
        "--normalise",
        "--normalize",
        nargs="+",
        action="extend",
        choices=NORMALISERS,
        default=[],
        help="differences to ignore (default: none)",
    )
    add("--json", action="store_true", help="print one JSON object")


def run(options: argparse.Namespace) -> None:
    paths = [options.ref, options.hyp, *([options.baseline] if options.baseline else [])]
    references, hypotheses, *baselines = read_matched(paths, options.format)
    units = Units(options.metric, [name for name in NORMALISERS if name in options.normalise])
    result = score(references, hypotheses, baselines[0] if baselines else None, units)
    print(json.dumps(result.as_dict()) if options.json else describe(result))
