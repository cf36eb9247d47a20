"""A user's reference material, and the sources that draw on it."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from asrfix.formats.references import reference_texts
from asrfix.formats.term_lists import Term, key_of
from asrfix.models.phonetic_bert.passes import PhoneticModel
from asrfix.sources.base import Source
from asrfix.sources.terms import Terms


class References:
    """Each source is built when first needed, since its dictionaries are slow to import."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._text = "\n".join(texts)
        self._ngrams: tuple[PhoneticModel, Source] | None = None

    def sources(self, model: PhoneticModel | None) -> list[Source]:
        """Words in Latin letters are matched as a term list's are."""
        latin = self._latin_terms.sources(model)
        return [self._ngram_source(model), *latin] if model else latin

    def _ngram_source(self, model: PhoneticModel) -> Source:
        built = self._ngrams
        if built is None or built[0] is not model:
            from asrfix.sources.reference_ngrams import ReferenceSource

            source = ReferenceSource.of(self._text, model.lexicon, model.sounds)
            self._ngrams = built = model, source
        return built[1]

    @cached_property
    def _latin_terms(self) -> Terms:
        from asrfix.lang.en.keywords import keywords

        return Terms(Term(text, key_of(text)) for text in keywords(self._text))


_indexed = lru_cache(2)(References)


def as_references(given: Iterable[str | Path]) -> References | None:
    """The latest material stays indexed, for the calls that bring it again."""
    texts = reference_texts(given)
    return _indexed(texts) if any(map(str.strip, texts)) else None
