"""A user's reference material, and the sources that draw on it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from asrfix.formats.references import reference_texts
from asrfix.models.phonetic_bert.passes import PhoneticModel
from asrfix.sources.base import Source


class References:
    """The texts of one run, with their sources for the model that last asked."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._text = "\n".join(texts)
        self._built: tuple[PhoneticModel | None, list[Source]] | None = None

    def sources(self, model: PhoneticModel | None) -> list[Source]:
        built = self._built
        if built is None or built[0] is not model:
            self._built = built = model, list(self._new_sources(model))
        return built[1]

    def _new_sources(self, model: PhoneticModel | None) -> Iterator[Source]:
        """Each is slow to import, for its dictionaries."""
        from asrfix.sources.reference_words import ReferenceWords

        if model:
            from asrfix.sources.reference_ngrams import ReferenceSource

            yield ReferenceSource.of(self._text, model.lexicon, model.sounds)
        yield ReferenceWords(self._text, for_mandarin=model is not None)


_indexed = lru_cache(2)(References)


def as_references(given: Iterable[str | Path]) -> References | None:
    """The latest material stays indexed, for the calls that bring it again."""
    texts = reference_texts(given)
    return _indexed(texts) if any(map(str.strip, texts)) else None
