"""icefall's `recogs` files: for each id, a line `ref=[...]` and a line `hyp=[...]`."""

import ast
import re
from collections.abc import Iterator
from itertools import groupby

from asrfix.formats.blocks import Block, Copy, Input, Transcript
from asrfix.formats.lines import BOM, read_lines
from asrfix.formats.token_lists import BlockWithLists, Column, TokenList

ROW = re.compile(r"\ufeff?\s*(\S+):\s+((?:timestamp_)?(?:ref|hyp))=([^\r\n]*)")
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")
_LIST = re.compile(rf"\[\s*+(?:(?:{_TOKEN.pattern})\s*+,?\s*+)*+\]\s*")
_TIME = re.compile(r"\([^()]*\)|[-\d.e]+")


def _escape(token: str) -> str:
    return re.sub(r"""['"\\]""", r"\\\g<0>", token)


def _utterance(raw: str, rows: dict[str, tuple[int, int, re.Match[str]]], source: Input) -> Block:
    """`rows` holds each line's number, offset and match, by its kind."""
    side = "ref" if source.is_reference else "hyp"
    if side not in rows:
        raise source.error(min(row[0] for row in rows.values()), f"this id has no {side}= line")
    number, offset, row = rows[side]
    start = offset + row.start(3)
    if not row[3].startswith(("['", '["', "[]")):
        return Block(raw, [Transcript(number, row[1], row[3], [Copy(start)])])
    found = list(_TOKEN.finditer(raw, start, start + len(row[3])))
    try:
        if not _LIST.fullmatch(row[3]):
            raise SyntaxError
        tokens = [ast.literal_eval(f[0]) if "\\" in f[0] else f[0][1:-1] for f in found]
    except SyntaxError as error:
        raise source.error(number, f"expected a list of words, as in {side}=['a', 'b']") from error
    texts = [(f.start() + 1, f.end() - 1) for f in found]
    columns = [Column([f.span() for f in found], texts, _escape)]
    if timed := rows.get(f"timestamp_{side}"):
        times = list(_TIME.finditer(raw, timed[1] + timed[2].start(3), timed[1] + timed[2].end()))
        columns += [Column([time.span() for time in times])] * (len(times) == len(tokens))
    lists = [TokenList(slice(1), tokens, columns)] if tokens else []
    return BlockWithLists(raw, [Transcript(number, row[1], " ".join(tokens), [])], lists)


def _rows(source: Input) -> Iterator[tuple[str, int, str, re.Match[str] | None]]:
    name = ""
    for number, line in enumerate(read_lines(source.path, source.encoding), 1):
        if not (row := ROW.match(line)) and line.removeprefix(BOM).strip():
            raise source.error(number, "expected an id, a colon, and ref= or hyp=")
        name = row[1] if row else name
        yield name, number, line, row


def read_recogs(source: Input) -> Iterator[Block]:
    for _, group in groupby(_rows(source), lambda row: row[0]):
        lines, size, rows = [], 0, {}
        for _, number, line, row in group:
            if row and row[2] in rows:
                raise source.error(number, f"'{row[1]}' has a second {row[2]}= line")
            if row:
                rows[row[2]] = number, size, row
            lines.append(line)
            size += len(line)
        yield _utterance("".join(lines), rows, source) if rows else Block("".join(lines))
