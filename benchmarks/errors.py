"""Sort the errors that remain on a dev set, and the harmful edits, by cause."""

import argparse
from collections import Counter
from collections.abc import Iterator

import rjieba
from asrfix.models.phonetic_bert.decoding import TwoPasses
from evaluation_data import data_folder

import asrfix
from asrfix.formats.pairs import read_pairs
from asrfix.scoring.report import markdown_table
from asrfix.text.alignment import token_edits
from asrfix.training.fitting import Heard, heard_in

NUMERALS = set("零一二两三四五六七八九十百千万亿")
KINDS = ("name", "number", "other")
Change = tuple[int, str]


def changes(before: str, after: str) -> set[Change]:
    return {(2 * i + bool(old), new) for i, old, new in token_edits(before, after)}


def kinds(reference: str) -> Iterator[str]:
    """Of each character. Names are those that jieba tags."""
    for word, tag in rjieba.tag(reference):
        is_name = tag[:2] in ("nr", "ns", "nt", "nz")
        yield from ("name" if is_name else "number" if c in NUMERALS else "other" for c in word)


def cause(change: Change, doubted: set[int], heard: Heard) -> str:
    place, meant = change
    if not (place % 2 and meant):
        return "Missing or extra character"
    if place not in doubted:
        return "Never doubted"
    offered = (
        (doubt.place, text)
        for dispute, hearing in heard
        for reading in hearing
        for doubt, text in zip(dispute.contest.stretch, reading, strict=True)
    )
    return "Heard, but rejected" if change in offered else "Right reading not heard"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", nargs="?", default="dev/aishell1_wenet")
    pairs = list(read_pairs(data_folder() / "asr" / parser.parse_args().set))
    corrector = asrfix.load()
    model, lines = corrector.proposer, [pair.hypothesis for pair in pairs]
    assert isinstance(model, TwoPasses), "the shipped model has the default architecture"
    wrong = list({written for written, meant in pairs if written != meant})
    found = model.reader.in_batches(lambda b: heard_in(model.reader, model.disputes(b)), wrong)
    heard = dict(zip(wrong, found, strict=True))
    doubts = dict(zip(wrong, model.findings(wrong), strict=True))
    counts: Counter[tuple[str, str]] = Counter()
    for (written, meant), result in zip(pairs, corrector.correct_many(lines), strict=True):
        needed, made, kind = changes(written, meant), changes(written, result.text), [*kinds(meant)]
        causes = dict.fromkeys((p for p, _ in made if p not in dict(needed)), "Harmful edit")
        for change in needed:
            doubted = {doubt.place for doubt in doubts[written]}
            causes[change[0]] = (
                "Mended" if change in made else cause(change, doubted, heard[written])
            )
        counts.update((why, kind[min(p // 2, len(kind) - 1)]) for p, why in causes.items())
    names = dict.fromkeys(why for (why, _), _ in counts.most_common())
    rows = ([why, *(str(counts[why, kind]) for kind in KINDS)] for why in names)
    print(markdown_table(("Characters", "In names", "Numerals", "Others"), rows))


if __name__ == "__main__":
    main()
