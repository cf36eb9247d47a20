"""Slips of English grammar, in tokenised text."""

from collections.abc import Iterator
from functools import lru_cache
from random import Random
from string import ascii_lowercase

import lemminflect

from asrfix.lang.en.dictionary import is_known
from asrfix.lang.noise_profile import NoiseProfile


def _words(text: str) -> set[str]:
    return set(text.split())


_PREPOSITIONS = "in of to on for at with by from about into as"
# Words that are taken for one another: how often one is swapped, and how often left out.
_FAMILIES = {
    "the": (0, 0.12),
    "a an": (0.02, 0.2),
    _PREPOSITIONS: (0.06, 0.025),
    "is are": (0.1, 0.03),
    "was were": (0.06, 0.02),
    "has have": (0.12, 0.02),
    "do does": (0.12, 0),
    "be been being is": (0.02, 0.02),
    "this these": (0.07, 0),
    "that those": (0.01, 0.01),
    "it they": (0.025, 0.02),
    "its their": (0.05, 0.01),
    "which who that": (0.025, 0.02),
    "much many": (0.08, 0),
    "other others another": (0.08, 0),
    "there their": (0.02, 0),
    "than then": (0.04, 0),
    "will would can could": (0.03, 0.01),
    "and": (0, 0.015),
    ",": (0, 0.07),
}
# How often each form is written as another.
_FORMS = {
    "NOUN": {"NNS": {"NN": 0.15}, "NN": {"NNS": 0.045}},
    "VERB": {
        "VBZ": {"VB": 0.14, "VBG": 0.015},
        "VBN": {"VB": 0.08, "VBG": 0.025, "VBZ": 0.01},
        "VBG": {"VB": 0.08, "VBN": 0.02},
        "VB": {"VBZ": 0.06, "VBG": 0.04, "VBD": 0.035},
    },
}
_ENDINGS = (
    "ly/ nt/nce ic/y ical/y ic/ics y/ al/ al/e ion/e ion/ ation/e ment/ ness/ ful/ ity/ ity/e "
    "ive/ion ous/ ety/e"
)
_ENDING_RATE, _TYPO_RATE = 0.05, 0.006
_DETERMINERS = _words(
    "the a an this that these those his her its their my your our some any each no"
)
_BEFORE_VERBS = _words("i we you he she it they who which can will would should may must not")
# The dictionary has these as nouns or verbs too.
_UNINFLECTED = _words(
    "i we you he she or so if but no not us our his her him them all some why how what when while "
    "may must should might well still even more most less up out down one two three"
)
# The rates above add up to about this share of words.
_TOTAL_RATE = 0.1


def _inflections(word: str, kind: str) -> Iterator[tuple[str, float]]:
    for lemma in lemminflect.getAllLemmas(word, kind).get(kind, ())[:1]:
        forms = lemminflect.getAllInflections(lemma, kind)
        if kind == "NOUN" and forms.get("NNS", (lemma,))[0] == lemma:
            # Such as "informations".
            forms |= {"NNS": (f"{lemma}s",)}
        forms.setdefault("VBN", forms.get("VBD", ()))
        for form, changes in _FORMS[kind].items():
            if word in forms.get(form, ())[:1]:
                yield from ((forms[to][0], rate) for to, rate in changes.items() if forms.get(to))
                return


def _derivations(word: str) -> Iterator[tuple[str, float]]:
    for endings in (pair.split("/") for pair in _ENDINGS.split()):
        for old, new in (endings, endings[::-1]):
            other = word.removesuffix(old) + new
            if word.endswith(old) and min(len(word), len(other)) > 4 and is_known(other):
                yield other, _ENDING_RATE if old else _ENDING_RATE / 4


@lru_cache(100_000)
def _rivals(word: str, kinds: tuple[str, ...]) -> list[tuple[str, float]]:
    """What a word in lower case may become, and how often."""
    found = []
    for family, (swapped, dropped) in _FAMILIES.items():
        if word in (members := family.split()):
            others = [member for member in members if member != word]
            # The commonest come first, and are the likeliest to be used wrongly.
            weights = [1 / (rank + 2) for rank in range(len(others))]
            found += [(o, swapped * w / sum(weights)) for o, w in zip(others, weights, strict=True)]
            found.append(("", dropped))
    if word in ("a", "an", "the"):
        found.append(("a", 0.015) if word == "the" else ("the", 0.07))
    if found or word in _UNINFLECTED:
        return found
    forms = list(filter(None, (list(_inflections(word, kind)) for kind in kinds)))
    return [(w, rate / len(forms)) for kind in forms for w, rate in kind] + [*_derivations(word)]


def _likely_kinds(before: str) -> tuple[str, ...]:
    """Many words can be a noun or a verb, and the word in front often tells which."""
    if before in _DETERMINERS or _kinds(before) == {"ADJ"}:
        return ("NOUN",)
    return ("VERB",) if before in _BEFORE_VERBS else tuple(_FORMS)


@lru_cache(100_000)
def _kinds(word: str) -> set[str]:
    return set(lemminflect.getAllLemmas(word)) - {"PROPN"}


def _intruders(before: str, word: str) -> Iterator[tuple[str, float]]:
    """Words that may be put in front of `word`."""
    kinds, prepositions = _kinds(word), _PREPOSITIONS.split()
    after_verb = _kinds(before) == {"VERB"} or before.endswith("ed")
    if word in _UNINFLECTED:
        return
    if word in _DETERMINERS and after_verb:
        yield from ((each, 0.018) for each in ("to", "about", "on", "for", "with", "of"))
    elif word in _DETERMINERS or word in prepositions or before in _DETERMINERS:
        return
    elif kinds & {"NOUN", "ADJ"} and (before in (*prepositions, "", ",", "that", "and")):
        yield from (("the", 0.14), ("a", 0.02))
    elif kinds & {"NOUN", "ADJ"} and (after_verb or before in ("is", "are", "have", "has")):
        yield from (("the", 0.07), ("a", 0.03))
    if kinds == {"VERB"}:
        yield from (("is", 0.008), ("are", 0.008), ("be", 0.008), ("to", 0.012))
    yield ",", 0.002


def _typo(word: str, rng: Random) -> str:
    i = rng.randrange(1, len(word) - 1)
    a, b = word[i], word[i + 1]
    other = rng.choice("aeiou" if a in "aeiou" else ascii_lowercase)
    return word[:i] + rng.choice((b, b + a, a + a + b, other + b)) + word[i + 2 :]


class EnglishSlips:
    """Changes about as many words as the profile's three rates add up to."""

    def __init__(self, profile: NoiseProfile) -> None:
        self._scale = profile.error_rate / _TOTAL_RATE

    def __call__(self, words: list[str], i: int, rng: Random) -> str:
        word, lower = words[i], words[i].lower()
        # A capital within a sentence marks a name.
        if word != lower and (i or word != word.capitalize()):
            return word
        before = words[i - 1].lower() if i else ""
        options = [
            *_rivals(lower, _likely_kinds(before)),
            *((f"{w} {lower}", p) for w, p in _intruders(before, lower)),
        ]
        if len(word) > 4 and word.isalpha():
            options.append((_typo(lower, rng), _TYPO_RATE))
        draw = rng.random()
        for written, rate in options:
            if (draw := draw - rate * self._scale) < 0:
                if word != lower and not written and words[1:]:
                    words[1] = words[1][0].upper() + words[1][1:]
                return written if word == lower else written.capitalize()
        return word
