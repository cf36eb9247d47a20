"""A user's input whose sources are costly to build, and depend on the model."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from asrfix.models.phonetic_bert.passes import PhoneticModel
from asrfix.sources.base import Source


class Indexed(ABC):
    """Keeps its sources for the model that last asked."""

    _built: tuple[PhoneticModel | None, list[Source]] | None = None

    def sources(self, model: PhoneticModel | None) -> list[Source]:
        built = self._built
        if built is None or built[0] is not model:
            self._built = built = model, list(self._new_sources(model))
        return built[1]

    @abstractmethod
    def _new_sources(self, model: PhoneticModel | None) -> Iterator[Source]: ...
