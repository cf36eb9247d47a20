"""A term list, and what it does to a line whatever the model: rules, and protection."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from asrfix.formats.term_lists import Term, key_of, parse_terms, read_terms
from asrfix.lang.zh.pinyin import Sounds
from asrfix.models.proposals import Proposal
from asrfix.sources.han_terms import HanIndex
from asrfix.text.alignment import Tokens
from asrfix.text.script import HAN_RUN

if TYPE_CHECKING:
    from asrfix.sources.latin_terms import LatinIndex

Key = tuple[str, ...]


class _Finder:
    def __init__(self, terms: dict[Key, Term]) -> None:
        self._terms = terms
        self._lengths: defaultdict[str, set[int]] = defaultdict(set)
        for key in terms:
            self._lengths[key[0]].add(len(key))

    def find(self, key: Key) -> Iterator[tuple[int, int, Term]]:
        for start, token in enumerate(key):
            for length in sorted(self._lengths.get(token, ()), reverse=True):
                if start + length <= len(key) and (
                    term := self._terms.get(key[start : start + length])
                ):
                    yield start, start + length, term


class Terms:
    """A parsed list. Build one to use a long list in many calls."""

    def __init__(self, lines: Iterable[str | Term]) -> None:
        self._all = list(dict.fromkeys(parse_terms(lines)))
        self._present = _Finder({term.key: term for term in self._all})
        self._rules = _Finder({term.wrong: term for term in self._all if term.wrong})
        self._han: tuple[Sounds, HanIndex] | None = None

    @classmethod
    def read(cls, path: str | Path) -> "Terms":
        return cls(read_terms(path))

    @cached_property
    def han(self) -> list[Term]:
        return [term for term in self._all if term.reading or HAN_RUN.search(term.text)]

    def han_index(self, sounds: Sounds) -> HanIndex:
        built = self._han
        if built is None or built[0] is not sounds:
            self._han = built = sounds, HanIndex(self.han, sounds)
        return built[1]

    @cached_property
    def _latin(self) -> "LatinIndex | None":
        if not (terms := [term for term in self._all if not HAN_RUN.search(term.text)]):
            return None
        from asrfix.sources.latin_terms import LatinIndex

        return LatinIndex(terms)

    def applied(self, tokens: Tokens, proposals: Sequence[Proposal]) -> list[Proposal]:
        """Add the rules and the Latin terms, and drop what would damage a term that is there."""
        key = tuple(map(str.lower, tokens))
        ruled = [
            Proposal(start, end, [term.text], 1.0, is_term=True)
            for start, end, term in self._rules.find(key)
        ]
        covering: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        for start, end, _ in self._present.find(key):
            for position in range(start, end):
                covering[position].append((start, end))

        def touched(proposal: Proposal) -> set[tuple[int, int]]:
            positions = range(proposal.start, max(proposal.end, proposal.start + 1))
            return {
                span for i in positions for span in covering.get(i, ()) if _cuts(span, proposal)
            }

        # A rule may rewrite a term or more, but not part of one.
        rules = [p for p in ruled if all(_within(span, p) for span in touched(p))]
        found = [*proposals, *(self._latin.propose(tokens) if self._latin else ())]
        return rules + [p for p in found if not any(_damages(key, span, p) for span in touched(p))]


def _cuts(span: tuple[int, int], proposal: Proposal) -> bool:
    return proposal.start < span[1] and span[0] < proposal.end


def _within(span: tuple[int, int], proposal: Proposal) -> bool:
    return proposal.start <= span[0] and span[1] <= proposal.end


def _damages(key: Key, span: tuple[int, int], proposal: Proposal) -> bool:
    if not proposal.is_term:
        return True
    new = key_of(proposal.tokens[0])
    if span[0] <= proposal.start and proposal.end <= span[1]:
        # Only its case may change.
        return new != key[proposal.start : proposal.end]
    # Another term may overlap this one, as long as it spells the overlap the same.
    kept = key[max(span[0], proposal.start) : min(span[1], proposal.end)]
    return "".join(kept) not in "".join(new)
