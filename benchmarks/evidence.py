"""Score correction with n-best lists, term lists and document context, on $ASRFIX_DATA."""

import argparse
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from evaluation_data import data_folder, nbest_lists

import asrfix
from asrfix.correct.corrector import Corrector
from asrfix.formats.nbest import NBest
from asrfix.formats.pairs import read_sentences
from asrfix.formats.tables import read_table
from asrfix.scoring.oracle import oracle_error_rate
from asrfix.scoring.report import interval, markdown_table, percent
from asrfix.scoring.score import score
from asrfix.scoring.units import MIXED

HEADER = ("Input", "Before", "After", "WERR", "95% interval", "Harm")
# The speakers of dev/aishell1_espnet2 that no weight was fitted on.
FIRST_REPORTING_SPEAKER = "S0904"


def texts(path: Path) -> dict[str, str]:
    return {name: row.text for name, row in read_table(path).items()}


def speaker(utterance: str) -> str:
    return utterance[6:11]


def corrected(corrector: Corrector, items: Sequence[str | NBest], **options: Any) -> list[str]:
    return [result.text for result in corrector.correct_many(items, **options)]


def row(label: str, references: list[str], outputs: list[str], inputs: list[str]) -> list[str]:
    result = score(references, outputs, inputs)
    gain = result.comparison
    assert gain, "a baseline was given"
    rates = map(percent, (gain.baseline_error_rate, result.error_rate, gain.werr))
    return [label, *rates, interval(gain.werr_interval), percent(gain.harm)]


def lists(corrector: Corrector, name: str, variants: bool) -> Iterator[list[str]]:
    found, references = nbest_lists(name), texts(data_folder() / "asr" / name / "ref")
    ids = [i for i in found if "aishell" not in name or speaker(i) >= FIRST_REPORTING_SPEAKER]
    items, meant = [found[i] for i in ids], [references[i] for i in ids]
    first = [item.texts[0] for item in items]
    runs = {"1-best": [item.first(1) for item in items], "10-best": items}
    if variants:
        runs["10-best, no scores"] = [NBest(item.texts) for item in items]
        runs["3-best"] = [item.first(3) for item in items]
    for label, given in runs.items():
        yield row(f"`{name}`, {label}", meant, corrected(corrector, given), first)
    print(f"{name}: oracle {percent(oracle_error_rate(meant, [i.texts for i in items], MIXED))}")


def terms(corrector: Corrector, half: str) -> Iterator[list[str]]:
    folder, given = data_folder() / f"asr/{half}/aishell1_wenet", data_folder() / "terms"
    hypotheses, references = texts(folder / "hyp"), texts(folder / "ref")
    hotwords = list(read_sentences(given / "aishell1_ne_test/hotwords.txt"))
    marked = set(read_sentences(given / "aishell1_ne_test/utt_ids"))
    entities = list(read_sentences(given / "cnerta_train.tsv"))
    inputs, meant = list(hypotheses.values()), [references[i] for i in hypotheses]
    for label, listed in (
        ("no list", []),
        ("400 hotwords", hotwords),
        ("those and 5,074 entities", hotwords + entities),
    ):
        outputs = corrected(corrector, inputs, terms=listed)
        pairs = [(o, r) for i, o, r in zip(hypotheses, outputs, meant, strict=True) if i in marked]
        counts = [(o.count(word), r.count(word)) for o, r in pairs for word in hotwords]
        right, (written, said) = sum(map(min, counts)), map(sum, zip(*counts, strict=True))
        shares = (percent(100 * right / total) for total in (said, written))
        yield [*row(label, meant, outputs, inputs), *shares]


def context(corrector: Corrector, half: str) -> Iterator[list[str]]:
    for name in (f"{half}/aishell1_wenet", f"{half}/aishell1_fastcorrect"):
        hypotheses, references = (texts(data_folder() / "asr" / name / n) for n in ("hyp", "ref"))
        documents = ([hypotheses[i] for i in ids] for _, ids in groupby(hypotheses, speaker))
        outputs = [
            text for lines in documents for text in corrected(corrector, lines, context=True)
        ]
        meant = [references[i] for i in hypotheses]
        yield row(f"`{name}`, with context", meant, outputs, list(hypotheses.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("nbest", "english", "terms", "context"))
    parser.add_argument("--half", choices=("dev", "test"), default="test")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    corrector = asrfix.load(
        lang="en" if options.part == "english" else "zh", threads=options.threads
    )
    rows = {
        "nbest": lists(corrector, "dev/aishell1_espnet2", variants=True),
        "english": lists(corrector, "test/librispeech_test_clean", variants=False),
        "terms": terms(corrector, options.half),
        "context": context(corrector, options.half),
    }[options.part]
    header = (*HEADER, "Recall", "Precision") if options.part == "terms" else HEADER
    print(markdown_table(header, list(rows)))
    if options.part == "english":
        lines = list(read_sentences(data_folder() / "corpus/wikipedia_en.txt"))[::7]
        changed = sum(bool(result.edits) for result in corrector.correct_many(lines))
        print(f"wikipedia_en.txt: {changed} of {len(lines)} lines changed")


if __name__ == "__main__":
    main()
