"""Score a model on the evaluation data in $ASRFIX_DATA, and print Markdown tables."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from evaluation_data import data_folder
from rapidfuzz.distance.Levenshtein import distance

from asrfix.cli.options import add_model_options, load_model
from asrfix.correct.corrector import Corrector
from asrfix.formats.pairs import Pair, read_pairs, read_sentences
from asrfix.formats.splice import Correction, splice
from asrfix.scoring.report import interval, markdown_table, percent
from asrfix.scoring.score import score
from asrfix.scoring.units import Units

SETS = (
    "test/aishell1_wenet",
    "test/aishell1_fastcorrect",
    "train/magicdata_weak",
    "dev/aishell1_fastcorrect",
    "dev/aishell1_wenet",
    "dev/chat_accented",
)
LEVELS = (0.6, 0.8, 0.95)
HEADER = ("Set", "CER before", "CER after", "WERR", "95% interval", "Harm", "Edits right")


def score_row(name: str, pairs: list[Pair], corrected: list[str]) -> list[str]:
    hypotheses, references = zip(*pairs, strict=True)
    result = score(references, corrected, hypotheses, Units("cer"))
    gain = result.comparison
    assert gain, "a baseline was given"
    rates = map(percent, (gain.baseline_error_rate, result.error_rate, gain.werr))
    shares = map(percent, (gain.harm, gain.edit_precision))
    return [f"`{name}`", *rates, interval(gain.werr_interval), *shares]


def calibration_row(name: str, pairs: list[Pair], results: list[Correction]) -> list[str]:
    """An edit is right if, made alone, it brings its line closer to the reference."""
    edits = [
        (edit.confidence, distance(splice(written, [edit]), meant) < distance(written, meant))
        for (written, meant), result in zip(pairs, results, strict=True)
        for edit in result.edits
    ]
    near = ([right for p, right in edits if abs(p - level) <= 0.05] for level in LEVELS)
    return [f"`{name}`", *(f"{fmean(each):.0%} of {len(each)}" if each else "" for each in near)]


def threshold_rows(pairs: list[Pair], results: list[Correction]) -> Iterator[list[str]]:
    for least in (0.7, 0.9):
        texts = [
            splice(pair.hypothesis, [edit for edit in result.edits if edit.confidence >= least])
            for pair, result in zip(pairs, results, strict=True)
        ]
        yield score_row(f"--min-confidence {least}", pairs, texts)


def report_sets(corrector: Corrector, names: list[str]) -> None:
    sets = {name: list(read_pairs(data_folder() / "asr" / name)) for name in names}
    found = {n: corrector.correct_many(p.hypothesis for p in pairs) for n, pairs in sets.items()}
    rows = (score_row(name, sets[name], [r.text for r in found[name]]) for name in names)
    print(markdown_table(HEADER, rows))
    rows = (calibration_row(name, sets[name], found[name]) for name in names)
    print(markdown_table(("Edits right", *(f"near {level}" for level in LEVELS)), rows))
    for name in names[:1]:
        print(markdown_table((f"`{name}`", *HEADER[1:]), threshold_rows(sets[name], found[name])))


def report_clean_text(corrector: Corrector, path: Path) -> None:
    """The file's end is left out of the word counts too."""
    results = corrector.correct_many(list(read_sentences(path))[-1500:])
    changed = sum(bool(result.edits) for result in results)
    print(f"{path.name}: {changed} of {len(results)} lines changed, {changed / len(results):.2%}")


def report_cases(corrector: Corrector, path: Path) -> None:
    """Cases are JSON Lines with `kind`, `text` and `expect`. Those with `terms` are skipped."""
    cases = [case for case in map(json.loads, read_sentences(path)) if "terms" not in case]
    for family in ("keep", "fix"):
        chosen = [case for case in cases if case["kind"].startswith(family)]
        failed = [c["kind"] for c in chosen if corrector.correct(c["text"]).text != c["expect"]]
        print(f"{family} cases: {len(chosen) - len(failed)} of {len(chosen)} right", *failed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_model_options(parser)
    parser.add_argument("--sets", nargs="*", default=SETS)
    parser.add_argument("--cases", type=Path, help="a file of single cases to check as well")
    parser.add_argument("--no-clean-text", action="store_true", help="score only the sets")
    options = parser.parse_args()
    corrector = load_model(options)
    report_sets(corrector, options.sets)
    if not options.no_clean_text:
        report_clean_text(corrector, data_folder() / "corpus/not_for_training/broadcast_news.txt")
    if options.cases:
        report_cases(corrector, options.cases)


if __name__ == "__main__":
    main()
