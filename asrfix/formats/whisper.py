"""Whisper's JSON, which spells its text up to three times: whole, by segment and by word."""

from collections.abc import Iterator, Sequence
from typing import Any

from rapidfuzz.distance import Indel

from asrfix.formats.blocks import Block, Copy, Input, Span, Transcript
from asrfix.formats.fields import first_of
from asrfix.formats.json_strings import Located, parse_located
from asrfix.formats.lines import LineCounter, read_whole
from asrfix.formats.nbest import NBest

# As openai-whisper, Transformers, whisper.cpp and FunASR name the list.
_SEGMENTS = ("segments", "chunks", "transcription", "sentence_info")
_SURENESS = ("probability", "score", "confidence")


def _counterparts(text: str, other: str) -> Sequence[int | None]:
    """For each character of `text`, its place in `other`, which may differ in spaces and marks."""
    if text == other:
        return range(len(text))
    places: list[int | None] = [None] * len(text)
    for block in Indel.opcodes(text, other):
        if block.tag == "equal":
            places[block.src_start : block.src_end] = range(block.dest_start, block.dest_end)
    return places


def _spelt_in(text: str, parts: Sequence[Located]) -> tuple[list[Span | None], list[int | None]]:
    """For each character, its span in the parts, and which part that is."""
    spans = [(span, number) for number, part in enumerate(parts) for span in part.spans()]
    places = _counterparts(text, "".join(part.text for part in parts))
    found = [(None, None) if place is None else spans[place] for place in places]
    return [span for span, _ in found], [number for _, number in found]


def _words(holder: dict[str, Any], key: str) -> list[tuple[Located, float | None]]:
    words = holder.get(key)
    found = []
    for word in words if isinstance(words, list) else ():
        if isinstance(word, dict) and isinstance(
            text := word.get("word", word.get("text")), Located
        ):
            sureness = word.get(first_of(_SURENESS, word) or "")
            usable = isinstance(sureness, int | float) and 0 <= sureness <= 1
            found.append((text, sureness if usable else None))
    return found


def _times(segment: dict[str, Any]) -> tuple[float, float] | None:
    start, end = segment.get("start"), segment.get("end")
    return (start, end) if isinstance(start, int | float) and isinstance(end, int | float) else None


def read_whisper(source: Input) -> Iterator[Block]:
    raw = read_whole(source.path, source.encoding)
    top = parse_located(raw, source)
    top = top if isinstance(top, dict) else {"segments": top}
    listed = top.get(first_of(_SEGMENTS, top) or "")
    segments = listed if listed or "text" not in top else [top]
    if not isinstance(segments, list) or not all(
        isinstance(segment, dict) and isinstance(segment.get("text"), Located)
        for segment in segments
    ):
        raise source.error(None, 'not Whisper\'s JSON; expected "segments", each with a "text"')
    if not listed and "pred_text" in top:
        raise source.error(1, "this is a line of a manifest; pass --format jsonl")

    whole = [top["text"]] if listed and isinstance(top.get("text"), Located) else []
    joined = "".join(segment["text"].text for segment in segments)
    elsewhere = [
        (_spelt_in(joined, parts)[0], parts[0].escape)
        for parts in (
            whole,
            *([w for w, _ in _words(top, key)] for key in ("words", "word_segments") if listed),
        )
        if parts
    ]
    transcripts, lines, start = [], LineCounter(raw), 0
    for number, segment in enumerate(segments):
        located, nbest = segment["text"], None
        text, end = located.text, start + len(located.text)
        copies = [located.copy(), *(Copy(spans[start:end], escape) for spans, escape in elsewhere)]
        if words := _words(segment, "words"):
            spans, owners = _spelt_in(text, [word for word, _ in words])
            copies.append(Copy(spans, located.escape))
            nbest = NBest([text], confidences=[None if i is None else words[i][1] for i in owners])
        line = lines.at(located.start)
        transcripts.append(Transcript(line, str(number), text, copies, _times(segment), nbest))
        start = end
    yield Block(raw, transcripts)
