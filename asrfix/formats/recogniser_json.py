"""Recognisers' JSON, which spells its text several times: whole, by segment, by word or token."""

import json
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, islice, pairwise
from typing import Any, NamedTuple

from asrfix.formats.blocks import WORD, Block, Copy, Input, Transcript
from asrfix.formats.counterparts import counterparts, letters, without_tags
from asrfix.formats.fields import IDS, LISTS, first_of
from asrfix.formats.json_strings import Array, Located, entry_spans, parse_located, plain
from asrfix.formats.layouts import (
    CONFIDENCES,
    LAYOUTS,
    NAMED_SEGMENTS,
    PER_TOKEN,
    PIECE_TEXT,
    PIECES,
    RECORDINGS,
    SPELLINGS,
    TIME_PAIRS,
    WRAPPERS,
    Layout,
)
from asrfix.formats.lines import LineCounter, read_whole
from asrfix.formats.nbest import NBest
from asrfix.formats.token_lists import BYTE, TOKEN, BlockWithLists, Column, TokenList, is_spaced
from asrfix.formats.whole_text import as_sentences_of

Object = dict[str, Any]
_SEGMENTS = {layout.segments for layout in LAYOUTS.values()}
# Such a field may equal the text without being a copy of it.
_NO_COPY = re.compile(r"ref|label|gold|truth|target|orig|speaker|spk|name|translat|custom", re.I)
# What FunASR times: words, or words and single digits, or punctuation too.
_TIMED = (re.compile(rf"{WORD}|[^\W_]"), re.compile(rf"\d|{WORD}|[^\W_]"), TOKEN)
_CHARACTER = re.compile(".", re.DOTALL)


class Result(NamedTuple):
    """One recording's text. Without a layout, it lies under `key` of the holder itself."""

    holder: Object
    layout: Layout | None = None
    key: str = "text"

    def segments(self) -> list[tuple[Object, str]]:
        """Each with the key of its text."""
        if not self.layout:
            return [(self.holder, self.key)]
        keys = ((s, first_of(self.layout.text, s)) for s in self.holder[self.layout.segments])
        return [(s, key) for s, key in keys if key and isinstance(s[key], Located)]


def _holds(segments: Any, layout: Layout) -> bool:
    return (
        isinstance(segments, list)
        and all(isinstance(segment, dict) for segment in segments)
        and any(isinstance(s.get(key), Located) for s in segments for key in layout.text)
    )


def find_results(value: Any) -> Iterator[Result]:
    if isinstance(value, list):
        yield from (result for item in value for result in find_results(item))
    elif isinstance(value, dict):
        fitting = [x for x in LAYOUTS.values() if _holds(value.get(x.segments), x)]
        if fitting:
            timed = (x for x in fitting if _times(value[x.segments][0], x))
            yield Result(value, next(timed, fitting[0]))
        elif isinstance(value.get("text"), Located):
            yield Result(value)
        else:
            yield from find_results([value[key] for key in WRAPPERS if key in value])


def _at(value: Any, path: str) -> Any:
    for key in path.split("."):
        if isinstance(value, list) and key.lstrip("-").isdecimal():
            value = value[int(key)] if -len(value) <= int(key) < len(value) else None
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return value


def _number(value: Any) -> float | None:
    """Some services write numbers as strings."""
    try:
        number = float(plain(value))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _times(segment: Object, layout: Layout, offset: float = 0) -> tuple[float, float] | None:
    start, end = (_number(_at(segment, key)) for key in (layout.start, layout.end))
    if start is None:
        return None
    # Transformers leaves the last end open.
    end = start if end is None else end + start * layout.end_is_duration
    return offset + start / layout.per_second, offset + end / layout.per_second


def _layout(result: Result) -> Layout | None:
    """A lone segment is known by its keys."""
    holder = result.holder
    fitting = (x for x in LAYOUTS.values() if _times(holder, x) and _at(holder, x.end) is not None)
    return result.layout or next(fitting, None)


def _setting(
    result: Result, segment: Object, place: str
) -> tuple[tuple[float, float] | None, str, str]:
    """The times in seconds, the speaker and the recording. A whole result's is its `place`."""
    layout = _layout(result)
    speaker = plain(_at(segment, layout.speaker if layout else "speaker")) or plain(
        segment.get("spk")
    )
    if not layout:
        return None, speaker, ""
    is_whole = bool(result.layout) or not layout.segments
    offset = _number(result.holder.get(layout.offset)) if is_whole else None
    recording = plain(result.holder.get(first_of(RECORDINGS, result.holder) or ""))
    return _times(segment, layout, offset or 0), speaker, place if is_whole else recording


def _strings(
    value: Any, path: tuple[str, ...], parent: Object
) -> Iterator[tuple[tuple[str, ...], Located, Object]]:
    """Each string, with the keys that lead to it and the object that it stands in."""
    if isinstance(value, Located):
        yield path, value, parent
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _strings(item, (*path, key), value)
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item, path, {})


def _confidence(word: Object) -> float | None:
    value = _number(word.get(first_of(CONFIDENCES, word) or ""))
    return value if value is not None and 0 <= value <= 1 else None


def _texts(result: Result) -> list[str]:
    texts, whole = [s[key].text for s, key in result.segments()], result.holder.get("text")
    if not (result.layout and result.layout.text[0] in SPELLINGS and isinstance(whole, Located)):
        return texts
    if letters(whole.text) != letters("".join(texts)):
        return texts
    # These segments lack the punctuation, so the whole text is cut where they begin.
    places = counterparts("".join(texts), whole.text)
    cuts = [len(whole.text)]
    for start, end in reversed(list(pairwise([0, *accumulate(map(len, texts))]))):
        cuts.append(next((p for p in places[start:end] if p is not None), cuts[-1]))
    return [whole.text[start:end] for start, end in pairwise([0, *reversed(cuts[:-1])])]


@dataclass
class _Segment:
    text: str
    escape: Callable[[str], str]
    copies: list[Copy] = field(default_factory=list)
    confidences: Sequence[float | None] = ()


@dataclass
class _Reader:
    """In a manifest, a row's other strings are columns of their own, such as the reference."""

    raw: str
    is_manifest: bool
    segments: list[_Segment] = field(default_factory=list)
    lists: list[TokenList] = field(default_factory=list)

    def read(self, result: Result) -> None:
        first = len(self.segments)
        for (holder, key), text in zip(result.segments(), _texts(result), strict=True):
            self.segments.append(_Segment(text, holder[key].escape))
            self._add_copies(holder, key, len(self.segments) - 1, is_top=not result.layout)
        if result.layout:
            rest = {k: v for k, v in result.holder.items() if k != result.layout.segments}
            self._add_copies(rest, "text", first, is_top=True)

    def _add_copies(self, holder: Object, key: str, first: int, is_top: bool) -> None:
        """Find all that spells the segments from `first` on. `key` names the holder's own text."""
        scope = slice(first, len(self.segments))
        text = "".join(segment.text for segment in self.segments[scope])
        is_row = is_top and self.is_manifest
        # Beside a field such as `pred_text`, the usual names may be the reference's.
        is_usual = key == "text" or not is_row
        own = {key, *(SPELLINGS if is_usual and (not is_row or "key" in holder) else ())}
        listed = self._add_lists(holder, own, text, scope) if is_usual else set()
        columns: dict[tuple[str, ...], list[tuple[Located, Object]]] = {}
        for name, value in holder.items():
            is_apart = name in (*IDS, *LISTS) or (is_row and not isinstance(value, list | dict))
            if name not in listed and (name in own or not is_apart):
                for path, string, parent in _strings(value, (name,), {}):
                    columns.setdefault(path, []).append((string, parent))
        for path, cells in columns.items():
            is_known = path == (path[0],) and path[0] in own
            is_pieces = path[0] in (*PIECES, *_SEGMENTS) and path[-1] in PIECE_TEXT
            spelt = "".join(string.text for string, _ in cells)
            if is_known or (is_pieces and is_usual) or _is_copy(path, spelt, text):
                self._add_copy(cells, text, spelt, scope)

    def _add_copy(
        self, cells: list[tuple[Located, Object]], text: str, spelt: str, scope: slice
    ) -> None:
        segments, (only, parent) = self.segments[scope], cells[0]
        if len(segments) == len(cells) == 1 and text == spelt and not parent:
            segments[0].copies.append(only.copy())
            return
        found = [(span, sure) for s, p in cells for sure in [_confidence(p)] for span in s.spans()]
        placed = [(None, None) if p is None else found[p] for p in counterparts(text, spelt)]
        cuts = pairwise([0, *accumulate(len(segment.text) for segment in segments)])
        for segment, (start, end) in zip(segments, cuts, strict=True):
            segment.copies.append(Copy([span for span, _ in placed[start:end]], segment.escape))
            # Volcengine writes 0 for every word.
            if not any(segment.confidences):
                segment.confidences = [sure for _, sure in placed[start:end]]

    def _add_lists(self, holder: Object, own: set[str], text: str, scope: slice) -> set[str]:
        """Note the lists that have an entry for each token, and return their keys."""
        escape, done = self.segments[scope.start].escape, set()
        beside = {k: spans for k in PER_TOKEN if (spans := self._entries(holder.get(k)))}
        for name in PIECES:
            if strings := _tokens(holder.get(name)):
                keys = [k for k in beside if len(beside[k]) == len(strings) and name != "chars"]
                entries = entry_spans(self.raw, holder[name].start)
                columns = [Column(entries, [string.span for string in strings], escape)]
                columns += [Column(beside.pop(k)) for k in keys]
                unit = _CHARACTER if name == "chars" else TOKEN
                self.lists.append(TokenList(scope, [s.text for s in strings], columns, unit))
                done.add(name)
        pairs = [beside[k] for k in TIME_PAIRS if k in beside and self.raw[beside[k][0][0]] == "["]
        spellings = [text]
        for name in own & holder.keys():
            string = holder[name]
            if (
                isinstance(string, Located)
                and (pairs or name in SPELLINGS)
                and is_spaced(string.text)
            ):
                spans, found = string.spans(), list(re.finditer(r"\S+", string.text))
                entries = [(spans[f.start()][0], spans[f.end() - 1][1]) for f in found]
                column = Column(entries, entries, escape, " ")
                self.lists.append(TokenList(scope, [f[0] for f in found], [column]))
                spellings.append(string.text)
                done.add(name)
        for entries in pairs:
            cuttings = ((u.findall(without_tags(s)), u) for s in spellings for u in _TIMED)
            if fit := next((c for c in cuttings if len(c[0]) == len(entries)), None):
                self.lists.append(TokenList(scope, fit[0], [Column(entries)], fit[1]))
        return done

    def _entries(self, value: Any) -> list[tuple[int, int]]:
        """FunASR's runtime writes its list of times inside a string."""
        if isinstance(value, Located) and value.text.startswith("[["):
            try:
                return entry_spans(self.raw[: value.span[1]], value.start)
            except (json.JSONDecodeError, RecursionError):
                return []
        is_flat = isinstance(value, Array) and not any(isinstance(v, dict | Located) for v in value)
        return entry_spans(self.raw, value.start) if is_flat else []


def _is_copy(path: tuple[str, ...], spelt: str, text: str) -> bool:
    """Whether a field of an unknown name says just what the text says."""
    return not any(map(_NO_COPY.search, path)) and letters(spelt) == letters(text) != ""


def _tokens(value: Any) -> list[Located]:
    """The strings of a list of bare tokens, of WhisperX's characters, or of pieces with bytes."""
    if not isinstance(value, Array):
        return []
    for key in PIECE_TEXT:
        strings: list[Any] = [v.get(key) if isinstance(v, dict) else v for v in value]
        if all(isinstance(string, Located) for string in strings) and (
            key == "char" or any(BYTE.fullmatch(string.text) for string in strings)
        ):
            return strings
    return []


def block_of(raw: str, results: Sequence[Result], line: int | None = None) -> BlockWithLists:
    """Segments are numbered from 0. `line` is given for a row of a manifest."""
    reader, lines = _Reader(raw, line is not None), LineCounter(raw)
    transcripts: list[Transcript] = []
    for result in results:
        reader.read(result)
    holders = ((n, result, *each) for n, result in enumerate(results) for each in result.segments())
    for segment, (number, result, holder, key) in zip(reader.segments, holders, strict=True):
        sure = segment.confidences
        times, speaker, recording = _setting(result, holder, f"{line}:{number}")
        nbest = NBest([segment.text], confidences=sure) if any(sure) else None
        place = line or lines.at(holder[key].start), str(len(transcripts))
        transcripts.append(
            Transcript(*place, segment.text, segment.copies, times, nbest, speaker, recording)
        )
    return BlockWithLists(raw, transcripts, reader.lists)


def is_silent(value: Any) -> bool:
    if isinstance(value, dict):
        return any(value.get(key) == [] for key in (*_SEGMENTS, *WRAPPERS))
    return value == []


def read_json(source: Input) -> Iterator[Block]:
    raw = read_whole(source.path, source.encoding)
    top = parse_located(raw, source)
    if isinstance(top, dict) and "pred_text" in top:
        raise source.error(1, "this is a line of a manifest; pass --format jsonl")
    found = [(list(find_results(v)), v) for v in (top if isinstance(top, list) else [top])]
    if not all(results or is_silent(value) for results, value in found):
        problem = 'not a known recogniser\'s JSON; expected a "text", or "segments" with one each'
        raise source.error(None, problem)
    results = [result for results, _ in found for result in results]
    block = block_of(raw, results)
    is_cut = isinstance(top, dict) and any(_holds_named(result) for result in results)
    has_wholes = all(isinstance(v, dict) and isinstance(v.get("text"), Located) for _, v in found)
    if has_wholes and not is_cut:
        block = replace(block, transcripts=list(_named_by_result(block, results)))
    yield block


def _holds_named(result: Result) -> bool:
    return bool(result.layout and result.layout.segments in NAMED_SEGMENTS)


def _named_by_result(block: Block, results: Sequence[Result]) -> Iterator[Transcript]:
    remaining, lines = iter(block.transcripts), LineCounter(block.raw)
    for number, result in enumerate(results):
        own, text = list(islice(remaining, len(result.segments()))), result.holder["text"]
        whole = Transcript(lines.at(text.start), str(number), text.text, [text.copy()])
        yield from as_sentences_of(whole, own) if result.layout else [replace(own[0], id=whole.id)]
