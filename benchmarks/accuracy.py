"""Score a model on the evaluation data in $ASRFIX_DATA, and print Markdown tables."""

import argparse
import json
from pathlib import Path

from evaluation_data import data_folder

from asrfix.cli.options import add_model_options, load_model
from asrfix.data.pairs import read_pairs, read_sentences
from asrfix.inference.corrector import Corrector
from asrfix.scoring.report import interval, markdown_table, percent
from asrfix.scoring.score import score
from asrfix.scoring.units import Units

SETS = (
    "test/aishell1_fastcorrect",
    "test/aishell1_wenet",
    "train/magicdata_weak",
    "dev/aishell1_fastcorrect",
    "dev/aishell1_wenet",
    "dev/chat_accented",
)
HEADER = ("Set", "CER before", "CER after", "WERR", "95% interval", "Harm", "Edits right")


def score_row(corrector: Corrector, name: str) -> list[str]:
    hypotheses, references = zip(*read_pairs(data_folder() / "asr" / name), strict=True)
    corrected = [correction.text for correction in corrector.correct_many(hypotheses)]
    result = score(references, corrected, hypotheses, Units("cer"))
    gain = result.comparison
    assert gain, "a baseline was given"
    rates = map(percent, (gain.baseline_error_rate, result.error_rate, gain.werr))
    shares = map(percent, (gain.harm, gain.edit_precision))
    return [f"`{name}`", *rates, interval(gain.werr_interval), *shares]


def report_clean_text(corrector: Corrector, path: Path) -> None:
    results = corrector.correct_many(read_sentences(path))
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
    print(markdown_table(HEADER, (score_row(corrector, name) for name in options.sets)))
    if not options.no_clean_text:
        report_clean_text(corrector, data_folder() / "corpus/ntrex_news_zh.txt")
    if options.cases:
        report_cases(corrector, options.cases)


if __name__ == "__main__":
    main()
