"""Lay out the pair folders on which the weights for other transcripts are fitted.

Each holds `hyp`, `ref` and `also/NAME`, from the dev parts of the field sets. An id's part before
its last hyphen names its document.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, product
from pathlib import Path
from random import Random
from typing import NamedTuple

import rjieba

from asrfix.formats.resegment import resegmented
from asrfix.formats.tables import read_table, write_table

Table = dict[str, str]
# What a speaker says in place of the script's word, or a rewrite in place of the speaker's.
_SYNONYMS = (
    "但是 可是 不过 然而|因为 由于|所以 因此 于是|如果 要是 假如|现在 目前 如今|已经 早已|"
    "可以 能够|可能 也许 或许|非常 十分 特别|很多 许多 大量|这个 这一 该|这些 此类|一些 部分|"
    "认为 觉得|知道 了解|需要 必须 应该|使用 采用 利用|开始 着手|出现 发生|提供 给予|问题 难题|"
    "情况 状况|时候 时|以后 之后|以前 之前|而且 并且|虽然 尽管|我们 咱们|大家 各位|地方 地区|"
    "企业 公司|增加 提高 增长|减少 降低|影响 冲击|表示 说|介绍 讲述|和 与 跟|也 还|就 便|是 为|"
    "在 于|把 将|被 遭|到 至|很 挺|都 全|没有 没|能 可|要 需|从 自|让 使|会 将会|对 向|"
    "the our this|we i|and also plus|but however|so therefore|very really quite|think believe|"
    "see expect|good strong|have had|is was|are were|about around|get receive|that which|"
    "in within|for during|will should|it this|big large|a one|with including|to toward"
)
SYNONYMS = {word: group.split() for group in _SYNONYMS.split("|") for word in group.split()}
ASIDES = ("的", "了", "就", "也", "还", "都", "呢", "啊", "那么", "其实", "这个", "就是", "当然")
ENGLISH_ASIDES = ("just", "really", "now", "then", "also", "well", "so", "that", "actually")
_SENTENCE = re.compile(r"(?:[^。！？.?]|\.(?=\w))+[。！？.?]*")


class Document(NamedTuple):
    """The texts are matched with `ref` by their ids. The first is the one to correct."""

    ref: Table
    texts: Sequence[Table]


def table(path: Path) -> Table:
    return {name: row.text for name, row in read_table(path).items()}


def by_prefix(rows: Table) -> dict[str, Table]:
    """By document or engine, each with the rest of the id as its key."""
    groups: dict[str, Table] = defaultdict(dict)
    for name, text in rows.items():
        prefix, _, rest = name.rpartition("-")
        groups[prefix][rest] = text
    return groups


def documents(folder: Path, *others: str) -> list[Document]:
    ref, *texts = (by_prefix(table(folder / name)) for name in ("ref", "hyp", *others))
    return [Document(ref[name], [each[name] for each in texts]) for name in ref]


def recognisers(folder: Path) -> list[str]:
    if (folder / "hyp").exists():
        return list(by_prefix(table(folder / "hyp")))
    return sorted(path.name for path in folder.iterdir() if path.name != "ref")


def engines(folder: Path, names: Sequence[str]) -> Document:
    """The clips that all these engines have, from a set whose ids are `engine-clip`."""
    ref, hyp = (by_prefix(table(folder / name)) for name in ("ref", "hyp"))
    clips = [clip for clip in ref[names[0]] if all(clip in hyp[name] for name in names)]
    tables = [ref[names[0]], *(hyp[name] for name in names)]
    first, *texts = ({clip: rows[clip] for clip in clips} for rows in tables)
    return Document(first, texts)


def recordings(folder: Path, names: Sequence[str]) -> list[Document]:
    """From a set with a file for each engine, and a whole recording on each line."""
    ref, *texts = (table(folder / name) for name in ("ref", *names))
    return [Document({"0": ref[key]}, [{"0": each[key]} for each in texts]) for key in ref]


def script(ref: Table, strangers: Sequence[str], rng: Random) -> Table:
    """The right text, with a tenth of its sentences dropped and a tenth swapped for `strangers`."""
    sentences = [each for text in strangers for each in _SENTENCE.findall(text)]

    def drawn(sentence: re.Match[str]) -> str:
        draw = rng.random()
        return "" if draw < 0.1 else rng.choice(sentences) if draw < 0.2 else sentence[0]

    return {name: _SENTENCE.sub(drawn, text) for name, text in ref.items()}


def reworded(rows: Table, rate: float, rng: Random) -> Table:
    """Change, drop and add everyday words, as a speaker or an editor would."""

    def drawn(word: str) -> str:
        if word in SYNONYMS and rng.random() < rate:
            return rng.choice(SYNONYMS[word])
        if word in (*ASIDES, *ENGLISH_ASIDES) and rng.random() < rate / 2:
            return ""
        if word.isalpha() and rng.random() < rate / 20:
            return word + (
                f" {rng.choice(ENGLISH_ASIDES)}" if word.isascii() else rng.choice(ASIDES)
            )
        return word

    return {name: "".join(map(drawn, rjieba.cut(text))) for name, text in rows.items()}


def _part(document: Document, names: Sequence[str], size: int, rng: Random) -> Document:
    start = rng.randrange(max(len(names) - size, 1))
    names = names[start : start + size]
    ref, *texts = ({name: rows[name] for name in names} for rows in (document.ref, *document.texts))
    return Document(ref, texts)


def in_lines(document: Document, size: int = 40) -> Document:
    """Cut a whole recording into lines of that many words."""
    words = document.ref["0"].split()
    ref = [" ".join(words[i : i + size]) for i in range(0, len(words), size)]
    cut = [ref, *(resegmented([text["0"]], ref) for text in document.texts)]
    first, *texts = ({f"{n:04}": line for n, line in enumerate(lines)} for lines in cut)
    return Document(first, texts)


def mandarin(dev: Path, rng: Random) -> Iterator[tuple[str, Document]]:
    """Whole documents, and short parts of them, where trust is harder to judge."""
    ref, *texts = (table(dev / "aishell2" / name) for name in ("ref", "hyp", "gpt4o"))
    keys = {name: f"{n:04}" for n, name in enumerate(ref)}
    first, *rest = ({key: rows[name] for name, key in keys.items()} for rows in (ref, *texts))
    yield "aishell2_llm", (whole := Document(first, rest))
    for size in (10, 30, 100) * 5:
        yield "aishell2_llm_parts", _part(whole, list(whole.ref), size, rng)
    episodes = documents(dev / "commentary")
    for n, (ref, (hyp,)) in enumerate(episodes):
        written = script(ref, list(episodes[n - 1].ref.values()), rng)
        size = (len(ref), 60, 20)[n % 3]
        yield "commentary_script", _part(Document(ref, [hyp, written]), list(ref), size, rng)
        written = reworded(written, (0.1, 0.3, 0.6)[n // 3 % 3], rng)
        yield "commentary_reworded", _part(Document(ref, [hyp, written]), list(ref), size // 2, rng)
    for ref, (hyp,) in episodes[:3]:
        # Checked text, beside a draft that is worse.
        yield "commentary_draft", Document(ref, [ref, hyp])
    for group in ("fleurs", "nursing"):
        names = recognisers(dev / group)
        for count, name in product((2, 3, 3), names):
            others = rng.sample([other for other in names if other != name], count - 1)
            yield f"{group}_{count}", engines(dev / group, [name, *others])


def english(dev: Path, rng: Random) -> Iterator[tuple[str, Document]]:
    groups = ("earnings21", (2, 2, 3, 3, 3, 3, 3), 10), ("primock", (2, 2, 3, 3, 3), 25)
    for group, counts, size in groups:
        names = recognisers(dev / group)
        for n, (count, first) in enumerate(product(counts, names)):
            others = rng.sample([name for name in names if name != first], count - 1)
            choices = recordings(dev / group, [first, *others])
            lines = in_lines(choices[n % len(choices)])
            yield f"{group}_{count}", _part(lines, list(lines.ref), size, rng)
    for n, name in enumerate(recognisers(dev / "earnings21") * 4):
        calls = recordings(dev / "earnings21", [name])
        whole = in_lines(calls[n % len(calls)])
        ref, (hyp,) = _part(whole, list(whole.ref), 10, rng)
        written = script(ref, list(calls[n % len(calls) - 1].ref.values()), rng)
        yield "earnings21_script", Document(ref, [hyp, reworded(written, 0.5 * (n % 2), rng)])


def write(folder: Path, found: Sequence[Document]) -> None:
    (folder / "also").mkdir(parents=True, exist_ok=True)
    names = ["ref", "hyp", *(f"also/{n}" for n in range(1, len(found[0].texts)))]
    columns = zip(*((document.ref, *document.texts) for document in found), strict=True)
    for name, column in zip(names, columns, strict=True):
        rows = ((f"d{n:02}-{k}", text) for n, each in enumerate(column) for k, text in each.items())
        write_table(rows, folder / name)


def prepare(data: Path, output: Path) -> None:
    found = chain(
        mandarin(data / "asr/field/dev", Random(0)), english(data / "asr/field_en/dev", Random(0))
    )
    folders = defaultdict(list)
    for name, document in found:
        folders[name].append(document)
    for name, its in folders.items():
        write(output / f"also_{name}", its)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    prepare(arguments.data, arguments.output)
