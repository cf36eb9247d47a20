"""A term list: its rules, where its terms already stand, and the sources that listen for them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from asrfix.formats.term_lists import Term, parse_terms, read_terms
from asrfix.models.phonetic_bert.passes import PhoneticModel
from asrfix.sources.base import Source, Spelling
from asrfix.sources.indexed import Indexed
from asrfix.text.alignment import Tokens
from asrfix.text.script import HAN_RUN
from asrfix.text.spans import Span

type GivenTerms = Terms | Path | Iterable[str] | None
Key = tuple[str, ...]


class _Finder:
    def __init__(self, terms: dict[Key, Term]) -> None:
        self._terms = terms
        self._lengths: defaultdict[str, set[int]] = defaultdict(set)
        for key in terms:
            self._lengths[key[0]].add(len(key))

    def find(self, tokens: Tokens) -> Iterator[Spelling]:
        key = tuple(map(str.lower, tokens))
        for start, token in enumerate(key):
            for length in self._lengths.get(token, ()):
                if start + length <= len(key) and (
                    term := self._terms.get(key[start : start + length])
                ):
                    yield Spelling(Span(start, start + length), term.text)


class Terms(Indexed):
    """A parsed list. Build one to use a long list in many calls."""

    def __init__(self, lines: Iterable[str | Term]) -> None:
        self._all = list(dict.fromkeys(parse_terms(lines)))
        self._present = _Finder({term.key: term for term in self._all})
        self._rules = _Finder({term.wrong: term for term in self._all if term.wrong})

    @classmethod
    def read(cls, path: str | Path) -> "Terms":
        return cls(read_terms(path))

    def __len__(self) -> int:
        return len(self._all)

    def __reduce__(self) -> tuple[Callable[..., "Terms"], tuple]:
        return Terms, (self._all,)

    @property
    def texts(self) -> list[str]:
        return [term.text for term in self._all]

    def spans(self, tokens: Tokens) -> list[Span]:
        return [found.span for found in self._present.find(tokens)]

    def rules(self, tokens: Tokens) -> Iterator[Spelling]:
        return self._rules.find(tokens)

    def _new_sources(self, model: PhoneticModel | None) -> Iterator[Source]:
        """Each is slow to import, for its pronunciations."""
        if model and (terms := [t for t in self._all if t.reading or HAN_RUN.search(t.text)]):
            from asrfix.lang.zh.term_index import HanIndex
            from asrfix.sources.han_terms import HanTerms

            yield HanTerms(HanIndex(terms, model.sounds), model.lexicon)
        if terms := [term for term in self._all if not HAN_RUN.search(term.text)]:
            from asrfix.sources.latin_terms import LatinTerms

            yield LatinTerms(terms, model.lexicon if model else None)


def as_terms(given: GivenTerms) -> Terms | None:
    if isinstance(given, str):
        raise TypeError("terms takes a list of terms, or a pathlib.Path to a file of them")
    if given is None or isinstance(given, Terms):
        return given
    return Terms.read(given) if isinstance(given, Path) else _parsed(tuple(given))


_parsed = lru_cache(4)(Terms)
