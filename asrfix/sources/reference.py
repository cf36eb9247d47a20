"""A user's reference material, and the sources that draw on it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from asrfix.formats.references import reference_texts
from asrfix.models.phonetic_bert.passes import PhoneticModel
from asrfix.sources.base import Source
from asrfix.sources.indexed import Indexed


class References(Indexed):
    """The texts of one run."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._text = "\n".join(texts)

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
