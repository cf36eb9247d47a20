"""Match numbers in digits with their spoken readings in another text."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from rapidfuzz.distance import Levenshtein

from asrfix.scoring.readings import NUMBER, readings
from asrfix.text.alignment import Change, Tokens
from asrfix.text.script import HAN

# Chinese characters, kana, and the punctuation and letters that are set as wide as they are.
WIDE = f"{HAN}\u3001-\u30ff\uff01-\uff60"
TOKEN = re.compile(rf"[{WIDE}]|{NUMBER.pattern}|(?:[^\W0-9{WIDE}]|['\u0300-\u036f])+|\S")
_SAME_DIGIT = {"两": "二", "幺": "一", "〇": "零", "oh": "zero", "o": "zero"}
# How far into a run of errors a reading is looked for, in tokens. It keeps the time linear.
_REACH = 64


def _tokens(text: str) -> list[str]:
    return [match[0] for match in TOKEN.finditer(text)]


def _spelling(tokens: Tokens) -> tuple[str, ...]:
    return tuple(_SAME_DIGIT.get(token, token) for token in tokens)


@lru_cache(maxsize=10_000)
def _readings(token: str) -> list[tuple[str, ...]]:
    """Longest first. Only a number has any."""
    found = readings(token) if NUMBER.fullmatch(token) else []
    return sorted(dict.fromkeys(_spelling(_tokens(text)) for text in found), key=len, reverse=True)


def error_runs(source: Tokens, target: Tokens) -> Iterator[Change]:
    blocks = Levenshtein.opcodes(source, target, score_hint=0)
    for equal, group in groupby(blocks, lambda block: block.tag == "equal"):
        if not equal:
            run = list(group)
            yield Change(run[0].src_start, run[-1].src_end, run[0].dest_start, run[-1].dest_end)


def _flipped(run: Change) -> Change:
    return Change(run.new_start, run.new_end, run.start, run.end)


def _read_out(source: Tokens, target: Tokens, run: Change) -> Iterator[Change]:
    """The source's numbers that the target reads aloud."""
    place = run.new_start
    for at in range(run.start, run.end):
        if not (options := _readings(source[at])):
            continue
        near = _spelling(target[place : min(place + _REACH + len(options[0]), run.new_end)])
        found = (
            Change(at, at + 1, place + skip, place + skip + len(option))
            for skip in range(len(near))
            for option in options
            if near[skip : skip + len(option)] == option
        )
        if match := next(found, None):
            yield match
            place = match.new_end


def _around(run: Change, matches: list[Change]) -> Iterator[Change]:
    start, new_start = run.start, run.new_start
    for match in matches:
        yield Change(start, match.start, new_start, match.new_start)
        start, new_start = match.end, match.new_end
    yield Change(start, run.end, new_start, run.new_end)


def split_run(source: Tokens, target: Tokens, run: Change) -> tuple[list[Change], list[Change]]:
    """Split a run of errors into numbers that only look different, and the real errors."""
    same = list(_read_out(source, target, run))
    for rest in list(_around(run, same)):
        same += map(_flipped, _read_out(target, source, _flipped(rest)))
    same.sort()
    return same, [rest for rest in _around(run, same) if any(rest.sizes)]


def numbers_apart(text: str) -> str:
    return NUMBER.sub(r" \g<0> ", text)


def with_numbers_of(reference: str, text: str) -> str:
    """Write `text`'s numbers as the reference does. A wrong one gets its closest reading."""
    own, other = list(TOKEN.finditer(text)), list(TOKEN.finditer(reference))
    source, target = [match[0] for match in own], [match[0] for match in other]
    rewrites = []
    for run in error_runs(source, target):
        same, wrong = split_run(source, target, run)
        for start, end, new_start, new_end in same:
            rewrites.append(
                (start, end, reference[other[new_start].start() : other[new_end - 1].end()])
            )
        for start, end, new_start, new_end in wrong:
            near = target[new_start : min(new_end, new_start + _REACH)]
            for at in range(start, end):
                if options := _readings(source[at]):
                    closest = min(
                        [(source[at],), *options], key=lambda o: Levenshtein.distance(o, near)
                    )
                    rewrites.append((at, at + 1, " ".join(closest)))
    pieces, copied = [], 0
    for start, end, new in sorted(rewrites):
        pieces += [text[copied : own[start].start()], new]
        copied = own[end - 1].end()
    return " ".join([*pieces, text[copied:]])
