"""Lay out the shipped model's clean text and dev sets from a data folder.

The model card lists what the data folder holds and where each part comes from.
"""

import argparse
from collections.abc import Iterable
from pathlib import Path
from random import Random

from asrfix.files import text_writer
from asrfix.formats.pairs import read_pairs, read_sentences

# corpus/ntrex_news_zh.txt is missing on purpose: it tests that correct text is left alone.
CORPORA = (
    "aishell1_train",
    "cooking",
    "counselling",
    "crosswoz",
    "government_reports_zh",
    "kdconv",
    "laws_zh",
    "machine_learning",
    "round_tables",
    "software",
    "taiwan_meetings",
    "talks",
    "tatoeba_zh",
    "thchs30_train",
    "tv_dialogue",
    "wikipedia_zh",
)
# Kept back as the pair folder `clean`, a dev set of correct, punctuated text.
HELD_OUT = {"wikipedia_zh": 600, "tatoeba_zh": 300, "government_reports_zh": 100}
HELD_OUT |= {"taiwan_meetings": 600, "tv_dialogue": 1000, "software": 400, "cooking": 200}


def write_lines(path: Path, lines: Iterable[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with text_writer(path) as stream:
        stream.writelines(f"{line}\n" for line in lines)


def prepare(data: Path, output: Path) -> None:
    # A model that has read the answer to a real error learns nothing from that error.
    real_pairs = read_pairs(data / "asr/train/aishell1_conformer")
    answers = {pair.reference for pair in real_pairs if pair.hypothesis != pair.reference}
    clean: list[str] = []
    for name in CORPORA:
        lines = sorted(set(read_sentences(data / "corpus" / f"{name}.txt")) - answers)
        Random(name).shuffle(lines)
        held_out = HELD_OUT.get(name, 0)
        clean += lines[:held_out]
        write_lines(output / "text" / f"{name}.txt", lines[held_out:])
    for side in ("hyp", "ref"):
        write_lines(output / "clean" / side, (f"clean-{i} {line}" for i, line in enumerate(clean)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    prepare(arguments.data, arguments.output)
