"""JSON Lines: an object on each line, with a text, an n-best list or a recogniser's result."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from asrfix.errors import AsrfixError
from asrfix.formats.blocks import Block, Input, Transcript
from asrfix.formats.fields import IDS, LISTS, first_of, text_field
from asrfix.formats.json_strings import Located, parse_located, plain
from asrfix.formats.lines import BOM, read_lines
from asrfix.formats.nbest import NBest
from asrfix.formats.recogniser_json import Result, block_of, find_results, is_silent
from asrfix.formats.whole_text import as_sentences_of


def read_json_lines(source: Input) -> Iterator[Block]:
    field = None
    for number, line in enumerate(read_lines(source.path, source.encoding), 1):
        if not line.removeprefix(BOM).strip():
            yield Block(line)
            continue
        if not isinstance(row := parse_located(line, source, number), dict):
            raise source.error(number, "expected a JSON object")
        # The first row decides, so that a gap later on never puts edits into another field.
        field = field or text_field(source, row) or source.field or first_of(LISTS, row)
        try:
            yield _block(line, row, field, number)
        except AsrfixError as error:
            raise source.error(number, str(error)) from error


def _holder(row: dict[str, Any], field: str | None) -> tuple[dict[str, Any], str]:
    """The object and the key that hold the text. A dotted name reaches into nested objects."""
    holder: Any = None
    value: Any = row
    for key in [field or ""] if field is None or field in row else field.split("."):
        if not isinstance(value, dict) or key not in value:
            wanted = f"key '{field}'" if field else "known key for the text"
            raise AsrfixError(f"no {wanted}; pass --field with one of: {', '.join(row)}")
        holder, value = value, value[key]
    return holder, key


def _candidates(items: list[Any], row: dict[str, Any]) -> tuple[list[Located], Any]:
    objects = [item if isinstance(item, dict) else {"text": item} for item in items]
    texts: list[Any] = [item.get("text", item.get("transcript")) for item in objects]
    scores = [item["score"] for item in objects if "score" in item] or row.get("scores") or None
    if not all(isinstance(text, Located) for text in texts):
        raise AsrfixError('a candidate is a string, or an object with "text" and perhaps "score"')
    if scores and not (
        isinstance(scores, list) and all(isinstance(s, int | float) for s in scores)
    ):
        raise AsrfixError("scores must be a list of numbers")
    return texts, scores


def _block(line: str, row: dict[str, Any], field: str | None, number: int) -> Block:
    name = plain(row.get(first_of(IDS, row) or ""))
    is_nested = field is None or (field == "text" and row.get(field, "") is None)
    if is_nested and ((results := list(find_results(row))) or is_silent(row)):
        return _named(block_of(line, results, number), name)
    (holder, key), nbest = _holder(row, field), None
    value = holder[key]
    items = value if isinstance(value, list) else row.get(first_of(LISTS, row) or "")
    if isinstance(items, list) and items:
        texts, scores = _candidates(items, row)
        nbest = NBest([text.text for text in texts], scores)
        if value is items:
            holder, key, value = {"text": texts[0]}, "text", texts[0]
    if value is None or value == []:
        return Block(line, [Transcript(number, name, "", [])])
    if not isinstance(value, Located):
        raise AsrfixError(f"'{field}' holds no text; pass --field")
    # A list that does not start with the text is about something else.
    nbest = nbest if nbest and nbest.texts[0] == value.text else None
    is_whole = nbest or key != "text"
    results = [Result(holder, key=key)] if is_whole else list(find_results(holder))
    block = _named(block_of(line, results, number), name, nbest)
    if [transcript.text for transcript in block.transcripts] == [value.text]:
        return block
    whole = Transcript(number, name, value.text, [value.copy()])
    return replace(block, transcripts=as_sentences_of(whole, block.transcripts))


def _named(block: Block, name: str, nbest: NBest | None = None) -> Block:
    """Several segments are told apart by their numbers."""
    several = len(block.transcripts) > 1
    named = [
        replace(t, id=f"{name}#{t.id}" if several else name, nbest=nbest or t.nbest)
        for t in block.transcripts
    ]
    return replace(block, transcripts=named)
