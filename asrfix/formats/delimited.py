"""CSV and TSV. The csv module cannot tell where a cell lies, which splicing needs."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from asrfix.formats.blocks import Block, Copy, Input, Transcript
from asrfix.formats.fields import IDS, SPEAKERS, first_of, text_field
from asrfix.formats.lines import BOM, LineCounter, read_whole
from asrfix.formats.splice import Edit

# A header may stand below a title and a few blank rows.
_HEADER_ROWS = 20
_CHARACTER = re.compile('""|.', re.DOTALL)
_TIME = re.compile(r"[0-9]{1,12}(?:\.[0-9]+)?")


class _OneCell(Block):
    def rewritten(self, edits: Sequence[Sequence[Edit]]) -> str:
        """A row that is emptied must not become a blank line, which readers skip."""
        new = super().rewritten(edits)
        if new.strip(BOM + "\r\n") or not edits[0]:
            return new
        return re.sub(r"(?=[\r\n]|\Z)", '""', new, count=1)


class _Cell(NamedTuple):
    start: int
    raw: str
    is_quoted: bool

    @property
    def text(self) -> str:
        return self.raw.replace('""', '"') if self.is_quoted else self.raw


class _Row(NamedTuple):
    start: int
    end: int
    cells: list[_Cell]


def _rows(raw: str, delimiter: str) -> Iterator[_Row]:
    # TSV is seldom quoted, so there a stray quote must not swallow the next cells.
    inside = r'[^"\t]' if delimiter == "\t" else '[^"]'
    cell = re.compile(
        rf'(?: *"(?P<quoted>(?:{inside}++|"")*+)" *|(?P<plain>[^{delimiter}\r\n]*))'
        rf"(?P<end>{delimiter}|\r\n?|\n|\Z)"
    )
    start, offset, cells = 0, int(raw.startswith(BOM)), []
    while start < len(raw) and (found := cell.match(raw, offset)):
        kind = "plain" if found["quoted"] is None else "quoted"
        cells.append(_Cell(found.start(kind) - start, found[kind], kind == "quoted"))
        offset = found.end()
        if found["end"] != delimiter:
            yield _Row(start, offset, cells)
            start, cells = offset, []


def _copy(cell: _Cell, delimiter: str) -> Copy:
    if not cell.is_quoted:
        return Copy(cell.start, lambda text: None if delimiter in text or '"' in text else text)
    spans = [(cell.start + c.start(), cell.start + c.end()) for c in _CHARACTER.finditer(cell.raw)]
    return Copy(spans, lambda text: text.replace('"', '""'))


def _layout(raw: str, source: Input, delimiters: str) -> tuple[str, int, int, list[str]]:
    """The delimiter, the rows before the data, the text's column and the columns' names."""
    heads = {
        delimiter: [
            [c.text for c in row.cells] for row in islice(_rows(raw, delimiter), _HEADER_ROWS)
        ]
        for delimiter in delimiters
    }
    delimiters = "".join(sorted(delimiters, key=lambda d: -sum(len(row) > 1 for row in heads[d])))
    for delimiter in delimiters:
        for number, names in enumerate(heads[delimiter]):
            if name := text_field(source, names):
                return delimiter, number + 1, names.index(name), names
    filled = [row for row in heads[delimiters[0]] if any(row)]
    if source.field and source.field.isdecimal() and int(source.field):
        if not filled or int(source.field) <= max(map(len, filled)):
            return delimiters[0], 0, int(source.field) - 1, []
    elif not source.field and all(len(row) == 1 for row in filled):
        return delimiters[0], 0, 0, []
    wanted = (
        f"no column '{source.field}'" if source.field else "cannot tell which column holds the text"
    )
    shown = ", ".join(name[:20] for name in max(filled, key=len, default=[]))
    raise source.error(1, f"{wanted}; pass --field with a number from 1, or a name out of: {shown}")


def _times(cells: dict[str, str]) -> tuple[float, float] | None:
    """Whole numbers are milliseconds, as in Whisper's TSV, and others seconds."""
    start, end = cells.get("start", ""), cells.get("end", "")
    if not (_TIME.fullmatch(start) and _TIME.fullmatch(end)):
        return None
    per_second = 1 if "." in start + end else 1000
    return float(start) / per_second, float(end) / per_second


def _read(source: Input, delimiters: str) -> Iterator[Block]:
    raw = read_whole(source.path, source.encoding)
    delimiter, skipped, column, names = _layout(raw, source, delimiters)
    lines, id_name = LineCounter(raw), first_of(IDS, names) or ""
    speaker_name = first_of(SPEAKERS, names)
    for number, (start, end, cells) in enumerate(_rows(raw, delimiter)):
        texts, line = [cell.text for cell in cells], lines.at(start)
        if number < skipped or not "".join(texts).strip() or texts == names or len(cells) <= column:
            yield Block(raw[start:end])
            continue
        if names and "".join(texts[len(names) :]).strip():
            raise source.error(
                line,
                f"more cells than the header's {len(names)}; quote any that hold {delimiter!r}",
            )
        named, cell = dict(zip(names, texts, strict=False)), cells[column]
        name = named.get(id_name, "").strip() if id_name else ""
        speaker = named.get(speaker_name, "").strip() if speaker_name else ""
        copies = [_copy(cell, delimiter)]
        transcript = Transcript(line, name, cell.text, copies, _times(named), None, speaker)
        yield (Block if cells[1:] else _OneCell)(raw[start:end], [transcript])


def read_csv(source: Input) -> Iterator[Block]:
    return _read(source, ",;\t")


def read_tsv(source: Input) -> Iterator[Block]:
    return _read(source, "\t,;")
