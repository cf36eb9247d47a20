#!/usr/bin/env python3
"""Count the shipped model's words: in word lists, and in old and recent text.

usage: prepare_lexicon.py DATA OUTPUT.tsv
"""

import math
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path

import rjieba

from asrfix.lang.zh.dictionary import word_counts
from asrfix.lang.zh.lexicon import LONGEST_WORD
from asrfix.text.script import HAN_RUN, in_gb2312, to_simplified

# Each group of texts has an equal say, however long it is. The most lines to read are given.
TEXTS: list[dict[str, int | None]] = [
    {"aishell1_train": None, "thchs30_train": None},
    {"not_for_training/broadcast_news": 40_000, "government_reports_zh": 8000, "laws_zh": 5000},
    {"wikipedia_zh": None},
    {"taiwan_meetings": 40_000, "round_tables": None, "talks": None},
    {"not_for_training/meetings": None, "not_for_training/web_speech": None},
    {"tatoeba_zh": None, "tv_dialogue": None, "kdconv": None, "crosswoz": None},
    {"software": None, "machine_learning": None, "cooking": None, "counselling": 10_000},
]
# The last lines of each text are left uncounted, so that harm can be measured on them.
HELD_OUT = 1500
SCALE = 1e9
# In parts per SCALE: what a listed word counts for at least, and the least that any word needs.
LISTED, LEAST = 40, 12
# Two words that recur side by side this often, and this far above chance, count as one as well.
PHRASE_COUNT, PHRASE_ODDS = 5, 25


def rows(path: Path) -> Iterator[list[str]]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return (line.split() for line in lines if line and not line.startswith("#"))


def shares(counts: dict[str, float]) -> dict[str, float]:
    total = sum(counts.values())
    return {word: count / total for word, count in counts.items()}


def counted(corpus: Path, texts: dict[str, int | None]) -> dict[str, float]:
    """Words, and the phrases among them, which is how new words such as 智能体 are found."""
    words: Counter[str] = Counter()
    pairs: Counter[tuple[str, str]] = Counter()
    for name, most in texts.items():
        lines = (corpus / f"{name}.txt").read_text(encoding="utf-8").splitlines()
        # Subjects recur in runs of lines, and the news is newest at the end.
        counting = lines[:-HELD_OUT] if name.startswith("not_for_training") else lines
        for line in dict.fromkeys(islice(reversed(counting), most)):
            for run in HAN_RUN.findall(line):
                cut = rjieba.cut(run if in_gb2312(run) else to_simplified(run), False)
                words.update(cut)
                pairs.update(pairwise(cut))
    total = words.total()
    for (first, second), count in pairs.items():
        if count >= PHRASE_COUNT and count * total > PHRASE_ODDS * words[first] * words[second]:
            words[first + second] += count
    return {word: count / total for word, count in words.items()}


def main(data: Path, output: Path) -> None:
    lists = data / "lexicon"
    dictionaries = [
        shares(dict(word_counts())),
        {word: 10 ** (float(zipf) - 9) for word, zipf in rows(lists / "wordfreq_zh.tsv")},
        shares({row[0]: float(row[-1]) for row in rows(lists / "rime_pinyin_simp.tsv")}),
    ]
    texts = [counted(data / "corpus", group) for group in TEXTS]
    mixed: Counter[str] = Counter()
    for half in (dictionaries, texts):
        for part in half:
            mixed.update({word: SCALE * share / len(half) / 2 for word, share in part.items()})
    listed = [row[1] for row in rows(lists / "cc_cedict.txt")]
    listed += [row[0] for name in ("idioms.txt", "places_prc.tsv") for row in rows(lists / name)]
    floors = dict.fromkeys(listed, float(LISTED))
    for word, *_, count, _ in (row for row in rows(lists / "thuocl.tsv") if row[-2].isdigit()):
        # Its counts are of documents in one domain, so they say only a little of general use.
        floors[word] = max(floors.get(word, 0), LISTED * math.log10(10 + int(count)))
    counts = {word: max(mixed[word], floors.get(word, 0)) for word in mixed.keys() | floors.keys()}
    kept = sorted(
        word
        for word, count in counts.items()
        if count >= LEAST
        and len(word) <= LONGEST_WORD
        and HAN_RUN.fullmatch(word)
        and in_gb2312(word)
    )
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text("".join(f"{word}\t{counts[word]:.0f}\n" for word in kept), encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
