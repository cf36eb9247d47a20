"""Batch a file's blocks, in constant memory."""

from collections.abc import Callable, Iterable, Iterator
from queue import Queue
from threading import Thread

from asrfix.correct.corrector import CHUNK
from asrfix.correct.sentences import belong_together
from asrfix.formats.blocks import Block

_CHUNK_CHARACTERS = 100_000


def _continues(last: Block, block: Block) -> bool:
    pairs = zip(last.transcripts[-1:], block.transcripts[:1], strict=False)
    return any(belong_together(*pair) for pair in pairs)


def chunks(blocks: Iterable[Block], is_pause: Callable[[], bool] = bool) -> Iterator[list[Block]]:
    chunk: list[Block] = []
    lines = characters = 0
    for block in blocks:
        is_full = lines >= CHUNK or characters >= _CHUNK_CHARACTERS
        if is_full and not _continues(chunk[-1], block):
            yield chunk
            chunk, lines, characters = [], 0, 0
        chunk.append(block)
        lines += max(len(block.transcripts), 1)
        characters += sum(len(transcript.text) for transcript in block.transcripts)
        if is_pause():
            yield chunk
            chunk, lines, characters = [], 0, 0
    if chunk:
        yield chunk


def arrivals(blocks: Iterable[Block]) -> Iterator[list[Block]]:
    """Yield all that has come so far: full batches from a file, single lines from a live pipe."""
    waiting: Queue[Block | Exception | None] = Queue(CHUNK)

    def read() -> None:
        try:
            for block in blocks:
                waiting.put(block)
            waiting.put(None)
        except Exception as error:
            waiting.put(error)

    def take() -> Iterator[Block]:
        while isinstance(arrived := waiting.get(), Block):
            yield arrived
        if arrived is not None:
            raise arrived

    Thread(target=read, daemon=True).start()
    return chunks(take(), waiting.empty)
