"""Term lists and references that come as files beside a transcript."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from asrfix.correct.corrector import Corrector
from asrfix.correct.files import FileCorrector
from asrfix.formats.references import read_reference, reference_texts
from asrfix.formats.term_lists import read_terms
from asrfix.sources.terms import Terms

Role = Literal["terms", "references"]
READERS: dict[Role, Callable[[Path], object]] = {"terms": read_terms, "references": read_reference}


def file_corrector(
    corrector: Corrector, files: Mapping[Role, Sequence[Path]], context: bool | None
) -> FileCorrector:
    """Term lists among `files` take the place of the corrector's own."""
    if terms := [term for path in files.get("terms", ()) for term in read_terms(path)]:
        corrector = replace(corrector, terms=Terms(terms))
    references = reference_texts(files.get("references", ()))
    return FileCorrector(corrector, context, references=references)
