"""Sort the errors that remain on a dev set, and the harmful edits, by cause."""

import argparse
from collections import Counter
from collections.abc import Iterator

import rjieba
from evaluation_data import data_folder

import asrfix
from asrfix.correct.rescorer import ConfusionSet
from asrfix.scoring.report import markdown_table
from asrfix.text.alignment import Tokens, token_edits
from asrfix.text.spans import TokenEdit
from asrfix.text.view import tokenise
from asrfix.training.fit_sets import FitSet, documents

NUMERALS = set("零一二两三四五六七八九十百千万亿")
KINDS = ("name", "number", "other")


def changes(before: Tokens, after: Tokens) -> set[TokenEdit]:
    return set(map(TokenEdit._make, token_edits(before, after)))


def kinds(reference: Tokens) -> Iterator[str]:
    """Of each token. Names are those that jieba tags."""
    for word, tag in rjieba.tag("".join(token[0] for token in reference)):
        is_name = tag[:2] in ("nr", "ns", "nt", "nz")
        yield from ("name" if is_name else "number" if c in NUMERALS else "other" for c in word)


def cause(edit: TokenEdit, line: Tokens, sets: list[ConfusionSet]) -> str:
    if not (edit.old and edit.new):
        return "Missing or extra character"
    offered = {each for s in sets for option in s.options for each in option.candidate.edits(line)}
    if edit in offered:
        return "Proposed, but not chosen"
    detected = any(each.position == edit.position for each in offered)
    return "Detected, but never proposed" if detected else "Not detected"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", nargs="?", default="field/dev/commentary")
    fit_set, corrector = (
        FitSet(pairs=data_folder() / "asr" / parser.parse_args().set),
        asrfix.load(),
    )
    counts: Counter[tuple[str, str]] = Counter()
    for evidence, references in documents(fit_set):
        found = corrector.confusion_sets(evidence)
        for utterance, meant, sets in zip(evidence.utterances, references, found, strict=True):
            line, result = utterance.view.tokens, corrector.select(utterance.view, sets)
            needed, made = changes(line, meant), changes(line, tokenise(result.text))
            causes = {edit.position: "Harmful edit" for edit in made}
            causes |= {e.position: "Mended" if e in made else cause(e, line, sets) for e in needed}
            kind = [*kinds(meant)] or ["other"]
            counts.update((why, kind[min(i, len(kind) - 1)]) for i, why in causes.items())
    names = dict.fromkeys(why for (why, _), _ in counts.most_common())
    rows = ([why, *(str(counts[why, kind]) for kind in KINDS)] for why in names)
    print(markdown_table(("Characters", "In names", "Numerals", "Others"), rows))


if __name__ == "__main__":
    main()
