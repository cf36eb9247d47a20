"""Share the model between requests."""

import asyncio
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from asrfix.correct.corrector import CHUNK, Corrector
from asrfix.correct.llm import Llm
from asrfix.formats.nbest import NBest
from asrfix.formats.other_transcripts import GivenTranscript
from asrfix.formats.splice import Correction
from asrfix.sources.terms import as_terms

Lines = Sequence[str | NBest]
# Lines and characters that one batch takes from the queue, which bounds the wait for the next.
_BATCH_SIZE = 4000


@dataclass(frozen=True)
class Options:
    """Requests whose options are equal can share a batch. None takes the corrector's own."""

    terms: tuple[str, ...] | None = None
    context: bool = False
    min_confidence: float | None = None
    also: tuple[tuple[str, ...], ...] = ()
    llm: Llm | None = None
    references: tuple[str, ...] = ()
    drop_hallucinations: bool = False

    def correct(self, corrector: Corrector, lines: Lines) -> list[Correction]:
        corrector = with_threshold(corrector, self.min_confidence)
        also: list[GivenTranscript] = [*self.also]
        if self.llm:
            terms = corrector.terms if self.terms is None else as_terms(self.terms)
            texts = [line if isinstance(line, str) else line.texts[0] for line in lines]
            also.append(self.llm.rewrite(texts, terms.texts if terms else ()))
        return corrector.correct_many(
            lines,
            self.terms,
            self.context,
            references=self.references,
            also=also,
            drop_hallucinations=self.drop_hallucinations,
        )


def with_threshold(corrector: Corrector, value: float | None) -> Corrector:
    return corrector if value is None else replace(corrector, min_confidence=value)


def characters_in(lines: Lines) -> int:
    return sum(len(line) if isinstance(line, str) else sum(map(len, line.texts)) for line in lines)


class _Request(NamedTuple):
    lines: Lines
    options: Options
    size: int
    answer: asyncio.Future[list[Correction]]


class Batcher:
    """Short requests that arrive while the model works make up its next batch.

    Long ones take turns on a second thread, so that they hold up no short one. A request that is
    cancelled costs at most the step that it is in.
    """

    def __init__(self, corrector: Corrector) -> None:
        self.corrector = corrector
        self._short, self._long = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._waiting: list[_Request] = []
        self._worker: asyncio.Task[None] | None = None

    async def correct(self, lines: Lines, options: Options) -> list[Correction]:
        size = len(lines) + characters_in(lines)
        if options.also or options.llm or options.references:
            # A recording is aligned whole and references are indexed once, for this request alone.
            return await self.collect(map(partial(options.correct, self.corrector), [lines]))
        if options.context or size > _BATCH_SIZE:
            parts = (lines[i : i + CHUNK] for i in range(0, len(lines), CHUNK))
            return await self.collect(map(partial(options.correct, self.corrector), parts))
        request = _Request(lines, options, size, asyncio.get_running_loop().create_future())
        self._waiting.append(request)
        if not self._worker or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await request.answer

    async def collect[T](self, steps: Iterator[list[T]]) -> list[T]:
        """Run a long job a step at a time."""
        results, loop = [], asyncio.get_running_loop()
        while (step := await loop.run_in_executor(self._long, next, steps, None)) is not None:
            results += step
        return results

    async def _work(self) -> None:
        while batch := self._next_batch():
            await self._answer(batch)

    def _next_batch(self) -> list[_Request]:
        waiting = [request for request in self._waiting if not request.answer.done()]
        batch, self._waiting, room = [], [], _BATCH_SIZE
        for request in waiting:
            if request.options == waiting[0].options and request.size <= room:
                batch.append(request)
                room -= request.size
            else:
                self._waiting.append(request)
        return batch

    async def _answer(self, batch: list[_Request]) -> None:
        lines = [line for request in batch for line in request.lines]
        work = partial(batch[0].options.correct, self.corrector, lines)
        try:
            results = iter(await asyncio.get_running_loop().run_in_executor(self._short, work))
        except Exception as error:
            if batch[1:]:
                # Only the request at fault should fail.
                for request in batch:
                    await self._answer([request])
            elif not batch[0].answer.done():
                batch[0].answer.set_exception(error)
            return
        for request in batch:
            share = [next(results) for _ in request.lines]
            if not request.answer.done():
                request.answer.set_result(share)
