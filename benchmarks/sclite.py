"""Compare error totals with those of Debian's `sctk sclite`, before and after correction."""

import re
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from evaluation_data import data_folder

import asrfix
from asrfix.formats.pairs import read_pairs
from asrfix.scoring.report import markdown_table
from asrfix.scoring.score import score
from asrfix.scoring.units import RAW

SCLITE = shlex.split("sctk sclite -r ref.trn trn -h hyp.trn trn -i spu_id -e utf-8 -o rsum stdout")


def sclite(references: Sequence[str], hypotheses: Sequence[str]) -> str:
    with TemporaryDirectory() as folder:
        for name, texts in (("ref", references), ("hyp", hypotheses)):
            rows = (f"{' '.join(text)} (s_{i})\n" for i, text in enumerate(texts))
            Path(folder, f"{name}.trn").write_text("".join(rows), "utf-8")
        report = subprocess.check_output(SCLITE, cwd=folder, text=True)
    (line,) = re.findall(r"\| Sum .*", report)
    return "{} + {} + {} = {}".format(*re.findall(r"\d+", line)[3:7])


def main() -> None:
    rows = []
    for name in ("test/aishell1_wenet", "test/aishell1_fastcorrect"):
        hypotheses, references = zip(*read_pairs(data_folder() / "asr" / name), strict=True)
        corrected = [result.text for result in asrfix.load().correct_many(hypotheses)]
        for label, texts in (("before", hypotheses), ("after", corrected)):
            ours = score(references, texts, units=RAW)
            counts = f"{ours.substitutions} + {ours.deletions} + {ours.insertions} = {ours.errors}"
            rows.append([f"`{name}`, {label}", counts, sclite(references, texts)])
    print(markdown_table(("Set", "asrfix", "sclite"), rows))


if __name__ == "__main__":
    main()
