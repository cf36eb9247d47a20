"""English."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar

from asrfix.formats.splice import Edit
from asrfix.lang.base import Language, Noiser, Slip
from asrfix.lang.en.dictionary import is_english
from asrfix.lang.en.edits import STOPS, is_letters, word_edits
from asrfix.tasks import Task
from asrfix.text.alignment import Tokens
from asrfix.text.spans import Proposal
from asrfix.text.view import View

if TYPE_CHECKING:
    from asrfix.lang.noise_profile import NoiseProfile

_NUMBER = re.compile(
    r"\d.*|zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|first|second|third"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teen(?:th)?|(?:twen|thir|for|fif|six|seven|eigh|nine)t(?:y|ieth)"
    r"|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf)th|hundred|thousand|(?:m|b|tr)illion|half"
)
_NEGATION = re.compile(
    r"no|not|never|none|nor|neither|nobody|nothing|nowhere|cannot|without|.+n['’]t"
)
_STOP = re.compile(r"(?<=\S)[,.;:!?](?= |$)")


def _matching(pattern: re.Pattern[str], tokens: Tokens) -> list[str]:
    return list(filter(pattern.fullmatch, map(str.lower, tokens)))


class English(Language):
    code, separator = "en", " "
    metrics: ClassVar = {"asr": None, "grammar": "m2"}

    def is_correctable(self, view: View) -> bool:
        return is_english([token.lower() for token in view.tokens if token[0].isalpha()])

    def may_edit(self, old: str, new: str, task: Task) -> bool:
        """Only words change. A grammar model may also mend stops."""
        return all(not t or is_letters(t) or (task == "grammar" and t in STOPS) for t in (old, new))

    def changes_number(
        self, left: Tokens, old: Tokens, new: Tokens, right: Tokens, makes_word: bool
    ) -> bool:
        return _matching(_NUMBER, old) != _matching(_NUMBER, new)

    def negations(self, tokens: Tokens) -> int:
        return len(_matching(_NEGATION, tokens))

    def edits(self, view: View, proposal: Proposal, task: Task) -> Iterator[Edit]:
        return word_edits(view, proposal, grammar=task == "grammar")

    def words(self, line: str) -> list[str]:
        return _STOP.sub(r" \g<0>", line).split()

    def noiser(self, profile: "NoiseProfile") -> Noiser:
        from asrfix.lang.en.noise import EnglishNoiser

        return EnglishNoiser(profile)

    def grammar_slips(self, profile: "NoiseProfile") -> Slip:
        from asrfix.lang.en.grammar_noise import EnglishSlips

        return EnglishSlips(profile)


LANGUAGE = English()
