#!/usr/bin/env python3
"""Make the shipped rescorer's sets with terms, lists, slips and right text, from no test data.

usage: prepare_rescorer.py DATA OUTPUT
"""

import re
import shutil
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random

import rjieba

from asrfix.formats.pairs import Pair, read_pairs, read_sentences
from asrfix.formats.tables import read_table, write_table
from asrfix.lang.zh.dictionary import reading_counts, word_counts
from asrfix.lang.zh.slips import SLIPS
from asrfix.lang.zh.speech import as_cues
from asrfix.sources.lexicon import TRANSLITERATING
from asrfix.text.script import HAN_RUN, to_simplified
from asrfix.training.pseudo import write_pairs

RARE = 300
RIGHT_TEXTS = ("software", "machine_learning", "cooking", "ntrex_news_zh", "taiwan_meetings")
# Most dropped characters leave text that reads well, and so teach nothing.
SLIPPED = {"doubled": 500, "dropped": 1200, "stutter": 200, "digit": 150}


def rare_words(pairs: list[Pair]) -> list[str]:
    """Names and jargon, as a user would list them: whether or not the recogniser has them right."""
    found = Counter(
        word
        for pair in pairs
        for word, tag in rjieba.tag(to_simplified(pair.reference))
        if tag.startswith(("n", "v", "i", "l")) and 1 < len(word) < 8 and HAN_RUN.fullmatch(word)
    )
    return [word for word in found if word_counts().get(word, 0) < RARE]


@cache
def _by_reading() -> dict[str, list[str]]:
    alike = defaultdict(list)
    for character, readings in reading_counts().items():
        alike[readings[0][0]].append(character)
    return alike


def homophone(word: str, rng: Random) -> str:
    i = rng.randrange(len(word))
    return word[:i] + rng.choice(_by_reading()[reading_counts()[word[i]][0][0]]) + word[i + 1 :]


def respelt(pairs: list[Pair], count: int, rng: Random) -> tuple[list[Pair], list[str]]:
    """As if some names were spelt as no recogniser would, which is why users list them."""
    names = {
        word: None
        for pair in pairs
        for word, tag in rjieba.tag(pair.reference)
        if tag[:2] in ("nr", "ns", "nt", "nz") and word_counts().get(word, 0) < RARE
        if len(word) > 1 + (word in word_counts()) and all(c in reading_counts() for c in word)
    }
    terms = {name: homophone(name, rng) for name in rng.sample(list(names), count)}
    # Other names are never said, but sound like a common word that is.
    said = Counter(w for pair in pairs for w in rjieba.cut(pair.reference) if len(w) in (2, 3))
    common = [word for word in said if word_counts().get(word, 0) > RARE]
    unsaid = [homophone(word, rng) for word in rng.sample(common, count)]
    unsaid += [homophone(homophone(word, rng), rng) for word in rng.sample(common, count // 2)]
    pattern = re.compile("|".join(terms))
    changed = [p._replace(reference=pattern.sub(lambda m: terms[m[0]], p.reference)) for p in pairs]
    return changed, [*terms.values(), *(word for word in unsaid if word not in word_counts())]


def other_lengths(pairs: list[Pair], rng: Random) -> tuple[list[Pair], list[str]]:
    """Long terms that lose or gain a syllable, and unsaid ones that differ so from right text."""
    characters = list(reading_counts())[:2500]

    def resized(word: str) -> str:
        i = rng.randrange(1, len(word) - 1)
        return word[:i] + rng.choice(["", rng.choice(characters) + word[i]]) + word[i + 1 :]

    foreign = re.findall(
        f"[{''.join(TRANSLITERATING)}]{{4,7}}", " ".join(p.reference for p in pairs)
    )
    terms = [word for word in rare_words(pairs) if len(word) > 3][::2] + sorted(set(foreign))
    pattern = re.compile("|".join(terms))
    changed = [
        pair._replace(hypothesis=pattern.sub(lambda m: resized(m[0]), pair.hypothesis))
        for pair in pairs
    ]
    for pair in rng.sample(pairs, len(terms)):
        words = rjieba.cut(pair.reference)
        start = rng.randrange(len(words))
        said = words[start : start + 3]
        # A term may be a phrase less its short word, or the long form of what was said.
        shorter = said[0] + said[-1] if len(said) == 3 and len(said[1]) == 1 else ""
        if len(phrase := "".join(said[:2])) > 3 or shorter:
            terms.append(shorter or resized(phrase))
    return changed, [term for term in terms if len(term) > 3 and HAN_RUN.fullmatch(term)]


def with_variants(rows: dict[str, str], rng: Random) -> dict[str, str]:
    """Now and then, a name that recurs in its document is spelt another way."""
    texts: defaultdict[str, str] = defaultdict(str)
    for name, text in rows.items():
        texts[name.rpartition("-")[0]] += text
    varied = {}
    for name, text in rows.items():
        whole, words = texts[name.rpartition("-")[0]], rare_words([Pair(text, text)])
        recurring = [w for w in words if whole.count(w) > 2 and w not in word_counts()]
        if (
            recurring
            and rng.random() < 0.3
            and set(word := rng.choice(recurring)) <= {*reading_counts()}
        ):
            text = text.replace(word, homophone(word, rng), 1)
        varied[name] = text
    return varied


def right_cues(corpus: Path, rng: Random) -> Iterator[Pair]:
    """Checked text with jargon and rare names, whole and in cues. Training saw little of it."""
    for name in RIGHT_TEXTS:
        for line in rng.sample(list(read_sentences(corpus / f"{name}.txt")), 450):
            cues = as_cues(line, rng) if rng.random() < 0.6 else [line]
            yield from (Pair(cue, cue) for cue in cues)


def with_terms(pairs: list[Pair], terms: list[str], folder: Path) -> None:
    write_pairs(pairs, folder)
    (folder / "terms.txt").write_text("".join(f"{term}\n" for term in terms), encoding="utf-8")


def main(data: Path, output: Path) -> None:
    rng, field = Random(0), data / "asr/field/dev"
    news, talk, ward, read, roads = (
        list(read_pairs(folder))
        for folder in (
            data / "asr/dev/aishell1_wenet",
            *(field / name for name in ("commentary", "nursing", "aishell2", "navigation")),
        )
    )
    rows = (data / "terms/cnerta_train.tsv").read_text(encoding="utf-8").splitlines()
    unrelated = [row.split("\t")[0] for row in rows]
    for name, pairs, own, others in (
        ("terms_news", news[:1800], 500, 0),
        ("terms_news_long_list", news[1800:], 500, 5000),
        ("terms_talk", talk[:900], 400, 300),
        ("terms_ward", ward[::3], 150, 0),
        ("terms_commands", read[:800] + roads[:800], 400, 1500),
        ("terms_short_list", read[800:1200], 40, 0),
    ):
        words = rare_words(pairs)
        terms = rng.sample(words, min(own, len(words))) + rng.sample(unrelated, others)
        with_terms(pairs, terms, output / name)

    with_terms(*respelt(news[::3] + roads, 250, Random(1)), output / "terms_respelt")
    checked = {name: row.text for name, row in read_table(field / "commentary/ref").items()}
    (output / "variants").mkdir(exist_ok=True)
    write_table(checked.items(), output / "variants/ref")
    write_table(with_variants(checked, Random(4)).items(), output / "variants/hyp")
    write_pairs(right_cues(data / "corpus", Random(3)), output / "right_cues")
    with_terms(*other_lengths(news[1::2] + read[::2], Random(2)), output / "terms_resized")

    # Talk that says none of a programmer's terms, though it often sounds like one.
    latin = Counter(
        re.findall("[A-Z][a-z]{3,}", (data / "corpus/software.txt").read_text(encoding="utf-8"))
    )
    with_terms(
        talk[900:1700], [word for word, _ in latin.most_common(400)], output / "terms_unsaid"
    )

    # So does news, with its foreign names.
    english = Counter(
        re.findall(r"\b[a-z]{4,}", (data / "corpus/wikipedia_en.txt").read_text(encoding="utf-8"))
    )
    unsaid = [word for words in (latin, english) for word, _ in words.most_common(700)]
    with_terms(news[:1500] + read, unsaid, output / "terms_unsaid_names")

    # The other speakers' lists are kept for reporting.
    lists = data / "asr/dev/aishell1_espnet2"
    ids = [name for name in read_table(lists / "ref") if name[6:11] < "S0904"][::2]
    for path in (path for path in lists.rglob("*") if path.is_file()):
        table, target = read_table(path), output / "lists" / path.relative_to(lists)
        target.parent.mkdir(parents=True, exist_ok=True)
        write_table([(name, table[name].text) for name in ids if name in table], target)
    # A list that was rescored may no longer have its best hypothesis first.
    for source, rank in ((1, 2), (2, 3), (3, 4), (4, 5), (5, 1)):
        copy = output / f"lists_unsorted/{rank}best_recog"
        shutil.copytree(output / f"lists/{source}best_recog", copy, dirs_exist_ok=True)
    shutil.copyfile(output / "lists/5best_recog/text", output / "lists_unsorted/hyp")
    shutil.copyfile(output / "lists/ref", output / "lists_unsorted/ref")

    # References keep their speakers' slips, so real pairs alone would teach never to mend one.
    right = [p.reference for p in read + news[::3] + talk[::6] if p.reference == p.hypothesis]
    slipped = []
    for name, slip in SLIPS.items():
        noised = (Pair(slip(line, rng), line) for line in rng.sample(right, len(right)))
        slipped += [pair for pair in noised if pair.hypothesis != pair.reference][: SLIPPED[name]]
    write_pairs(slipped, output / "slips")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
