"""Diagnose the CGED training pairs from their own corrections, and compare with the gold labels."""

import re
import time

from evaluation_data import data_folder

from asrfix.scoring.report import markdown_table
from asrfix.scoring.tasks.cged import compare_diagnoses
from asrfix.text.diagnosis import Diagnosis, diagnose, mended

_FILES = ("2016/CGED16_HSK_Train_All.txt", "2018/train_CGED2018.xml")
_UNIT = re.compile(
    r"<TEXT[^>]*>(.*?)</TEXT>\s*<CORRECTION>(.*?)</CORRECTION>(.*?)</DOC>", re.DOTALL
)
_ERROR = re.compile(r'start_off="(\d+)" end_off="(\d+)" type="(\w)"')


def row(name: str) -> list[str]:
    units = _UNIT.findall((data_folder() / "text/cged" / name).read_text("utf-8"))
    pairs = [(source.strip(), corrected.strip()) for source, corrected, _ in units]
    gold = [[Diagnosis(int(a), int(b), kind) for a, b, kind in _ERROR.findall(u[2])] for u in units]
    start = time.perf_counter()
    found = [diagnose(*pair) for pair in pairs]
    speed = len(pairs) / (time.perf_counter() - start)
    whole = sum(mended(old, errors) == new for (old, new), errors in zip(pairs, found, strict=True))
    scores = compare_diagnoses(*({str(i): e for i, e in enumerate(side)} for side in (gold, found)))
    levels = (
        f"{scores[key]['f_score']:.2f}" for key in ("detection", "identification", "position")
    )
    return [name, f"{len(pairs):,}", *levels, f"{whole:,}", f"{speed:,.0f}"]


if __name__ == "__main__":
    header = ("File", "Units", "Detection", "Identification", "Position", "Restored", "Units/s")
    print(markdown_table(header, list(map(row, _FILES))))
