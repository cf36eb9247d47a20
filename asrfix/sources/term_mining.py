"""Draw up a term list from a user's documents, and from their proofreading."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

import rjieba
from pypinyin import lazy_pinyin
from rapidfuzz.distance import Indel, Levenshtein

from asrfix.formats.term_lists import key_of
from asrfix.lang.en import keywords as latin
from asrfix.lang.en.dictionary import is_known, sound_code
from asrfix.lang.zh import keywords as chinese
from asrfix.lang.zh.lexicon import Lexicon
from asrfix.text.script import HAN_RUN, to_simplified
from asrfix.text.view import View, without_word_spaces

# Log-probabilities. A recogniser knows a word unless it is very rare. A rule applies whatever the
# sentence, so its wrong side must be next to impossible in right text.
_VERY_RARE, _NO_WORD = -15.0, -17.5
# The share of their letters that a mishearing and the right words have in common.
_ALIKE = 0.6
_LONGEST_CORRECTION = 8


def mine_terms(text: str, lexicon: Lexicon) -> list[str]:
    """The names, jargon and Latin-script terms worth listing, the most used first."""
    found = latin.keywords(text)
    for term, count in chinese.keywords(text, lexicon).items():
        if count > 1 or lexicon.score(to_simplified(term)) < _VERY_RARE:
            found[term] = count
    return [term for term, _ in found.most_common()]


def overlap(draft: str, checked: str) -> float:
    """The share of the shorter text's token trigrams that the other has too."""
    trigrams = [
        {tuple(words[i : i + 3]) for i in range(max(len(words) - 2, 1))}
        for words in (_Words(draft).keys, _Words(checked).keys)
    ]
    return len(trigrams[0] & trigrams[1]) / min(map(len, trigrams))


class _Words:
    """A text's tokens, without punctuation or case."""

    def __init__(self, text: str) -> None:
        view = View.of(text)
        kept = [i for i, token in enumerate(view.tokens) if token[0].isalnum()]
        self.text, self.spans = text, [view.spans[i] for i in kept]
        self.keys = [view.tokens[i].lower() for i in kept]

    def written(self, start: int, end: int) -> str:
        return without_word_spaces(self.text[self.spans[start][0] : self.spans[end - 1][1]])

    def word_starts(self) -> set[int]:
        """The positions of the tokens that begin a word, and of the end."""
        offsets = {*accumulate(map(len, rjieba.cut(to_simplified(self.text))), initial=0)}
        begins = (
            i
            for i, (start, _) in enumerate(self.spans)
            if start in offsets or not HAN_RUN.match(self.keys[i])
        )
        return {0, *begins, len(self.keys)}


def mine_corrections(pairs: Sequence[tuple[str, str]], lexicon: Lexicon) -> list[str]:
    """Lines of a term list for the mishearings that a proofreader mended more than once.

    `pairs` holds whole texts, each a draft and its checked version, cut into lines in any way.
    A correction becomes a rule if its wrong side is no word and was never left standing, and else
    a term.
    """
    sides = [(_Words(draft), _Words(checked)) for draft, checked in pairs]
    mended = Counter(change for pair in sides for change in _corrections(*pair))
    by_term: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (wrong, right), count in mended.most_common():
        if _sound_alike(wrong, right) or (count > 1 and right.isascii() != wrong.isascii()):
            by_term[right][wrong] = count
    standing = " ".join(f" {' '.join(checked.keys)} " for _, checked in sides)
    lines = []
    for right, wrongs in by_term.items():
        rules = [
            f"{wrong} -> {right}"
            for wrong, count in wrongs.items()
            if count > 1
            and _is_no_word(wrong, lexicon)
            and f" {' '.join(key_of(wrong))} " not in standing
        ]
        if rules or (wrongs.total() > 1 and _can_be_term(right)):
            lines += rules or [right]
    return lines


def _corrections(draft: _Words, checked: _Words) -> Iterator[tuple[str, str]]:
    """Each replacement, widened to whole words of the checked text."""
    blocks = Levenshtein.opcodes(draft.keys, checked.keys, score_hint=len(draft.keys) // 8)
    starts = checked.word_starts()
    spans: list[tuple[int, int, int, int]] = []
    for is_equal, group in groupby(blocks, lambda block: block.tag == "equal"):
        run = list(group)
        old, old_end = run[0].src_start, run[-1].src_end
        new, new_end = run[0].dest_start, run[-1].dest_end
        if is_equal or old == old_end or new == new_end:
            continue
        while new not in starts:
            old, new = old - 1, new - 1
        while new_end not in starts:
            old_end, new_end = old_end + 1, new_end + 1
        if spans and new < spans[-1][3]:
            old, _, new, _ = spans.pop()
        spans.append((old, old_end, new, new_end))
    for old, old_end, new, new_end in spans:
        is_short = max(old_end - old, new_end - new) <= _LONGEST_CORRECTION
        if is_short and 0 <= old < old_end <= len(draft.keys):
            wrong, right = draft.written(old, old_end), checked.written(new, new_end)
            # Punctuation within means two words, and a changed number is no matter of spelling.
            is_plain = all(c.isalnum() or c in " -'" for c in wrong + right)
            if is_plain and _digits(wrong) == _digits(right):
                yield wrong, right


def _digits(text: str) -> list[str]:
    return list(filter(str.isdigit, text))


def _sound_alike(wrong: str, right: str) -> bool:
    spelt = ["".join(lazy_pinyin(text)).lower().replace(" ", "") for text in (wrong, right)]
    if Indel.normalized_similarity(*spelt) >= _ALIKE:
        return True
    return right.isascii() and sound_code(spelt[0]) == sound_code(spelt[1])


def _is_no_word(wrong: str, lexicon: Lexicon) -> bool:
    if HAN_RUN.fullmatch(text := to_simplified(wrong)):
        is_word = len(text) == 1 or rjieba.has_word(text) or text in lexicon
        return not is_word and lexicon.score(text) < _NO_WORD
    return not all(map(is_known, key_of(wrong)))


def _can_be_term(right: str) -> bool:
    """One character, or an everyday English word, is right or wrong only by its sentence."""
    return len(right) > 1 and bool(HAN_RUN.search(right) or latin.keywords(f"about {right}"))
