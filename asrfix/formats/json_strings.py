"""Parse JSON so that each string remembers where it stands in the raw text."""

import json
import re
from functools import cached_property
from typing import Any

from asrfix.formats.blocks import Copy, Input, Span
from asrfix.formats.lines import BOM

_LITERAL = re.compile(r'"(?:[^"\\]++|\\.)*+"')
_BEFORE_ENTRY = re.compile(r"[\s,]*")
_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.", re.DOTALL)


class Located:
    """A string value. `start` is the offset of its first character."""

    def __init__(self, literal: str, start: int) -> None:
        self._literal, self.start = literal, start

    @cached_property
    def text(self) -> str:
        if "\\" not in self._literal:
            return self._literal[1:-1]
        decoded: str = json.loads(self._literal, strict=False)
        return decoded

    @property
    def span(self) -> Span:
        return self.start, self.start + len(self._literal) - 2

    def spans(self) -> list[Span]:
        found = _CHARACTER.finditer(self._literal[1:-1])
        return [(self.start + each.start(), self.start + each.end()) for each in found]

    def escape(self, text: str) -> str:
        """As the string itself is written: with \\u escapes, or without."""
        return json.dumps(text, ensure_ascii=self._escaped)[1:-1]

    @cached_property
    def _escaped(self) -> bool:
        return self._literal.isascii()

    def copy(self) -> Copy:
        return Copy(self.spans() if "\\" in self._literal else self.start, self.escape)


class Array(list[Any]):
    """The list under a key. Its bracket is the first from `start` on."""

    def __init__(self, items: list[Any], start: int) -> None:
        super().__init__(items)
        self.start = start


def entry_spans(raw: str, start: int) -> list[Span]:
    """Where the entries lie of the first list from `start` on."""
    spans, end, decoder = [], raw.index("[", start) + 1, json.JSONDecoder(strict=False)
    while (gap := _BEFORE_ENTRY.match(raw, end)) and not raw.startswith("]", gap.end()):
        end = decoder.raw_decode(raw, gap.end())[1]
        spans.append((gap.end(), end))
    return spans


def plain(value: Any) -> str:
    """A name or a number as text, and anything else as none."""
    if isinstance(value, Located):
        return value.text
    return str(value) if isinstance(value, int | float) else ""


def parse_located(raw: str, source: Input, first_line: int = 1) -> Any:
    """Return JSON's usual values, with a `Located` for each string that is no key."""
    strings: list[Located] = []

    def numbered(found: re.Match[str]) -> str:
        strings.append(Located(found[0], found.start() + 1))
        return f'"{len(strings) - 1}"'

    def restored(value: Any) -> Any:
        if isinstance(value, dict):
            items = ((strings[int(key)], restored(item)) for key, item in value.items())
            return {k.text: Array(v, k.span[1]) if isinstance(v, list) else v for k, v in items}
        if isinstance(value, list):
            return list(map(restored, value))
        return strings[int(value)] if isinstance(value, str) else value

    try:
        json.loads(raw.removeprefix(BOM), strict=False)
        return restored(json.loads(_LITERAL.sub(numbered, raw).removeprefix(BOM), strict=False))
    except json.JSONDecodeError as error:
        lines = error.msg == "Extra data" and source.format != "jsonl"
        hint = "; for an object on each line, pass --format jsonl" if lines else ""
        line = first_line + min(error.lineno - 1, raw.rstrip().count("\n"))
        raise source.error(line, f"not valid JSON ({error.msg}){hint}") from error
    except (RecursionError, ValueError) as error:
        raise source.error(
            first_line, "JSON nested too deeply, or with too long a number"
        ) from error
