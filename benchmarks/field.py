"""Score the corrector on today's recognisers and real speech, and on text that is already right.

A unit is a Chinese character, a Latin word or a number, after folding width, case and script.
An id's part before its last hyphen names its document.
"""

import argparse
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

from evaluation_data import data_folder
from rapidfuzz.distance import Levenshtein

import asrfix
from asrfix.formats.pairs import read_sentences
from asrfix.formats.splice import Correction, splice
from asrfix.formats.tables import read_table
from asrfix.lang.zh.slips import SLIPS
from asrfix.lang.zh.speech import as_cues
from asrfix.scoring.report import markdown_table
from asrfix.text.script import convert

# The other groups' lines are unrelated to each other.
DOCUMENT_GROUPS = ("commentary", "earnings_tw", "nursing")
THRESHOLDS = [step / 10 for step in range(1, 10)]
Row = list[str]


class Group(NamedTuple):
    ids: list[str]
    hypotheses: list[str]
    references: list[str]

    @classmethod
    def read(cls, folder: Path) -> "Group":
        hyp, ref = (read_table(folder / name) for name in ("hyp", "ref"))
        return cls(list(ref), [hyp[i].text for i in ref], [row.text for row in ref.values()])


def units(text: str) -> list[str]:
    return re.findall(
        r"[a-z0-9']+|[\u3400-\u9fff]", convert("t2s", unicodedata.normalize("NFKC", text)).lower()
    )


def errors(texts: Sequence[str], references: Sequence[str]) -> list[int]:
    return [
        Levenshtein.distance(units(a), units(b)) for a, b in zip(texts, references, strict=True)
    ]


def werr(group: Group, texts: Sequence[str]) -> float:
    before, after = (sum(errors(each, group.references)) for each in (group.hypotheses, texts))
    return 100 * (1 - after / before)


def in_documents(corrector: asrfix.Corrector, ids: list[str], texts: list[str]) -> list[Correction]:
    rows = groupby(zip(ids, texts, strict=True), lambda row: row[0].rpartition("-")[0])
    return [r for _, own in rows for r in corrector.correct_many([t for _, t in own], context=True)]


def texts_of(results: list[Correction]) -> list[str]:
    return [result.text for result in results]


def mean_row(rows: list[Row]) -> Row:
    columns = [
        [float(cell) for cell in column if re.fullmatch(r"-?[\d.]+", cell)]
        for column in zip(*rows, strict=True)
    ]
    return ["mean", *(f"{fmean(column):.1f}" if column else "" for column in columns[1:])]


def gains(corrector: asrfix.Corrector, groups: dict[str, Group]) -> Iterator[Row]:
    rows = []
    for name, group in groups.items():
        texts = texts_of(corrector.correct_many(group.hypotheses))
        pairs = list(
            zip(*(errors(t, group.references) for t in (texts, group.hypotheses)), strict=True)
        )
        counts = f"{sum(a < b for a, b in pairs)} : {sum(a > b for a, b in pairs)}"
        whole = name in DOCUMENT_GROUPS and texts_of(
            in_documents(corrector, group.ids, group.hypotheses)
        )
        rows.append(
            [
                f"`{name}`",
                f"{werr(group, texts):.1f}",
                counts,
                f"{werr(group, whole):.1f}" if whole else "",
            ]
        )
    yield from (
        ["Group", "WERR, lines", "Better : worse", "WERR, documents"],
        *rows,
        mean_row(rows),
    )


def right_text(corrector: asrfix.Corrector, groups: dict[str, Group]) -> Iterator[Row]:
    rows = []
    for name, (ids, _, right) in groups.items():
        runs = [
            corrector.correct_many(right),
            name in DOCUMENT_GROUPS and in_documents(corrector, ids, right),
        ]
        size = sum(len(units(text)) for text in right)
        rows.append(
            [
                f"`{name}`",
                *(
                    f"{1e4 * sum(errors(texts_of(run), right)) / size:.1f}" if run else ""
                    for run in runs
                ),
            ]
        )
    yield from (["Group", "Changed in 10,000, lines", "Documents"], *rows, mean_row(rows))


def right_cues(corrector: asrfix.Corrector, _: dict[str, Group]) -> Iterator[Row]:
    """The ends of these files are left out of the word counts too."""
    yield ["Correct text", "Cues", "Changed"]
    for path in sorted((data_folder() / "corpus/not_for_training").glob("*.txt")):
        rng = Random(0)
        cues = [cue for line in list(read_sentences(path))[-1500:] for cue in as_cues(line, rng)]
        results = corrector.correct_many(rng.sample(cues, 700))
        yield [f"`{path.stem}`", str(len(results)), f"{fmean(bool(r.edits) for r in results):.1%}"]


def slips(corrector: asrfix.Corrector, groups: dict[str, Group]) -> Iterator[Row]:
    yield ["Slip in a word", "Lines", "Mended"]
    for name, slip in SLIPS.items():
        rng = Random(0)
        pairs = [(wrong, r) for r in groups["aishell2"].references if (wrong := slip(r, rng)) != r][
            :150
        ]
        results = corrector.correct_many(wrong for wrong, _ in pairs)
        mended = fmean(
            result.text == right for result, (_, right) in zip(results, pairs, strict=True)
        )
        yield [name, str(len(pairs)), f"{mended:.0%}"]


def paragraphs(corrector: asrfix.Corrector, groups: dict[str, Group]) -> Iterator[Row]:
    group = Group(*(column[:600] for column in groups["commentary"]))
    joined = Group(
        *(["。".join(column[i : i + 6]) for i in range(0, len(column), 6)] for column in group)
    )
    yield ["`commentary`", "WERR"]
    for label, given in (("600 sentences", group), ("joined in sixes", joined)):
        yield [label, f"{werr(given, texts_of(corrector.correct_many(given.hypotheses))):.1f}"]


def marks(corrector: asrfix.Corrector, groups: dict[str, Group]) -> Iterator[Row]:
    yield [
        "Group",
        "Text marked",
        "Wrong characters left that are marked",
        "Marks on an error",
        "Of those, right text in three alternatives",
    ]
    for name in ("commentary", "aishell2"):
        marked = size = left = found = count = hits = offered = 0
        group = groups[name]
        results = corrector.correct_many(group.hypotheses)
        for reference, result in zip(group.references, results, strict=True):
            # Marks are placed in the input, so they are moved past the edits in front of them.
            spans = [
                range(
                    start := s.start
                    + sum(len(e.after) - len(e.before) for e in result.edits if e.end <= s.start),
                    start + len(s.before),
                )
                for s in result.suggestions
            ]
            places = [i for i, character in enumerate(result.text) if units(character)]
            operations = Levenshtein.editops(
                "".join(units(result.text[i])[0][0] for i in places), "".join(units(reference))
            )
            wrong = {places[o.src_pos] for o in operations if o.tag != "insert"}
            size, marked = size + len(places), marked + sum(map(len, spans))
            left, found = left + len(wrong), found + sum(i in span for span in spans for i in wrong)
            for span, suggestion in zip(spans, result.suggestions, strict=True):
                tries = [
                    result.text[: span.start] + a.text + result.text[span.stop :]
                    for a in suggestion.alternatives[:3]
                ]
                now, *after = errors([result.text, *tries], [reference] * (len(tries) + 1))
                count, hits = count + 1, hits + (not wrong.isdisjoint(span))
                offered += not wrong.isdisjoint(span) and min(after, default=now) < now
        shares = (marked / size, found / left, hits / count, offered / hits)
        yield [f"`{name}`", *(f"{share:.1%}" for share in shares)]


def thresholds(corrector: asrfix.Corrector, groups: dict[str, Group]) -> Iterator[Row]:
    """All groups together. An edit is right if, made alone, it brings its line closer."""
    bold = replace(corrector, min_confidence=THRESHOLDS[0])
    results = {name: bold.correct_many(group.hypotheses) for name, group in groups.items()}
    edits = [
        (edit.confidence, *errors([text, splice(text, [edit])], [reference] * 2))
        for name, group in groups.items()
        for text, reference, result in zip(*group[1:], results[name], strict=True)
        for edit in result.edits
    ]
    size = sum(len(units(text)) for group in groups.values() for text in group.references)
    yield ["Confidence", "Mean WERR", "Harmful edits in 10,000", "Edits near it that are right"]
    points = []
    for least in THRESHOLDS:
        gain = fmean(
            werr(
                group,
                [
                    splice(t, [e for e in r.edits if e.confidence >= least])
                    for t, r in zip(group.hypotheses, results[name], strict=True)
                ],
            )
            for name, group in groups.items()
        )
        harm = 1e4 * sum(p >= least and after > before for p, before, after in edits) / size
        near = [after < before for p, before, after in edits if abs(p - least) <= 0.05]
        points.append((least, gain, harm))
        yield [f"{least:g}", f"{gain:.1f}", f"{harm:.1f}", f"{fmean(near):.0%} of {len(near)}"]
    plot(points, Path("thresholds.svg"))


def plot(points: list[tuple[float, float, float]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5.5, 3.4), layout="constrained")
    axes = figure.subplots()
    labels, gain, harm = zip(*points, strict=True)
    axes.plot(harm, gain, marker="o")
    for label, x, y in zip(labels, harm, gain, strict=True):
        axes.annotate(f"{label:g}", (x, y), xytext=(5, -10), textcoords="offset points")
    axes.set(
        xlabel="Harmful edits in 10,000 characters", ylabel="Mean WERR, %", title="--min-confidence"
    )
    axes.grid(alpha=0.3)
    figure.savefig(path)


TABLES = {
    f.__name__.replace("_", "-"): f
    for f in (gains, right_text, right_cues, slips, paragraphs, marks, thresholds)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=TABLES)
    parser.add_argument("--part", choices=("dev", "test"), default="dev")
    parser.add_argument("--model")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    folder = data_folder() / "asr/field" / options.part
    groups = {path.name: Group.read(path) for path in sorted(folder.iterdir())}
    corrector = asrfix.load(options.model, threads=options.threads)
    for name in options.tables:
        header, *rows = TABLES[name](corrector, groups)
        print(markdown_table(header, rows), flush=True)


if __name__ == "__main__":
    main()
