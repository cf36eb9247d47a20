"""Make the pair folders of modern text that the English rescorer is fitted on.

    python local/prepare_english_sets.py DATA OUT

`english_field` is today's recognisers' output for DATA/asr/field_en/dev, cut into sentences, and
`english_wikipedia` is right text with many rare words.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from asrfix.files import new_folder
from asrfix.formats.pairs import Pair, read_sentences, read_utterances

_SHORTEST, _LONGEST = 10, 40


def sentences(hypothesis: str, reference: str) -> Iterator[Pair]:
    """Cut both after a word that they agree on, where the hypothesis ends a sentence."""
    written, said = hypothesis.split(), reference.split()
    plain = ([word.lower().strip(",.?!") for word in side] for side in (written, said))
    start = first = 0
    for block in Levenshtein.opcodes(*plain).as_matching_blocks():
        for end in range(block.a + 1, block.a + block.size + 1):
            if end - start >= (_SHORTEST if written[end - 1][-1] in ".?!" else _LONGEST):
                last = end - block.a + block.b
                yield Pair(" ".join(written[start:end]), " ".join(said[first:last]))
                start, first = end, last


def _field_pairs(folder: Path) -> Iterator[Pair]:
    for group in sorted(path.parent for path in folder.glob("*/ref")):
        references = {row.id: row.text for row in read_utterances(group / "ref")}
        for system in sorted(set(group.iterdir()) - {group / "ref"}):
            for row in read_utterances(system):
                yield from sentences(row.text, references[row.id])


def write_pairs(folder: Path, pairs: Sequence[Pair]) -> None:
    folder.mkdir(exist_ok=True)
    for name, side in zip(("hyp", "ref"), zip(*pairs, strict=True), strict=True):
        (folder / name).write_text("".join(f"u{i} {x}\n" for i, x in enumerate(side)), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    options = parser.parse_args()
    # The other half is left to measure harm on.
    right = list(read_sentences(options.data / "corpus/wikipedia_en.txt"))[::2]
    for name, pairs in (
        ("field", list(_field_pairs(options.data / "asr/field_en/dev"))),
        ("wikipedia", list(map(Pair, right, right))),
    ):
        with new_folder(options.out / f"english_{name}") as scratch:
            write_pairs(scratch, pairs)


if __name__ == "__main__":
    main()
