"""Find the names and jargon in Chinese text, including those that no dictionary has."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import rjieba

from asrfix.lang.zh.lexicon import Lexicon
from asrfix.text.script import HAN_RUN, to_simplified

# Log-probabilities. A rare word occurs under six times in a million; 的 and 说 are common.
RARE, _COMMON = -12.0, -7.5
_LONGEST_TERM = 8
_MOST_PIECES = 5
# jieba's tags for pronouns, particles, prepositions, conjunctions, adverbs, numerals and the like.
_GRAMMATICAL = tuple("rupcdmqyeoft")
_PARTICLES = frozenset("的了在是和与就再也都把被")
_IDIOMATIC = ("i", "l", "z", "a")


class _Piece(NamedTuple):
    """A dictionary word, or one character of a word that the dictionary lacks."""

    text: str
    start: int
    end: int
    is_grammatical: bool
    is_bound: bool


class _Use(NamedTuple):
    """`written` keeps the text's script. A neighbour is None at the edge of a clause."""

    written: str
    before: str | None
    after: str | None


def keywords(text: str, lexicon: Lexicon) -> Counter[str]:
    """Each term as the text spells it, with how often it occurs."""
    single: defaultdict[str, list[str]] = defaultdict(list)
    joined: defaultdict[str, list[_Use]] = defaultdict(list)
    simplified = to_simplified(text)
    for run in HAN_RUN.finditer(simplified):
        clause, written = run[0], text[run.start() : run.end()]
        for start, end, tag in _tagged(clause, guess=True):
            if _is_rare_word(clause[start:end], tag, lexicon):
                single[clause[start:end]].append(written[start:end])
        for start, end in _compounds(clause, lexicon):
            neighbours = clause[start - 1 : start] or None, clause[end : end + 1] or None
            joined[clause[start:end]].append(_Use(written[start:end], *neighbours))

    found = {
        term: [use.written for use in uses]
        for term, uses in joined.items()
        if _stands_alone(uses) and lexicon.score(term) < RARE
    }
    # A word that only ever occurs inside a longer term is a fragment of it.
    inside: Counter[str] = Counter()
    for term, uses in found.items():
        for part in {term[i:j] for j in range(len(term) + 1) for i in range(j - 1)} - {term}:
            inside[part] += len(uses)
    found |= {w: uses for w, uses in single.items() if w not in found and len(uses) > inside[w]}
    return Counter({Counter(uses).most_common(1)[0][0]: len(uses) for uses in found.values()})


def _tagged(clause: str, guess: bool) -> Iterator[tuple[int, int, str]]:
    """`guess` lets jieba join characters into words that it does not know."""
    start = 0
    for word, tag in rjieba.tag(clause, guess):
        yield start, start + len(word), tag
        start += len(word)


def _is_rare_word(word: str, tag: str, lexicon: Lexicon) -> bool:
    if not 1 < len(word) <= _LONGEST_TERM or tag.startswith(_GRAMMATICAL + _IDIOMATIC):
        return False
    # What jieba guesses is a name, or else often two everyday words such as 他说.
    is_word = rjieba.has_word(word) or word in lexicon
    is_guess_sound = tag.startswith("nr") or all(lexicon.score(c) < _COMMON for c in word)
    return (is_word or is_guess_sound) and lexicon.score(word) < RARE


def _compounds(clause: str, lexicon: Lexicon) -> Iterator[tuple[int, int]]:
    """Runs of pieces that could be one term: some piece is no everyday word by itself."""
    pieces = []
    for start, end, tag in _tagged(clause, guess=False):
        score, is_character = lexicon.score(clause[start:end]), end - start == 1
        is_grammatical = score > _COMMON if is_character else tag.startswith(_GRAMMATICAL)
        is_bound = score < (_COMMON if is_character else RARE)
        pieces.append(_Piece(clause[start:end], start, end, is_grammatical, is_bound))
    for i, first in enumerate(pieces):
        for j, last in enumerate(pieces[i + 1 : i + _MOST_PIECES], i + 1):
            if last.end - first.start > _LONGEST_TERM or {first.text, last.text} & _PARTICLES:
                break
            if _could_be_term(pieces[i : j + 1]):
                yield first.start, last.end


def _could_be_term(pieces: Sequence[_Piece]) -> bool:
    # An everyday character may be part of a name or a word (高小明, 幂等), but not join two words.
    is_spelt_out = all(len(piece.text) == 1 for piece in pieces)
    has_grammar = any(piece.is_grammatical for piece in pieces)
    return any(piece.is_bound for piece in pieces) and (is_spelt_out or not has_grammar)


def _stands_alone(uses: Sequence[_Use]) -> bool:
    """Whether it recurs with different neighbours on each side, as a word does."""
    sides = ([use.before for use in uses], [use.after for use in uses])
    return len(uses) > 1 and all(None in side or len(set(side)) > 1 for side in sides)
