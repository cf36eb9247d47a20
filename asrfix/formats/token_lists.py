"""Lists with an entry for each token, which grow and shrink with the text."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, pairwise

from asrfix.formats.blocks import WORD, Block, Copy, Span, Transcript
from asrfix.formats.counterparts import counterparts
from asrfix.formats.splice import Edit
from asrfix.text.script import HAN

TOKEN = re.compile(rf"{WORD}|\S")
_LONGER_WORD = re.compile(f"[{HAN}]{{2}}")
_SPACED = re.compile(f"[{HAN}] [{HAN}]")
_NUMBER = r"(-?\d{1,15}(?:\.\d+)?)"
_TIMES = re.compile(rf'(?:^[\[(]|"start":)\s*{_NUMBER}\s*,\s*(?:"end":\s*)?{_NUMBER}(?![\w.])')
BYTE = re.compile(r"<0x[0-9A-Fa-f]{2}>")


def is_spaced(text: str) -> bool:
    return bool(_SPACED.search(text)) and not _LONGER_WORD.search(text)


def decoded(tokens: Sequence[str]) -> list[str]:
    """Where SentencePiece spells a character in bytes, the first gets it and the rest nothing."""
    spelt: list[str] = []
    for are_bytes, group in groupby(tokens, lambda token: bool(BYTE.fullmatch(token))):
        run = list(group)
        if not are_bytes:
            spelt += run
            continue
        first, codes = len(spelt), bytes(int(token[3:5], 16) for token in run)
        for character in codes.decode(errors="surrogateescape"):
            size = len(character.encode(errors="ignore"))
            spelt += [character, *[""] * (size - 1)] if size else [run[len(spelt) - first]]
    return spelt


@dataclass(frozen=True)
class Column:
    """One list in the raw text. `texts` says where its entries spell their tokens, if they do."""

    entries: Sequence[Span]
    texts: Sequence[Span] = ()
    escape: Callable[[str], str] = str
    separator: str = ", "

    def _written(self, raw: str, index: int, tokens: list[str]) -> Iterator[str]:
        start, end = self.entries[index]
        for number, token in enumerate(tokens):
            entry = raw[start:end]
            if self.texts:
                first, last = self.texts[index]
                entry = raw[start:first] + self.escape(token) + raw[last:end]
            yield _share_of_times(entry, number, len(tokens)) if tokens[1:] else entry

    def change(self, raw: str, changed: dict[int, list[str]]) -> Edit:
        """Write an entry for each of the tokens that an old one has become."""
        gaps = [raw[end:start] for (_, end), (start, _) in pairwise(self.entries)]
        gaps.append(gaps[-1] if gaps else self.separator)
        pieces = []
        for index, (start, end) in enumerate(self.entries):
            new = self._written(raw, index, changed[index]) if index in changed else None
            for entry in new or [raw[start:end]]:
                pieces += [entry, gaps[index]]
        start, end = self.entries[0][0], self.entries[-1][1]
        return Edit(start, end, raw[start:end], "".join(pieces[:-1]), 1.0)


def _share_of_times(entry: str, number: int, count: int) -> str:
    """Divide an entry's start and end evenly. Any other value is repeated."""
    if not (found := _TIMES.search(entry)):
        return entry
    start, end = float(found[1]), float(found[2])
    digits = 3 if "." in found[0] else None
    first, last = (round(start + (end - start) * n / count, digits) for n in (number, number + 1))
    between = entry[found.end(1) : found.start(2)]
    return f"{entry[: found.start(1)]}{first}{between}{last}{entry[found.end(2) :]}"


@dataclass(frozen=True)
class TokenList:
    """`tokens` spell the block's transcripts in `scope`, and each column has an entry for each.

    `unit` finds the tokens in an entry's new text.
    """

    scope: slice
    tokens: Sequence[str]
    columns: Sequence[Column]
    unit: re.Pattern[str] = TOKEN

    def changes(
        self, raw: str, transcripts: Sequence[Transcript], edits: Sequence[Sequence[Edit]]
    ) -> Iterator[Edit]:
        if not any(edits := edits[self.scope]):
            return
        # A list of whole words stays one.
        is_fine = not any(map(_LONGER_WORD.search, self.tokens))
        tokens = decoded(self.tokens)
        pairs = zip(tokens, self._edited(tokens, transcripts[self.scope], edits), strict=True)
        changed = {
            index: self.unit.findall(new)
            if is_fine and self.unit.fullmatch(old)
            else [new] * bool(new.strip())
            for index, (old, new) in enumerate(pairs)
            if new != old
        }
        for index, token in enumerate(tokens):
            # A character's other bytes go with its first.
            if token != self.tokens[index] and not token and index - 1 in changed:
                changed[index] = []
        yield from (column.change(raw, changed) for column in self.columns if changed)

    def _edited(
        self, tokens: list[str], transcripts: Sequence[Transcript], edits: Sequence[Sequence[Edit]]
    ) -> list[str]:
        solid = "\0".join(token.replace("\0", " ") for token in tokens)
        offsets = [i for i, character in enumerate(solid) if character != "\0"]
        places = counterparts("".join(t.text for t in transcripts), solid.replace("\0", ""))
        spans = [None if p is None else (offsets[p], offsets[p] + 1) for p in places]
        cuts = pairwise([0, *accumulate(len(t.text) for t in transcripts)])
        copies = [[Copy(spans[start:end])] for start, end in cuts]
        spelt = [replace(t, copies=its) for t, its in zip(transcripts, copies, strict=True)]
        return Block(solid, spelt).rewritten(edits).split("\0", len(self.tokens) - 1)


@dataclass(frozen=True)
class BlockWithLists(Block):
    lists: Sequence[TokenList] = ()

    def changes(self, edits: Sequence[Sequence[Edit]]) -> Iterator[Edit]:
        yield from super().changes(edits)
        for each in self.lists:
            yield from each.changes(self.raw, self.transcripts, edits)
