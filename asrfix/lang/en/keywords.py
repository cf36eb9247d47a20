"""Find the names, acronyms and jargon that are written in Latin letters."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, groupby

from asrfix.lang.en.dictionary import is_known, word_probability
from asrfix.text.addresses import address_spans
from asrfix.text.script import HAN_RUN

# Log-probabilities. A capital alone makes no term of an everyday word, and "So" is in no name.
_EVERYDAY, _COMMON = -10.0, -7.0
_LONGEST_WORD, _LONGEST_NAME = 30, 4
_LETTER = "A-Za-zÀ-ÖØ-öø-ɏ"
_WORD = re.compile(rf"[{_LETTER}0-9]+(?:['’][a-z]+|[-.][0-9][{_LETTER}0-9]*|\.js\b)*[+#]{{0,2}}")
_SENTENCE_END = re.compile(r"(?<=[.!?:])\s")
# Utterance ids, times, hashes and quantities.
_NO_TERM = re.compile(r"[0-9].*|.*[0-9]{4}.*|.")


def keywords(text: str) -> Counter[str]:
    """Each term in its commonest spelling, with how often it occurs."""
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for line in text.splitlines():
        for sentence in _SENTENCE_END.split(_without_addresses(line)):
            for term in _terms(sentence):
                spellings[term.lower()][term] += 1
    lower_case = Counter(_WORD.findall(text))
    found = Counter({uses.most_common(1)[0][0]: uses.total() for uses in spellings.values()})
    # A heading's capitals make no name of a word that the text mostly writes without them.
    return Counter({t: n for t, n in found.items() if t.islower() or n >= lower_case[t.lower()]})


def _without_addresses(line: str) -> str:
    spans = [span for span in address_spans(line) if not _WORD.fullmatch(line, *span)]
    edges = [0, *chain.from_iterable(spans), len(line)]
    return ",".join(line[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _terms(sentence: str) -> Iterator[str]:
    is_chinese = bool(HAN_RUN.search(sentence))
    words = list(_WORD.finditer(sentence))
    # In a title or in shouted text, and at a sentence's start, capitals tell nothing.
    has_case = is_chinese or any(word[0].islower() and len(word[0]) > 3 for word in words)
    is_shouted = not is_chinese and sentence.isupper() and len(words) > 1
    names: list[tuple[int, str]] = []
    for i, match in enumerate(words):
        word = re.sub("['’]s$", "", match[0], flags=re.IGNORECASE)
        if _NO_TERM.fullmatch(word) or len(word) > _LONGEST_WORD or {*word} & {*"'’"}:
            continue
        is_marked = not (word[1:].islower() or is_shouted) or not is_known(word.lower())
        is_capital = has_case and word[0].isupper() and (is_chinese or i > 0)
        probability = word_probability(word.lower())
        is_rare = probability < _EVERYDAY
        if is_marked or (is_rare and (is_capital or is_chinese)):
            yield word
        if has_case and word[0].isupper() and (probability < _COMMON if is_capital else is_rare):
            follows = names and sentence.endswith(f"{names[-1][1]} ", 0, match.start())
            names.append((names[-1][0] if follows else i, word))
    for _, group in groupby(names, lambda name: name[0]):
        if 1 < len(name := [word for _, word in group]) <= _LONGEST_NAME:
            yield " ".join(name)
