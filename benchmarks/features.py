"""Time each kind of input through the command, on an idle machine. Needs $ASRFIX_DATA."""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from evaluation_data import data_folder, nbest_lists

from asrfix.data.pairs import read_pairs
from asrfix.scoring.report import markdown_table
from asrfix.text.dictionary import word_counts

# A cue every four seconds.
THREE_HOURS = 2700


def _clock(seconds: int, mark: str = ".") -> str:
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{mark}00"


def files(lines: Sequence[str]) -> dict[str, str]:
    """The same lines in each format."""
    rows = [(i, 4 * i, 4 * i + 2, line) for i, line in enumerate(lines)]
    segments = [{"start": start, "end": end, "text": line} for _, start, end, line in rows]
    layouts = {
        "a.txt": lines,
        "text": [f"u{i} {line}" for i, _, _, line in rows],
        "a.trn": [f"{line} (u{i})" for i, _, _, line in rows],
        "a.jsonl": [json.dumps({"text": line}) for line in lines],
        "a.csv": ["id,text", *(f"u{i},{line}" for i, _, _, line in rows)],
        "a.tsv": ["id\ttext", *(f"u{i}\t{line}" for i, _, _, line in rows)],
        "a.srt": [
            f"{i + 1}\n{_clock(a, ',')}0 --> {_clock(b, ',')}0\n{t}\n" for i, a, b, t in rows
        ],
        "a.vtt": ["WEBVTT\n", *(f"{_clock(a)}0 --> {_clock(b)}0\n{t}\n" for _, a, b, t in rows)],
        "a.ass": [f"Dialogue: 0,{_clock(a)},{_clock(b)},D,,0,0,0,,{t}" for _, a, b, t in rows],
        "a.json": [json.dumps({"text": "".join(lines), "segments": segments})],
        "a.ctm": [f"r A {a + j / 20} 0.05 {c}" for _, a, _, t in rows for j, c in enumerate(t)],
    }
    return {name: "\n".join(layout) + "\n" for name, layout in layouts.items()}


def seconds(folder: Path, name: str, content: str, *options: str | Path) -> float:
    (folder / name).write_text(content, "utf-8")
    command = [sys.executable, "-m", "asrfix", "correct", name, "-o", "out", *options]
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True)
    return time.perf_counter() - start


def evidence(folder: Path, size: int) -> Iterator[tuple[str, float]]:
    lists = list(nbest_lists("dev/aishell1_espnet2").values())[-size:]
    rows = "\n".join(json.dumps({"nbest": each.texts, "scores": each.scores}) for each in lists)
    names = Random(0).sample(sorted(word for word in word_counts() if len(word) > 1), 50_000)
    (folder / "terms").write_text("\n".join(names), "utf-8")
    yield "1-best", seconds(folder, "a.jsonl", rows, "--nbest", "1")
    yield "10-best", seconds(folder, "a.jsonl", rows)
    yield "50,000 terms", seconds(folder, "a.jsonl", rows, "--nbest", "1", "--terms", "terms")
    yield "context", seconds(folder, "a.jsonl", rows, "--nbest", "1", "--context")


def formats(folder: Path, lines: Sequence[str]) -> Iterator[tuple[str, float]]:
    for name, content in files(lines).items():
        yield name, seconds(folder, name, content, "--no-context")


def lengths(folder: Path, lines: Sequence[str]) -> Iterator[tuple[str, float]]:
    for factor in (1, 10):
        content = files(list(islice(cycle(lines), factor * THREE_HOURS)))["a.srt"]
        yield f"{3 * factor} hours of SRT", seconds(folder, "a.srt", content)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("evidence", "formats", "lengths"))
    parser.add_argument("--lines", type=int, default=2000)
    options = parser.parse_args()
    lines = [pair.hypothesis for pair in read_pairs(data_folder() / "asr/test/aishell1_wenet")]
    with TemporaryDirectory() as name:
        runs = {
            "evidence": evidence(Path(name), options.lines),
            "formats": formats(Path(name), lines[: options.lines]),
            "lengths": lengths(Path(name), lines),
        }
        times = list(runs[options.part])
    rows = ([label, f"{took:.1f}", f"{took / times[0][1]:.2f}×"] for label, took in times)
    print(markdown_table(("Input", "Seconds", "Against the first"), rows))


if __name__ == "__main__":
    main()
