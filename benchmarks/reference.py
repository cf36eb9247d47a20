"""Score and time correction with reference material, on $ASRFIX_DATA.

The second half of each `commentary` episode is corrected as one document. The weights are fitted
on some of the dev part, so report the test part.
"""

import argparse
import resource
import time
from collections.abc import Callable
from itertools import groupby

from evaluation_data import data_folder
from evidence import HEADER, corrected, row, texts

import asrfix
from asrfix.formats.lines import read_text
from asrfix.scoring.report import markdown_table

HUNDRED_PAGES = 100_000
MATERIALS = ("none", "first-half", "other-subject", "first-half-in-100-pages")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=("dev", "test"), default="test")
    parser.add_argument("--only", choices=MATERIALS, action="append", help="repeatable")
    parser.add_argument("--episodes", type=int, help="only the first so many")
    parser.add_argument("--model", default="zh")
    options = parser.parse_args()
    folder = data_folder() / "asr/field" / options.part / "commentary"
    written, checked = texts(folder / "hyp"), texts(folder / "ref")
    episodes = [list(ids) for _, ids in groupby(checked, lambda utt: utt.rpartition("-")[0])]
    episodes = episodes[: options.episodes]
    firsts = ["\n".join(checked[utt] for utt in ids[: len(ids) // 2]) for ids in episodes]
    seconds = [ids[len(ids) // 2 :] for ids in episodes]
    # No weight was fitted on this text.
    other = read_text(data_folder() / "corpus/software.txt")
    materials: dict[str, Callable[[int], list[str]]] = {
        "none": lambda i: [],
        "first-half": lambda i: [firsts[i]],
        "other-subject": lambda i: [other[i * HUNDRED_PAGES // 2 :][: len(firsts[i])]],
        "first-half-in-100-pages": lambda i: [firsts[i], other[:HUNDRED_PAGES]],
    }
    corrector, rows = asrfix.load(options.model), []
    inputs, meant = ([side[utt] for ids in seconds for utt in ids] for side in (written, checked))
    corrected(corrector, inputs[:10])

    def timed(lines: list[str], references: list[str]) -> tuple[list[str], float]:
        start = time.process_time()
        outputs = corrected(corrector, lines, context=True, references=references)
        return outputs, time.process_time() - start

    for name in options.only or MATERIALS:
        runs = [
            timed([written[u] for u in ids], materials[name](i)) for i, ids in enumerate(seconds)
        ]
        outputs = [line for lines, _ in runs for line in lines]
        rows.append([*row(name, meant, outputs, inputs), f"{sum(spent for _, spent in runs):.0f}"])
    print(markdown_table((*HEADER, "CPU seconds"), rows))
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
