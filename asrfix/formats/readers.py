"""The formats, by name and by extension."""

from collections.abc import Callable, Iterator
from fnmatch import fnmatch

from asrfix.formats.blocks import Block, Input
from asrfix.formats.ctm import read_ctm
from asrfix.formats.delimited import read_csv, read_tsv
from asrfix.formats.json_lines import read_json_lines
from asrfix.formats.line_formats import read_plain, read_trn
from asrfix.formats.nbest_lists import read_decode_folder, read_kaldi_lists
from asrfix.formats.recogniser_json import read_json
from asrfix.formats.recogs import read_recogs
from asrfix.formats.stm import read_stm
from asrfix.formats.subtitles import read_ass, read_lrc, read_srt, read_vtt

READERS: dict[str, Callable[[Input], Iterator[Block]]] = {
    "text": read_plain,
    "kaldi": read_plain,
    "nbest": read_kaldi_lists,
    "espnet": read_decode_folder,
    "srt": read_srt,
    "vtt": read_vtt,
    "ass": read_ass,
    "lrc": read_lrc,
    "json": read_json,
    "whisper": read_json,
    "recogs": read_recogs,
    "ctm": read_ctm,
    "stm": read_stm,
    "trn": read_trn,
    "jsonl": read_json_lines,
    "csv": read_csv,
    "tsv": read_tsv,
}
_EXTENSIONS = {"": "kaldi", ".txt": "text", ".bcc": "json", ".ssa": "ass"} | {
    f".{name}": name
    for name in ("srt", "vtt", "ass", "lrc", "ctm", "stm", "trn", "json", "jsonl", "csv", "tsv")
}


def implied_format(source: Input) -> str | None:
    if source.path is None:
        return "text"
    if fnmatch(source.path.name.lower(), "recogs-*.txt"):
        return "recogs"
    return "espnet" if source.path.is_dir() else _EXTENSIONS.get(source.path.suffix.lower())


def format_of(source: Input) -> str:
    if source.path and source.path.is_dir():
        return "espnet"
    if name := source.format or implied_format(source):
        return name
    raise source.error(
        None, f"cannot tell the format from its name; pass --format {'|'.join(READERS)}"
    )


def read_blocks(source: Input) -> Iterator[Block]:
    return READERS[format_of(source)](source)
