"""What `asrfix-correct` says on standard error when it is done."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from asrfix.formats.blocks import Transcript
from asrfix.formats.splice import Edit, Suggestion
from asrfix.lang import language
from asrfix.text.view import View

_MOST_PLACES = 10


def _is_other_language(text: str, lang: str) -> bool:
    """Numbers and marks such as `<unk>` belong to no language."""
    views = [View.of(line) for line in text.splitlines()]
    has_words = any(token[0].isalpha() for view in views for token in view.tokens)
    return has_words and not any(map(language(lang).is_correctable, views))


@dataclass
class Summary:
    """`lang` is the model's language, or None if there is no model."""

    lang: str | None
    lines: int = 0
    changed: int = 0
    passed_through: int = 0
    hallucinations: list[str] = field(default_factory=list)

    def count(
        self,
        file: str,
        transcript: Transcript,
        edits: Sequence[Edit],
        suggestions: Sequence[Suggestion],
    ) -> None:
        self.lines += bool(transcript.text.strip())
        if edits:
            self.changed += 1
        elif self.lang:
            self.passed_through += _is_other_language(transcript.text, self.lang)
        if any(suggestion.reason == "hallucination" for suggestion in suggestions):
            self.hallucinations.append(f"{file}:{transcript.line}")

    def add(self, other: "Summary") -> None:
        self.lines += other.lines
        self.changed += other.changed
        self.passed_through += other.passed_through
        self.hallucinations += other.hallucinations

    def report(self) -> Iterator[str]:
        yield f"{self.changed:,} of {_counted(self.lines, 'line')} changed"
        if self.passed_through:
            yield (
                f"{_counted(self.passed_through, 'line')} passed through as another language "
                f"than --lang {self.lang}"
            )
        if found := self.hallucinations:
            more = " and more, which --suggestions FILE lists" if found[_MOST_PLACES:] else ""
            places = ", ".join(dict.fromkeys(found[:_MOST_PLACES]))
            yield f"{_counted(len(found), 'likely hallucination')}: {places}{more}"


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
