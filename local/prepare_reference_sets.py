"""Make the pair folders that the weights of reference material are fitted on.

    python local/prepare_reference_sets.py DATA OUT

Only the dev parts of DATA/asr/field are read. Each folder holds `hyp`, `ref` and, for each
document, `reference/DOCUMENT.txt`. The material is of every kind that users bring: on the same
subject, the speaker's own text or slides, unrelated, and a few related pages among many.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from asrfix.files import new_folder
from asrfix.formats.lines import read_text
from asrfix.formats.pairs import read_utterances
from asrfix.lang.zh.keywords import keywords
from asrfix.models.folder import ModelFolder
from asrfix.models.phonetic_bert.inventory import read_lexicon

_HUNDRED_PAGES = 100_000


class Line(NamedTuple):
    id: str
    hypothesis: str
    reference: str


Documents = dict[str, list[Line]]
# The lines to correct, which are of one document, and their reference material.
Example = tuple[Sequence[Line], str]


def read_documents(folder: Path) -> Documents:
    """An id's part before its last hyphen names its document."""
    written = {row.id: row.text for row in read_utterances(folder / "hyp")}
    documents = defaultdict(list)
    for row in read_utterances(folder / "ref"):
        documents[row.id.rpartition("-")[0]].append(Line(row.id, written[row.id], row.text))
    return documents


def halves(lines: Sequence[Line]) -> tuple[Sequence[Line], Sequence[Line]]:
    return lines[: len(lines) // 2], lines[len(lines) // 2 :]


def checked_text(lines: Iterable[Line]) -> str:
    return "".join(f"{line.reference}\n" for line in lines)


def hundred_pages(data: Path, corpus: str) -> str:
    return read_text(data / "corpus" / f"{corpus}.txt")[:_HUNDRED_PAGES]


def _opening(lines: Sequence[Line], characters: int) -> Sequence[Line]:
    sizes = accumulate(len(line.hypothesis) for line in lines)
    return lines[: sum(size <= characters for size in sizes)]


def _examples(data: Path) -> Iterator[tuple[str, Example]]:
    dev = data / "asr/field/dev"
    episodes = list(map(halves, read_documents(dev / "commentary").values()))
    shipped = ModelFolder.open("zh")
    lexicon = read_lexicon(shipped)
    long_texts = [hundred_pages(data, name) for name in ("round_tables", "wikipedia_zh", "laws_zh")]
    for number, (first, second) in enumerate(episodes):
        long_text = long_texts[number // 3 % len(long_texts)]
        padding = long_text if number % 3 == 0 else ""
        yield "related", (second, checked_text(first) + padding)
        yield "related_later", (first, checked_text(second))
        other = long_text if number % 3 == 1 else checked_text(episodes[number - 7][0])
        yield "unrelated", (_opening(first, 1200), other)
        # Slides name a talk's people and things once each, and miss some.
        names = sorted(keywords(checked_text([*first, *second]), lexicon))
        yield "slides", (_opening(second, 1500), "\n".join(names[::2]))
        if number % 3 == 2:
            # Speakers leave their notes, so every other line is missing.
            yield "own_text", (_opening(first[::-1], 500)[::-1], checked_text(first[::2]))
    for first, second in map(halves, read_documents(dev / "earnings_tw").values()):
        yield "earnings", (first, checked_text(second))
    # Every recogniser heard the same clips, so the material is cut by clip.
    engines = list(read_documents(dev / "nursing").values())
    by_clip = {line.id.rpartition("-")[2]: line for lines in engines for line in lines}
    earlier, later = halves([by_clip[clip] for clip in sorted(by_clip)])
    for number, lines in enumerate(engines):
        own = {line.reference for line in later[number :: len(engines)]}
        chosen = [line for line in lines if line.reference in own]
        yield "nursing", (chosen, checked_text(earlier))


def _write(folder: Path, examples: Sequence[Example]) -> None:
    (folder / "reference").mkdir(parents=True)
    lines = [line for own, _ in examples for line in own]
    (folder / "hyp").write_text("".join(f"{x.id} {x.hypothesis}\n" for x in lines), "utf-8")
    (folder / "ref").write_text("".join(f"{x.id} {x.reference}\n" for x in lines), "utf-8")
    for own, material in examples:
        document = own[0].id.rpartition("-")[0]
        (folder / "reference" / f"{document}.txt").write_text(material, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    options = parser.parse_args()
    sets = defaultdict(list)
    for name, example in _examples(options.data):
        sets[name].append(example)
    for name, examples in sets.items():
        with new_folder(options.out / f"reference_{name}") as scratch:
            _write(scratch, examples)


if __name__ == "__main__":
    main()
