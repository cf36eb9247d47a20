"""Formats with a transcript on each line: plain text, Kaldi text and sclite's trn."""

import re
from collections.abc import Iterator

from asrfix.formats.blocks import Block, Copy, Input, Transcript
from asrfix.formats.lines import BOM, read_lines
from asrfix.formats.nbest import NBest
from asrfix.formats.recogs import ROW as RECOGS_ROW
from asrfix.formats.segments import read_segments

_TRN_ID = re.compile(r"\(([^()]+)\)\s*$")


def read_plain(source: Input) -> Iterator[Block]:
    for row in read_segments(source.path, source.format, source.encoding):
        if row.line == 1 and not source.format and RECOGS_ROW.match(row.prefix + row.text):
            # Read as plain lines, its references would be corrected too.
            raise source.error(1, "these look like icefall's results; pass --format recogs")
        transcript = Transcript(row.line, row.id, row.text, [Copy(len(row.prefix))])
        yield Block(row.prefix + row.text + row.suffix, [transcript])


def read_trn(source: Input) -> Iterator[Block]:
    for number, line in enumerate(read_lines(source.path, source.encoding), 1):
        start = int(line.startswith(BOM))
        if not line[start:].strip() or line.startswith(";;", start):
            yield Block(line)
        elif found := _TRN_ID.search(line):
            text = line[start : found.start()].rstrip()
            yield Block(line, [Transcript(number, found[1].strip(), text, [Copy(start)])])
        else:
            raise source.error(number, "a trn line ends with its id in brackets, such as (utt1)")


def kaldi_block(line: int, name: str, nbest: NBest) -> Block:
    """An n-best list comes out as one line of Kaldi text."""
    transcript = Transcript(line, name, nbest.texts[0], [Copy(len(name) + 1)], nbest=nbest)
    return Block(f"{name} {nbest.texts[0]}\n", [transcript])
