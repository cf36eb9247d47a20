"""Correct lines as they arrive, in constant memory."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from queue import Queue
from threading import Thread
from typing import TextIO

from asrfix.formats.segments import Segment
from asrfix.inference.corrector import CHUNK, Corrector
from asrfix.inference.sharding import ShardedCorrector

_CHUNK_CHARACTERS = 100_000


def _arrivals(segments: Iterable[Segment]) -> Iterator[list[Segment]]:
    """Yield all that has come so far: full batches from a file, single lines from a live pipe."""
    waiting: Queue[Segment | Exception | None] = Queue(CHUNK)

    def read() -> None:
        try:
            for segment in segments:
                waiting.put(segment)
            waiting.put(None)
        except Exception as error:
            waiting.put(error)

    Thread(target=read, daemon=True).start()
    chunk: list[Segment] = []
    characters = 0
    while isinstance(arrived := waiting.get(), Segment):
        chunk.append(arrived)
        characters += len(arrived.text)
        if waiting.empty() or len(chunk) == CHUNK or characters >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if arrived is not None:
        raise arrived
    yield chunk


def correct_stream(
    corrector: Corrector | ShardedCorrector,
    segments: Iterable[Segment],
    output: TextIO,
    edits: TextIO | None = None,
) -> None:
    """Write each line back with its corrections, and each edit as a line of JSON."""
    # Shards start once, so they take the whole input.
    for chunk in _arrivals(segments) if isinstance(corrector, Corrector) else [list(segments)]:
        corrections = corrector.correct_many(segment.text for segment in chunk)
        for segment, correction in zip(chunk, corrections, strict=True):
            output.write(segment.prefix + correction.text + segment.suffix)
            if edits:
                place = {"line": segment.line} | ({"id": segment.id} if segment.id else {})
                for edit in correction.edits:
                    edits.write(json.dumps(place | asdict(edit), ensure_ascii=False) + "\n")
        output.flush()
        if edits:
            edits.flush()
