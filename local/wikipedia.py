"""Download a Chinese Wikipedia dump, and clean it into utterances like AISHELL-1's."""

import argparse
import bz2
import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import mwparserfromhell
from download import curl, download

from asrfix.cli.main import guarded
from asrfix.errors import AsrfixError
from asrfix.files import text_writer
from asrfix.formats.pairs import read_sentences
from asrfix.lang.zh.speech import as_spoken
from asrfix.text.script import HAN_RUN, to_simplified

_ARTICLES = re.compile(r"([0-9a-f]{32}) +(zhwiki-(\d+)-pages-articles\.xml\.bz2)$", re.MULTILINE)
# Of -{zh-hans:A;zh-hant:B}-, the first variant is kept.
_VARIANTS = re.compile(r"-\{(?:[A-Za-z]\|)?(?:zh[\w-]*:)?([^;{}]*)[^{}]*\}-")
_NO_PROSE = re.compile(r"(?i)(file|image|category|文件|檔案|图像|圖像|分类|分類):")
_ASIDE = re.compile(r"（[^（）]*）|\([^()]*\)")
_SENTENCE = re.compile(r"[^。！？\n]+[。！？]")
_SHORTEST, _LONGEST = 5, 60
# A held-out transcript this long gives itself away even inside another line.
_TELLING = 8


def fetch(mirror: str, path: Path) -> None:
    """Take the latest dump by its dated name. One that is already here is kept."""
    if path.exists():
        return
    sums = f"{mirror}/latest/zhwiki-latest-md5sums.txt"
    if not (found := _ARTICLES.search(curl(sums).stdout.decode(errors="replace"))):
        raise AsrfixError(f"{sums}: no dump is listed there; try another mirror, or give --text")
    md5, name, date = found.groups()
    download(f"{mirror}/{date}/{name}", md5, path)


def articles(dump: Path) -> Iterator[str]:
    with bz2.open(dump) as stream:
        events = ElementTree.iterparse(stream, ("start", "end"))
        _, top = next(events)
        for event, page in events:
            if event == "end" and page.tag.rpartition("}")[2] == "page":
                if page.findtext("{*}ns") == "0" and page.find("{*}redirect") is None:
                    yield page.findtext("{*}revision/{*}text") or ""
                top.clear()


def prose(markup: str) -> str:
    code = mwparserfromhell.parse(_VARIANTS.sub(r"\1", markup))
    kept = []
    for node in code.nodes:
        if isinstance(node, mwparserfromhell.nodes.Template):
            # What it would have printed is unknown, so its clause must not pass as whole.
            kept.append("_")
        elif str(getattr(node, "tag", "")) not in ("ref", "table") and not (
            isinstance(node, mwparserfromhell.nodes.Wikilink) and _NO_PROSE.match(str(node.title))
        ):
            kept.append(str(node.__strip__(normalize=True, collapse=False) or ""))
    return _ASIDE.sub("", "".join(kept))


def clean(dump: Path, output: Path, exclude: list[Path]) -> None:
    held_out = {line for path in exclude for line in read_sentences(path, "kaldi")}
    by_opening: dict[str, list[str]] = {}
    for line in held_out:
        by_opening.setdefault(line[:_TELLING], []).append(line)

    def is_usable(line: str) -> bool:
        starts = range(len(line) - _TELLING + 1)
        inside = (t in line for i in starts for t in by_opening.get(line[i : i + _TELLING], ()))
        plain = _SHORTEST <= len(line) <= _LONGEST and HAN_RUN.fullmatch(line)
        return bool(plain) and line not in held_out and not any(inside)

    output.parent.mkdir(parents=True, exist_ok=True)
    rng = Random(0)
    with text_writer(output) as stream:
        for article in articles(dump):
            for sentence in _SENTENCE.findall(prose(article)):
                lines = as_spoken(to_simplified(sentence.strip()), rng)
                stream.writelines(f"{line}\n" for line in lines if is_usable(line))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    fetching, cleaning = commands.add_parser("download"), commands.add_parser("clean")
    fetching.add_argument("mirror")
    fetching.add_argument("path", type=Path)
    cleaning.add_argument("dump", type=Path)
    cleaning.add_argument("output", type=Path)
    cleaning.add_argument("--exclude", type=Path, nargs="*", default=[], help="Kaldi text files")
    options = vars(parser.parse_args())
    if options.pop("command") == "download":
        fetch(**options)
    else:
        clean(**options)


if __name__ == "__main__":
    raise SystemExit(guarded("wikipedia.py", main))
