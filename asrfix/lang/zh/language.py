"""Mandarin."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, ClassVar

from asrfix.formats.splice import Edit
from asrfix.lang.base import Language, Noiser, Slip
from asrfix.lang.zh.numbers import changes_number
from asrfix.tasks import Task
from asrfix.text.alignment import Tokens
from asrfix.text.script import HAN_RUN, in_gb2312, is_other_language, to_traditional
from asrfix.text.spans import Proposal, Span, edits_within
from asrfix.text.view import View

if TYPE_CHECKING:
    from asrfix.lang.noise_profile import NoiseProfile

_PUNCTUATION = set("，。、；：！？")
# The first alternative takes the words in which these characters negate nothing.
_NEGATION = re.compile(
    "未来|非常|非洲|南非|无锡|别[人的墅]|[特分区级类告性派识辨差个离送鉴]别|[淹沉埋出吞覆]没|没收"
    "|([不没无未非别勿甭]|否[认定决]|切莫|莫要)"
)
_SCRIPT_CONTEXT = 4


@lru_cache(20_000)
def _may_change(token: str, task: Task) -> bool:
    is_everyday = bool(HAN_RUN.fullmatch(token)) and in_gb2312(token)
    return not token or is_everyday or (task == "grammar" and token in _PUNCTUATION)


class Mandarin(Language):
    code, separator, has_pinyin = "zh", "", True
    metrics: ClassVar = {"asr": None, "spelling": "sighan", "grammar": "cged"}
    pronouns = frozenset("他她它")

    def is_correctable(self, view: View) -> bool:
        return bool(HAN_RUN.search(view.text)) and not is_other_language(view.text)

    def may_edit(self, old: str, new: str, task: Task) -> bool:
        """Only everyday Chinese may change. Grammar adds punctuation; spelling keeps the length."""
        if task == "spelling" and not (old and new):
            return False
        return _may_change(old, task) and _may_change(new, task)

    def changes_number(
        self, left: Tokens, old: Tokens, new: Tokens, right: Tokens, makes_word: bool
    ) -> bool:
        return changes_number("".join(left), "".join(old), "".join(new), "".join(right), makes_word)

    def negations(self, tokens: Tokens) -> int:
        return sum(map(bool, _NEGATION.findall("".join(tokens))))

    def edits(self, view: View, proposal: Proposal, task: Task) -> Iterator[Edit]:
        """One edit a token, so that spaces between tokens stay."""
        span, growth = Span(proposal.start, proposal.end), 0
        for position, old, new in edits_within(view.tokens, span, tuple(proposal.tokens)):
            if view.is_traditional and new:
                written = _in_traditional(view, proposal, position - span.start + growth)
            else:
                written = new
            growth += bool(new) - bool(old)
            start, end = _offsets(view, position, inserting=not old)
            if written != view.text[start:end]:
                yield Edit(start, end, view.text[start:end], written, proposal.confidence)

    def words(self, line: str) -> list[str]:
        import rjieba

        words: list[str] = rjieba.cut(line, False)
        return words

    def noiser(self, profile: "NoiseProfile") -> Noiser:
        from asrfix.lang.zh.noise import MandarinNoiser

        return MandarinNoiser(profile)

    def grammar_slips(self, profile: "NoiseProfile") -> Slip:
        from asrfix.lang.zh.grammar_noise import ChineseSlips

        return ChineseSlips(profile)


def _offsets(view: View, index: int, inserting: bool) -> tuple[int, int]:
    if not inserting:
        return view.spans[index]
    offset = view.spans[index - 1][1] if index else view.spans[0][0]
    return offset, offset


def _in_traditional(view: View, proposal: Proposal, index: int) -> str:
    """Convert one proposed token among its neighbours, which settle 發 against 髮."""
    left = view.tokens[max(proposal.start - _SCRIPT_CONTEXT, 0) : proposal.start]
    right = view.tokens[proposal.end : proposal.end + _SCRIPT_CONTEXT]
    start = len("".join([*left, *proposal.tokens[:index]]))
    converted = to_traditional("".join([*left, *proposal.tokens, *right]))
    return converted[start : start + len(proposal.tokens[index])]


LANGUAGE = Mandarin()
