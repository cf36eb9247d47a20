"""Make the pair folders that the weights of Latin-script terms are fitted on.

    python local/prepare_latin_sets.py DATA OUT

Each folder holds `hyp`, `ref` and `terms.txt`. The text is real, and the mishearings are generated,
except for transliterations, which are CC-CEDICT's. Most terms of a list are not in its text, and
some are made to resemble its ordinary words. The Mandarin model is fitted on all the folders, and
the English one on `latin_en_*`.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from prepare_english_sets import write_pairs
from pypinyin import lazy_pinyin

from asrfix.files import new_folder
from asrfix.formats.lines import read_text
from asrfix.formats.pairs import Pair, read_sentences
from asrfix.lang.en.dictionary import (
    distance,
    homophones,
    is_known,
    near_words,
    sound_code,
    word_probability,
)
from asrfix.lang.zh.dictionary import reading_counts, word_counts
from asrfix.text.script import HAN_RUN
from asrfix.text.view import tokenise

LIST_SIZES = (15, 30, 60, 120, 250, 500)
TOKENS = 20_000
_CAPITALS = "[A-Za-z]*[A-Z][A-Za-z]+"
_TERM = re.compile(rf"(?<![A-Za-z0-9'./_-]){_CAPITALS}(?: {_CAPITALS})?(?![A-Za-z0-9'/_-]|\.\w)")
_SAME_SOUND = "ph/f c/k ck/k y/i ee/ea i/ee er/a er/or s/z x/ks a/e o/a u/oo e/i ll/l t/d b/p v/w"
_RESPELLINGS = [pair.split("/")[::way] for pair in _SAME_SOUND.split() for way in (1, -1)]


def respelt(word: str, rng: Random) -> str:
    """With some letters changed for others of like sound, or one dropped or doubled."""
    ways = [
        word[: found.start()] + new + word[found.end() :]
        for old, new in _RESPELLINGS
        for found in re.finditer(old, word)
    ]
    i = rng.randrange(1, len(word))
    return rng.choice([*ways, word[:i] + word[i + 1 :], word[:i] + word[i - 1 :]])


def nearest(letters: str) -> str:
    return letters if is_known(letters) else next(iter(near_words(letters)), letters)


def misheard(term: str, rng: Random) -> str:
    lower, cut = term.lower(), rng.randrange(len(term) // 2, len(term) // 2 + 2)
    parts = re.sub("(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", term)
    ways = [lower, lower, rng.choice([term.capitalize(), term.upper()])]
    if " " in parts:
        ways += [parts.lower(), parts, lower.replace(" ", "")]
    if term.isupper():
        ways.append(" ".join(lower))
    # Recognisers mostly write real words.
    real = [w for w in near_words(lower) if w != lower and sound_code(w) == sound_code(lower)]
    sounds = [*sorted(homophones(lower)), *real[:2]] * 2
    if len(term) > 3:
        sounds += [respelt(lower, rng), respelt(lower, rng), nearest(respelt(lower, rng))]
    if len(term) > 6 and " " not in term:
        sounds += [f"{nearest(lower[:cut])} {nearest(lower[cut:])}", f"{lower[:cut]} {lower[cut:]}"]
        sounds.append(" ".join(map(nearest, parts.lower().split())))
    # Recognisers that write capitals give them to what they take for a name.
    ways += [way.title() if term.istitle() and rng.random() < 0.5 else way for way in sounds]
    return rng.choice(ways)


def _is_common(word: str) -> bool:
    """Nobody lists such a word as a term."""
    return word_probability(word) > word_probability("people")


def tempting(lines: Sequence[str], rng: Random) -> str:
    """A term that looks or sounds like an ordinary word or two of the text."""
    words = re.findall(r"\b[A-Za-z]{3,}\b", " ".join(lines), re.ASCII)
    i = rng.randrange(len(words) - 1)
    word, following = words[i].lower(), words[i + 1].lower()
    if not is_known(word) or _is_common(word):
        return tempting(lines, rng)
    # Only short words resemble a term by chance.
    alike = [respelt(w, rng) for w in (word, word + following) if len(w) <= 7]
    alike += sorted(homophones(word))
    if words[i] != word:
        return rng.choice(alike).upper() if alike else tempting(lines, rng)
    cased = [rng.choice([way.title(), way.upper()]) for way in alike]
    return rng.choice([word.title(), word.title(), word.title() + following.title(), *cased])


def read_transliterations(path: Path) -> list[Pair]:
    """Foreign names of one word, less those so well known that nobody would list them."""
    entries = re.findall(
        r"(?m)^\S+ (\S{2,6}) \[[A-Z][^A-Z\]]*\] /([A-Z][a-z]{3,})(?: \(|[,/])", read_text(path)
    )
    return [
        Pair(han, name)
        for han, name in entries
        # Others are translations, or Chinese names in pinyin.
        if 0.15 < distance(pinyin := "".join(lazy_pinyin(han)), name.lower()) < 0.55
        and not pinyin.startswith(name.lower())
        and word_counts().get(han, 0) < 50
    ]


def with_homophones(han: str, rng: Random) -> str:
    """A recogniser that does not know a name writes common characters for it."""

    def drawn(syllable: str) -> str:
        alike = {c: n for c, ((s, n), *_) in reading_counts().items() if s[:-1] == syllable}
        return rng.choices([*alike], [n**0.5 for n in alike.values()])[0] if alike else ""

    pairs = zip(han, lazy_pinyin(han), strict=True)
    return "".join((rng.random() < 0.4 and drawn(syllable)) or c for c, syllable in pairs)


def _terms_of(line: str) -> list[str]:
    """The first word of an English sentence has a capital anyway."""
    found = (m[0] for m in _TERM.finditer(line) if m.start() or HAN_RUN.search(line))
    return [term for term in found if not _is_common(term.lower())]


def _sets(
    lines: list[str], names: list[Pair], rng: Random
) -> Iterator[tuple[list[Pair], list[str]]]:
    counts = Counter(term for line in lines for term in _terms_of(line))
    # The commonest spelling of each is the right one.
    usual = {term.lower(): term for term, _ in counts.most_common()[::-1]}
    rng.shuffle(lines)
    for size in LIST_SIZES:
        text: list[str] = []
        while sum(len(tokenise(line)) for line in text) < TOKENS / len(LIST_SIZES):
            text.append(lines.pop())
        present = sorted({t for line in text for t in _terms_of(line) if usual[t.lower()] == t})
        terms = rng.sample(present, min(len(present), size // 2))
        terms += [tempting(text, rng) for _ in range(min(size // 5, 30))]
        heard = rng.sample(names, min(len(names), size // 5, 20))
        terms += rng.sample(sorted(usual.values()), size - len(terms) - len(heard))
        terms = list({term.lower(): term for term in terms[::-1]}.values())

        def spoken(found: re.Match[str], terms: list[str] = terms) -> str:
            return misheard(found[0], rng) if found[0] in terms and rng.random() < 0.7 else found[0]

        pairs = [Pair(_TERM.sub(spoken, line), line) for line in text]
        # A name takes the place of a term that stands among Chinese characters.
        slots = (
            m
            for line in lines[::-1]
            if (m := re.search(rf"(?<=[^ -~]) {_CAPITALS} (?=[^ -~])", line))
        )
        for (han, name), slot in zip(heard * 2, slots, strict=False):
            left, right = slot.string[: slot.start()], slot.string[slot.end() :]
            pairs.append(Pair(left + with_homophones(han, rng) + right, left + name + right))
        # Some users give the reading.
        readings = [
            f"\t{' '.join(lazy_pinyin(han))}" * (i % 3 == 0) for i, (han, _) in enumerate(heard)
        ]
        yield pairs, terms + [name + said for (_, name), said in zip(heard, readings, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=0, help="another makes sets to test on")
    options = parser.parse_args()
    corpus, rng = options.data / "corpus", Random(options.seed)
    technical = [
        line
        for name in ("software", "machine_learning")
        for line in read_sentences(corpus / f"{name}.txt")
        if re.fullmatch(r"[\w ，。、？]{8,28}", line)
        and HAN_RUN.search(line)
        and re.search("[A-Za-z]", line)
    ]
    english = [
        line for line in [*read_sentences(corpus / "wikipedia_en.txt")][::2] if len(line) < 120
    ]
    names = read_transliterations(options.data / "lexicon/cc_cedict.txt")
    for lang, lines, foreign in (("zh", technical, names), ("en", english, [])):
        for size, (pairs, terms) in zip(LIST_SIZES, _sets(lines, foreign, rng), strict=True):
            with new_folder(options.out / f"latin_{lang}_{size}") as scratch:
                write_pairs(scratch, pairs)
                (scratch / "terms.txt").write_text("\n".join(sorted(terms)), "utf-8")


if __name__ == "__main__":
    main()
