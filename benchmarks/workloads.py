"""The jobs that speed.py times: their input files, their commands and their Python calls.

Run as a script, it makes one job's Python call in the current folder, and prints the seconds.
"""

import json
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from evaluation_data import data_folder, nbest_lists

import asrfix
from asrfix.formats.lines import read_text
from asrfix.formats.pairs import Pair, read_pairs, read_sentences
from asrfix.text.script import in_gb2312
from asrfix.training.pseudo import write_pairs

NEWS = "test/aishell1_wenet"


class Job(NamedTuple):
    """`call` names what `prepared` sets up. A format has no Python interface of its own."""

    name: str
    command: str
    call: str = ""


def _clock(seconds: int, mark: str = ".") -> str:
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{mark}00"


def files(lines: Sequence[str]) -> dict[str, str]:
    """The same lines in each format."""
    rows = [(i, 4 * i, 4 * i + 2, line) for i, line in enumerate(lines)]
    segments = [{"start": start, "end": end, "text": line} for _, start, end, line in rows]
    layouts = {
        "a.txt": lines,
        "text": [f"u{i} {line}" for i, _, _, line in rows],
        "a.trn": [f"{line} (s_{i})" for i, _, _, line in rows],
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


def sample(size: int, name: str = NEWS) -> list[Pair]:
    """No result is reused for a repeated line."""
    pairs = list(read_pairs(data_folder() / "asr" / name))
    Random(0).shuffle(pairs)
    return list(islice(cycle(pairs), size))


def write_inputs(folder: Path, size: int) -> None:
    from asrfix.lang.zh.dictionary import word_counts

    write_pairs(pairs := sample(size), folder)
    contents = files([pair.hypothesis for pair in pairs]) | {"no-edits": ""}
    contents["ref.trn"] = files([" ".join(pair.reference) for pair in pairs])["a.trn"]
    contents["hyp.trn"] = files([" ".join(pair.hypothesis) for pair in pairs])["a.trn"]
    for name, source in (("zh", "dev/aishell1_espnet2"), ("en", "test/librispeech_test_clean")):
        lists = islice(cycle(reversed(nbest_lists(source).values())), size)
        rows = (json.dumps({"nbest": each.texts, "scores": each.scores}) for each in lists)
        contents[f"{name}.jsonl"] = "\n".join(rows)
    words = sorted(word for word in word_counts() if len(word) > 1)
    contents["terms"] = "\n".join(Random(0).sample(words, 50_000))
    lines, rng = [pair.hypothesis for pair in pairs], Random(0)
    characters = sorted({character for word in words for character in word})
    everyday = list(filter(in_gb2312, characters))
    contents["garbled.txt"] = "\n".join("".join(rng.choices(everyday, k=len(t))) for t in lines)
    weak = sample(size, "train/aishell1_dev_weak")
    contents["weak.txt"] = "\n".join(pair.hypothesis for pair in weak)
    contents["checked.txt"] = "\n".join(pair.reference for pair in pairs)
    contents["pages.txt"] = read_text(data_folder() / "corpus/software.txt")[:100_000]
    for name, content in contents.items():
        (folder / name).write_text(content, "utf-8")


def jobs(models: Sequence[Path]) -> Iterator[Job]:
    yield Job("1-best", "correct a.txt -o out", "plain")
    yield Job("10-best", "correct zh.jsonl -o out", "zh")
    yield Job("50,000 terms", "correct a.txt -o out --terms terms", "terms")
    yield Job("context", "correct a.txt -o out --context", "context")
    yield Job("weakly recognised", "correct weak.txt -o out")
    yield Job("random characters", "correct garbled.txt -o out")
    yield Job("100-page reference", "correct a.txt -o out --reference pages.txt")
    yield Job("two more transcripts", "correct a.txt -o out --also checked.txt --also text")
    yield Job("English 10-best", "correct en.jsonl -o out --lang en", "en")
    for model in map(Path.resolve, models):
        name = json.loads((model / "config.json").read_bytes())["architecture"]
        yield Job(f"model {name}", f"correct a.txt -o out --model '{model}'", str(model))
    for name in files([]):
        yield Job(f"correct {name}", f"correct {name} -o out --no-context")
        yield Job(f"rewrite {name}", f"correct {name} -o out --apply no-edits")
    yield Job("score", "score --ref ref --hyp hyp", "score")
    yield Job("score trn", "score --ref ref.trn --hyp hyp.trn")
    yield Job("align", "align . -o aligned")
    yield Job("noise", "noise ref --format kaldi")


def prepared(call: str) -> Callable[[], object]:
    """Loading is done here, and so is not timed."""
    lines = list(read_sentences(Path("a.txt")))
    if call == "score":
        from asrfix.scoring.score import score

        return partial(score, [pair.reference for pair in read_pairs(Path())], lines)
    if call in ("zh", "en"):
        rows = map(json.loads, read_sentences(Path(f"{call}.jsonl")))
        lists = [asrfix.NBest(row["nbest"], row["scores"]) for row in rows]
        return partial(asrfix.load(lang=call).correct_many, lists)
    corrector = asrfix.load(
        call if Path(call).is_absolute() else None, terms=Path("terms") if call == "terms" else None
    )
    corrector.correct(lines[0])
    return partial(corrector.correct_many, lines, context=call == "context")


if __name__ == "__main__":
    work, start = prepared(sys.argv[1]), time.perf_counter()
    work()
    print(time.perf_counter() - start)
