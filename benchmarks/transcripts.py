"""What other transcripts of the same speech bring. `sctk rover` is compared if it is installed.

Numerals are scored as written, as for the field sets. A vote may thus gain by restyling them.
"""

import argparse
import os
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from random import Random
from statistics import mean
from tempfile import TemporaryDirectory

from evaluation_data import data_folder

import asrfix
from asrfix.formats.tables import write_table
from asrfix.scoring.report import markdown_table
from asrfix.scoring.score import Score, score
from asrfix.scoring.units import MIXED, NORMALISERS, Units
from asrfix.text.alignment import Tokens, token_edits

sys.path.append(str(Path(__file__).parents[1] / "local"))
import prepare_transcript_sets as sets

UNITS = Units("mixed", [name for name in NORMALISERS if name != "numbers"])
Row = list[str]
Documents = Sequence[sets.Document]
MODELS = {"zh": "zh", "en": "en"}
load = cache(asrfix.load)


def column(documents: Documents, n: int) -> list[str]:
    return [each.texts[n][name] for each in documents for name in each.ref]


def scored(documents: Documents, texts: Sequence[str], units: Units = UNITS) -> Score:
    references = [text for each in documents for text in each.ref.values()]
    return score(references, texts, column(documents, 0), units)


def combined(documents: Documents, lang: str = "zh") -> list[str]:
    texts: list[str] = []
    for each in documents:
        first, *others = (column([each], n) for n in range(len(each.texts)))
        texts += (result.text for result in load(MODELS[lang]).correct_many(first, also=others))
    return texts


def vote(lines: Sequence[Tokens]) -> Tokens:
    """The majority for each token of the first line and each gap. Ties go to the first."""
    first, ballots = lines[0], []
    for line in lines:
        slots: dict[tuple[int, bool], list[str]] = defaultdict(list)
        for position, old, new in token_edits(first, line):
            slots[position, bool(old)].append(new)
        ballots.append(slots)
    kept = {(i, True): [token] for i, token in enumerate(first)}
    return [
        Counter(" ".join(b.get(slot, kept.get(slot, []))) for b in ballots).most_common(1)[0][0]
        for slot in sorted({*kept, *(slot for ballot in ballots for slot in ballot)})
    ]


def rover(lines: Sequence[Tokens]) -> Tokens:
    """The words get evenly spaced times, which its alignment does not use."""
    with TemporaryDirectory() as folder:
        command = ["sctk", "rover", "-m", "meth1", "-a", "1", "-c", "0", "-f", "0", "-o", "out"]
        for n, line in enumerate(lines):
            step = 100 / max(len(line), 1)
            rows = (f"r A {i * step:.3f} {step:.3f} {word} 1\n" for i, word in enumerate(line))
            Path(folder, str(n)).write_text("".join(rows), "utf-8")
            command += ["-h", str(n), "ctm"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return [row.split()[4] for row in Path(folder, "out").read_text("utf-8").splitlines()]


def voted(documents: Documents, method: Callable[[Sequence[Tokens]], Tokens]) -> list[str]:
    rows = zip(*(column(documents, n) for n in range(len(documents[0].texts))), strict=True)
    lines = ([list(UNITS.split(text)) or ["@"] for text in row] for row in rows)
    return [" ".join(method(each)).replace("@", "") for each in lines]


def rates(documents: Documents) -> list[float]:
    count = len(documents[0].texts)
    return [scored(documents, column(documents, n)).error_rate or 0 for n in range(count)]


def _row(name: str, documents: Documents, texts: Sequence[str], note: str = "") -> Row:
    result = scored(documents, texts)
    assert result.comparison
    before = ", ".join(f"{rate:.2f}" for rate in rates(documents))
    werr = f"{result.comparison.werr:.1f}"
    return [name, before, f"{result.error_rate:.2f}", werr, note]


def script_rows(part: str) -> Iterator[Row]:
    episodes, rng = sets.documents(data_folder() / f"asr/field/{part}/commentary"), Random(1)
    documents = [
        sets.Document(ref, [hyp, sets.script(ref, list(episodes[n - 1].ref.values()), rng)])
        for n, (ref, (hyp,)) in enumerate(episodes)
    ]
    yield _row("`commentary` with its script", documents, combined(documents))


def rewrite_rows(part: str) -> Iterator[Row]:
    folder = data_folder() / f"asr/field/{part}/aishell2"
    ref, *texts = (sets.table(folder / name) for name in ("ref", "hyp", "gpt4o"))
    ours = combined(documents := [sets.Document(ref, texts)])
    result, alone = (scored(documents, each) for each in (ours, column(documents, 1)))
    assert result.comparison and alone.comparison
    note = f"harm {result.comparison.harm:.1f}%; GPT-4o's {alone.comparison.harm:.1f}%"
    yield _row("`aishell2` with GPT-4o", documents, ours, note)


def _against_votes(name: str, documents: Documents, lang: str) -> Row:
    methods = [vote, rover] if shutil.which("sctk") else [vote]
    outputs = {"asrfix": combined(documents, lang)}
    outputs |= {method.__name__: voted(documents, method) for method in methods}
    notes = (
        f"{system} {scored(documents, texts).error_rate:.2f} "
        f"({scored(documents, texts, MIXED).error_rate:.2f} in any numerals)"
        for system, texts in outputs.items()
    )
    return _row(name, documents, outputs["asrfix"], "; ".join(notes))


def fleurs_rows(part: str) -> Iterator[Row]:
    names = ["whisper1", "chirp", "nova3"]
    document = sets.engines(data_folder() / f"asr/field/{part}/fleurs", names)
    yield _against_votes(f"`fleurs`: {', '.join(names)}", [document], "zh")


def earnings_rows(part: str) -> Iterator[Row]:
    folder = data_folder() / f"asr/field_en/{part}/earnings21"
    names = sets.recognisers(folder)
    # The best goes first, as it does in a vote.
    by_rate = sorted(zip(rates(sets.recordings(folder, names)), names, strict=True))
    names = [name for _, name in by_rate]
    documents = list(map(sets.in_lines, sets.recordings(folder, names)))
    yield _against_votes(f"`earnings21`: {', '.join(names)}", documents, "en")


def _mixes(group: str, part: str) -> Iterator[Row]:
    """Each recogniser goes first once with one other, and once with two."""
    lang = "en" if group == "primock" else "zh"
    folder = data_folder() / f"asr/{'field_en' if lang == 'en' else 'field'}/{part}/{group}"
    names, rng, gains, worse = sets.recognisers(folder), Random(1), [], 0
    for first, count in ((first, count) for first in names for count in (1, 2)):
        mix = [first, *rng.sample([name for name in names if name != first], count)]
        documents = (
            sets.recordings(folder, mix)[:4] if lang == "en" else [sets.engines(folder, mix)]
        )
        texts, before = combined(documents, lang), rates(documents)
        after = scored(documents, texts).error_rate or 0
        gains.append(100 * (1 - after / min(before)))
        worse += after > before[0]
        yield _row(f"`{group}`: {', '.join(mix)}", documents, texts)
    note = f"{worse} of {len(gains)} worse than the first; {mean(gains):+.1f}% on the best"
    yield [f"`{group}`, all", "", "", "", note]


def cost_rows(part: str) -> Iterator[Row]:
    """About three hours of speech, alone and then with two more transcripts."""
    folder, rng = data_folder() / f"asr/field/{part}/commentary", Random(1)
    ref, hyp = (dict(islice(sets.table(folder / n).items(), 1700)) for n in ("ref", "hyp"))
    texts = {
        "a": hyp,
        "b": sets.script(ref, [*ref.values()], rng),
        "c": sets.reworded(ref, 0.1, rng),
    }
    with TemporaryDirectory() as scratch:
        for name, rows in texts.items():
            write_table(rows.items(), Path(scratch, name))
        # The first use converts the model, which is not to be timed.
        load(MODELS["zh"])
        for options in ([], ["--also", "b", "--also", "c"]):
            command = [sys.executable, "-m", "asrfix", "correct", "a", "-o", "out", *options]
            command += ["--model", MODELS["zh"]]
            _, status, used = os.wait4(subprocess.Popen(command, cwd=scratch).pid, 0)
            assert status == 0
            note = f"{used.ru_utime + used.ru_stime:.0f} CPU seconds; {used.ru_maxrss // 1024} MB"
            yield [f"Three hours, with {len(options) // 2} others", "", "", "", note]


CHECKS: dict[str, Callable[[str], Iterator[Row]]] = {
    "script": script_rows,
    "rewrite": rewrite_rows,
    "cost": cost_rows,
    "fleurs": fleurs_rows,
    "earnings21": earnings_rows,
    "fleurs-mixes": lambda part: _mixes("fleurs", part),
    "nursing-mixes": lambda part: _mixes("nursing", part),
    "primock-mixes": lambda part: _mixes("primock", part),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=("dev", "test"), default="test")
    parser.add_argument("--only", choices=CHECKS, action="append")
    parser.add_argument("--model", default="zh")
    parser.add_argument("--english-model", default="en")
    options = parser.parse_args()
    MODELS.update(zh=options.model, en=options.english_model)
    rows = [row for name in options.only or CHECKS for row in CHECKS[name](options.part)]
    print(markdown_table(("Transcripts", "Errors of each, %", "Together", "WERR", "Notes"), rows))


if __name__ == "__main__":
    main()
