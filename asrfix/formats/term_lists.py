"""Term lists as users write them: a term a line, with a reading or as a rule, or a table."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import NamedTuple

from rapidfuzz.distance import Indel

from asrfix.errors import AsrfixError
from asrfix.formats.lines import read_lines
from asrfix.text.script import HAN_RUN
from asrfix.text.view import tokenise

MOST_TERMS = 1_000_000
LONGEST_TERM = 100
_COLUMN_NAMES = {
    "term": "term terms word words hotword hotwords keyword keywords name names 热词 术语 词条 "
    "词语 词汇 关键词 专有名词 姓名 名字 名称 熱詞 術語 詞條 名稱",
    "reading": "reading pinyin pronunciation 拼音 读音 讀音",
    "wrong": "wrong incorrect error from before find source 错误 错词 错误词 错误写法 原词 原文 "
    "识别结果 替换前 修改前 錯誤",
    "right": "right correct correction to after replace replacement target 正确 正确词 正确写法 "
    "纠正 改为 替换为 替换词 替换后 修改后 正確",
    "other": "no no. id index number label type weight 序号 编号 类型 类别 权重 备注 序號 編號",
}
_COLUMNS = {name: column for column, names in _COLUMN_NAMES.items() for name in names.split()}
# A header may stand below a title, and a table's first rows show what its columns are.
_SAMPLE_ROWS = 20
# The share of their letters that two spellings of one name have in common, in pinyin.
_ALIKE = 0.6
_SEPARATOR = re.compile("[,;，；、]")
_ARROW = re.compile("-+>|=+>|→")
_EQUALS = re.compile("([^=＝]+)[=＝]([^=＝]+)")
_LIST_MARKER = re.compile(r"^(?:[(（]?\d+(?:[.．](?!\d)|[、)）])|[-*•](?=\s))\s*")
_NUMBERED = re.compile(r"(\d{1,9})\s+(\S.*)")
_LOWER_CASE = re.compile(r"[a-zü\u00e0-\u01dc][a-zü\u00e0-\u01dc1-5: ]*")
# FunASR, WeNet and sherpa write a boost after the term.
_BOOST = re.compile(r"(?<=\S) +:?[0-9.]+$")


class Term(NamedTuple):
    """`key` is the term as a model sees it, in lower case. A rule has the key of its wrong side.

    `reading` holds syllables such as "chong2" or "chong", if the list gives them.
    """

    text: str
    key: tuple[str, ...]
    reading: tuple[str, ...] = ()
    wrong: tuple[str, ...] = ()


def key_of(text: str) -> tuple[str, ...]:
    return tuple(map(str.lower, tokenise(text)))


class _Row(NamedTuple):
    line: int
    cells: list[str]


class _Entry(NamedTuple):
    """`note` stands beside the term: a reading, a label or a weight."""

    line: int
    text: str
    note: str = ""
    wrong: str | None = None


def read_terms(path: str | Path) -> list[Term]:
    """Read a term list from a text, TSV or CSV file."""
    path = Path(path)
    return list(parse_terms(read_lines(path), str(path), delimiters_of(path)))


def delimiters_of(path: Path) -> str:
    return "\t,;" if path.suffix.lower() == ".csv" else "\t"


def parse_terms(
    lines: Iterable[str | Term], origin: str = "terms", delimiters: str = "\t"
) -> Iterator[Term]:
    """Parse the lines of one list, which errors call `origin`. A `Term` among them is kept."""
    rows: list[_Row] = []
    for number, line in enumerate(lines, 1):
        if number > MOST_TERMS:
            raise AsrfixError(f"{origin}:{number}: a list holds at most {MOST_TERMS:,} terms")
        if isinstance(line, Term):
            yield line
        elif any(cells := _cells(line, delimiters, f"{origin}:{number}")):
            if not rows:
                # The first row's delimiter wins where a cell holds another.
                delimiters = "".join(sorted(delimiters, key=line.count, reverse=True))
            rows.append(_Row(number, cells))
    table = _under_header(rows, origin)
    entries = list(map(_entry, _unnumbered(rows))) if table is None else table
    if entries and _is_header(entries[0]):
        del entries[0]
    for entry in _without_boosts(entries):
        try:
            yield _term(entry)
        except ValueError as error:
            raise AsrfixError(f"{origin}:{entry.line}: {error}") from error
    if table is None:
        _refuse_unnamed_rules(entries, origin)


def _cells(line: object, delimiters: str, place: str) -> list[str]:
    if not isinstance(line, str):
        raise AsrfixError(f"{place}: a term must be a string, not {line!r}")
    line = line.strip("\ufeff \u3000\xa0\r\n")
    if len(line) > 10 * LONGEST_TERM or {*line} & {*"\r\n"}:
        raise AsrfixError(f"{place}: too long for a term; write one on each line")
    # A first cell of `#` or `#N/A` is a spreadsheet's, and starts no comment.
    if line.lstrip().startswith("#") and not re.match(f"#(N/A|[A-Z/0]+[!?])?[{delimiters}]", line):
        return []
    splits = (next(csv.reader([line], delimiter=d, skipinitialspace=True)) for d in delimiters)
    return [" ".join(cell.split()) for cell in max(splits, key=len)]


def _under_header(rows: list[_Row], origin: str) -> list[_Entry] | None:
    """Read a table by the names of its columns. None if it has no header."""
    for index, (line, names) in enumerate(rows[:_SAMPLE_ROWS]):
        columns = [_COLUMNS.get(name.lower()) for name in names]
        known = set(filter(None, columns))
        # A term or a label may be a column's name by chance, but seldom both.
        opens = index == 0 and (columns[0] or names[0] in ("", "#")) and known & {"term"}
        if not (opens or len(known) > 1):
            continue
        if ("wrong" in known and "right" not in known) or not known & {"term", "right"}:
            raise AsrfixError(f"{origin}:{line}: name the column `term`, or `wrong` and `right`")
        if "right" in known and "wrong" not in known:
            columns = ["wrong" if column == "term" else column for column in columns]
        entries = []
        for row in rows[index + 1 :]:
            cells = dict(reversed(list(zip(columns, row.cells, strict=False))))
            text, wrong = cells.get("right" if "right" in known else "term", ""), cells.get("wrong")
            if row.cells == names or not (text or wrong):
                continue
            if "right" in known:
                entries.append(_Entry(row.line, text, cells.get("reading", ""), wrong or None))
            else:
                beside = filter(_is_pinyin, row.cells[columns.index("term") + 1 :])
                note = filter(_syllables, [cells.get("reading", "").lower() or next(beside, "")])
                entries.append(_entry(_Row(row.line, [text, *note])))
        return entries
    return None


def _unnumbered(rows: list[_Row]) -> list[_Row]:
    """Drop the rows' numbers. In `7 Eleven` or `360<tab>san liu ling`, the number is the term's."""
    found = [_NUMBERED.fullmatch("\t".join(row.cells).strip()) for row in rows]
    # An unknown header has no number.
    header = int(len(rows) > 1 and not found[0] and bool(rows[0].cells[1:]))
    matches = list(filter(None, found[header:]))
    if not matches or len(matches) < len(rows) - header or _is_pinyin(matches[0][2]):
        return rows
    counts = len(matches) > 1 and all(int(a[1]) + 1 == int(b[1]) for a, b in pairwise(matches))
    if not counts and (header or not all(row.cells[0].isdecimal() for row in rows)):
        return rows
    return [_Row(row.line, m[2].split("\t")) for row, m in zip(rows[header:], matches, strict=True)]


def _entry(row: _Row) -> _Entry:
    first, *rest = filter(None, row.cells)
    first = _LIST_MARKER.sub("", first)
    wrong, *right = (side.strip() for side in _ARROW.split("\t".join([first, *rest]), 1))
    if right:
        return _Entry(row.line, right[0].partition("\t")[0], wrong=wrong)
    if equation := _EQUALS.fullmatch(first):
        left, text = map(str.strip, equation.groups())
        if HAN_RUN.fullmatch(left) and _is_pinyin(text):
            return _Entry(row.line, left, text)
        # E=mc2 is a term.
        if HAN_RUN.search(first) or _similarity(left, text) >= _ALIKE:
            return _Entry(row.line, text, wrong=left)
    return _Entry(row.line, first, *rest[:1])


def _is_header(entry: _Entry) -> bool:
    sides = (entry.wrong or "", entry.text)
    return [_COLUMNS.get(side.lower()) for side in sides] == ["wrong", "right"]


def _without_boosts(entries: list[_Entry]) -> list[_Entry]:
    """A number is a boost if every term has one. In a rule or a lone `iPhone 15`, it is text."""
    texts = [entry.text for entry in entries if entry.wrong is None]
    if not all(map(_BOOST.search, texts)) or (len(texts) == 1 and texts[0].isascii()):
        return entries
    return [e._replace(text=_BOOST.sub("", e.text)) if e.wrong is None else e for e in entries]


def _refuse_unnamed_rules(entries: list[_Entry], origin: str) -> None:
    """Taking two columns of spellings for terms and labels would teach the wrong spelling."""
    pairs = [e for e in entries if e.note and not _is_pinyin(e.note)][:_SAMPLE_ROWS]
    if pairs and median(_similarity(e.text, e.note) for e in pairs) >= _ALIKE:
        raise AsrfixError(
            f"{origin}:{pairs[0].line}: ambiguous whether '{pairs[0].text}' or '{pairs[0].note}' "
            "is right; add a header that names the columns `wrong` and `right`"
        )


def _similarity(one: str, other: str) -> float:
    # The pinyin tables are slow to import, and most lists need none.
    from pypinyin import lazy_pinyin

    spelt = ("".join(lazy_pinyin(text)).lower().replace(" ", "") for text in (one, other))
    return Indel.normalized_similarity(*spelt)


def _term(entry: _Entry) -> Term:
    _, text, note, wrong = entry
    if wrong is not None and (not (key_of(wrong) and text) or _ARROW.search(text)):
        raise ValueError("a rule is `wrong -> right`, with text on both sides")
    if wrong is None:
        if HAN_RUN.search(text) and (separator := _SEPARATOR.search(text)):
            raise ValueError(
                f"'{separator[0]}' in a term; write one a line, with a tab before any reading"
            )
        if text.isascii() and text.isupper() and HAN_RUN.search(note):
            raise ValueError(f"'{text}' looks like a label; the term goes in the first column")
        head, _, tail = text.partition(" ")
        if not note and HAN_RUN.fullmatch(head) and len(tail.split()) == len(head):
            text, note = (head, tail) if _is_pinyin(tail) else (text, "")
    if not 0 < len(key := key_of(text)) <= LONGEST_TERM:
        raise ValueError(f"a term has 1 to {LONGEST_TERM} characters or words")
    return Term(text, key, _reading(text, note), key_of(wrong or ""))


@cache
def _syllable(written: str) -> str | None:
    from asrfix.lang.zh.dictionary import numbered, toneless_syllables

    plain = written.replace("u:", "v").replace("ü", "v")
    syllable = plain if plain.isascii() else numbered(written)
    return syllable if syllable.rstrip("12345") in toneless_syllables() else None


def _syllables(written: str) -> list[str | None]:
    """Empty for a label or a weight, such as PER, name or 20."""
    if not _LOWER_CASE.fullmatch(written):
        return []
    syllables = [_syllable(part) for part in re.findall(r"[^\s1-5]+[1-5]?", written)]
    return [] if syllables == [None] else syllables


def _is_pinyin(written: str) -> bool:
    return bool(syllables := _syllables(written)) and None not in syllables


def _reading(text: str, written: str) -> tuple[str, ...]:
    syllables = _syllables(written)
    needed = len(text) if syllables and HAN_RUN.fullmatch(text) else len(syllables)
    if None in syllables or len(syllables) != needed:
        raise ValueError(
            f"'{written}' is no reading of '{text}'; write a pinyin syllable for each "
            "character, such as `chong2 qing4`"
        )
    return tuple(filter(None, syllables))
