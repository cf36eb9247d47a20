"""The endpoints for programs."""

import asyncio
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, HTTPException, Response, UploadFile
from fastapi.responses import RedirectResponse
from fastapi.security import HTTPBearer
from pydantic import AfterValidator, BaseModel, Field

from asrfix.correct.corrector import Corrector
from asrfix.correct.files import Corrected
from asrfix.correct.llm import Llm
from asrfix.errors import AsrfixError
from asrfix.formats.blocks import Input
from asrfix.formats.lines import check_encoding
from asrfix.formats.nbest import NBest
from asrfix.formats.other_transcripts import read_other
from asrfix.formats.readers import READERS, read_blocks
from asrfix.formats.splice import Correction
from asrfix.settings import Settings, Share
from asrfix.web.batching import Batcher, Options, characters_in, with_threshold
from asrfix.web.evidence import Role, file_corrector
from asrfix.web.uploads import by_name, download, plain_name, rewritten, write_upload

MOST_LINES = 100_000
MOST_CHARACTERS = 1_000_000
MOST_TRANSCRIPTS = 8
# With a constraint, pydantic also refuses the lone surrogates that JSON can spell.
Text = Annotated[str, Field(min_length=0)]
_REFUSALS: dict[int | str, dict[str, Any]] = {
    401: {"description": "The token is missing or wrong"},
    413: {"description": "The request is too large"},
    422: {"description": "The request is malformed; `detail` says where"},
    503: {"description": "The queue is full"},
}


class Hypothesis(BaseModel):
    text: Text
    score: float | None = None


class NBestList(BaseModel):
    """As in a JSON Lines file. Edits apply to the first hypothesis."""

    nbest: list[Text | Hypothesis]
    scores: list[float] | None = Field(None, description="Log-probabilities; higher is better")

    def parsed(self) -> NBest:
        each = [h if isinstance(h, Hypothesis) else Hypothesis(text=h) for h in self.nbest]
        scores = [h.score for h in each if h.score is not None] or self.scores or None
        return NBest([h.text for h in each], scores)


class Request(Settings):
    lines: list[Text | NBestList] = Field(examples=[["天气预抱说明天有大雨"]], fail_fast=True)
    terms: list[Text] | None = Field(
        None, description="In place of the service's own", examples=[[]]
    )
    context: bool = Field(False, description="Take the lines as one document")
    min_confidence: Share | None = Field(None, examples=[None])
    also: list[list[Text]] = Field(
        [],
        max_length=MOST_TRANSCRIPTS,
        description="Other transcripts of the same speech",
        examples=[[]],
    )
    references: list[Text] = Field([], description="Texts on the same subject", examples=[[]])
    drop_hallucinations: bool = Field(False, description="Remove them, rather than suggest it")
    llm: bool = Field(False, description="Ask the LLM that the service was started with")


class Results(BaseModel):
    results: list[Correction]


def _known_format(name: str) -> str:
    if name not in (names := [name for name in READERS if name != "espnet"]):
        raise ValueError(f"use one of {', '.join(names)}")
    return name


class FileRequest(Settings):
    """The fields mean what the command's options of those names mean."""

    file: UploadFile
    terms: list[UploadFile] = Field([], description="In place of the service's own")
    also: list[UploadFile] = Field([], max_length=MOST_TRANSCRIPTS)
    references: list[UploadFile] = Field([], description="Documents on the same subject")
    drop_hallucinations: bool = False
    llm: bool = False
    format: Annotated[str, AfterValidator(_known_format)] | None = None
    field: str | None = None
    encoding: str = Field("utf-8", pattern=r"^[\w-]+$")
    context: bool | None = None
    min_confidence: Share | None = None


def _check_size(lines: int, characters: int) -> None:
    if lines > MOST_LINES or characters > MOST_CHARACTERS:
        most = f"{MOST_LINES:,} lines and {MOST_CHARACTERS:,} characters"
        raise HTTPException(413, f"a request holds at most {most}; split it")


def _llm_for(request: Request | FileRequest, llm: Llm | None) -> Llm | None:
    """Only whoever starts the service says where text may be sent."""
    if request.llm and not llm:
        raise AsrfixError("llm: the service was started without --llm")
    return llm if request.llm else None


def _file_steps(
    request: FileRequest, corrector: Corrector, llm: Llm | None
) -> Iterator[list[Corrected]]:
    """Read all that was sent, so that no copy outlasts this call."""
    with TemporaryDirectory() as name, by_name(folder := Path(name)):
        path = write_upload(request.file, folder)
        source = Input(path, request.format, request.field, check_encoding(request.encoding))
        blocks = list(read_blocks(source))
        lines = [t.nbest or t.text for block in blocks for t in block.transcripts]
        paths = [
            write_upload(each, folder / "also" / str(i)) for i, each in enumerate(request.also)
        ]
        also = {f"also[{i}] {p.name}": read_other(p, source) for i, p in enumerate(paths)}
        lines += (row.text for rows in also.values() for row in rows)
        _check_size(len(lines), characters_in(lines))
        uploads: dict[Role, list[UploadFile]] = {
            "terms": request.terms,
            "references": request.references,
        }
        files = {
            role: [write_upload(each, folder / role / str(i)) for i, each in enumerate(its)]
            for role, its in uploads.items()
        }
        corrector = with_threshold(corrector, request.min_confidence)
        by_file = file_corrector(corrector, files, request.context)
        asked, drop = _llm_for(request, llm), request.drop_hallucinations
        return replace(by_file, also=also, llm=asked, drop_hallucinations=drop).correct(blocks)


def service_routes(corrector: Corrector, llm: Llm | None = None) -> APIRouter:
    batcher, routes = Batcher(corrector), APIRouter(responses=_REFUSALS)
    # This only documents the token, which the guard checks.
    secured = [Depends(HTTPBearer(auto_error=False))]

    @routes.get("/", include_in_schema=False)
    async def docs() -> RedirectResponse:
        return RedirectResponse("docs")

    @routes.post("/v1/correct", dependencies=secured)
    async def correct(request: Request) -> Results:
        """Correct lines and n-best lists. Offsets count code points of the input."""
        lines: list[str | NBest] = []
        for number, line in enumerate(request.lines):
            try:
                lines.append(line if isinstance(line, str) else line.parsed())
            except AsrfixError as error:
                raise AsrfixError(f"lines.{number}: {error}") from error
        sent = [*lines, *chain(*request.also), *request.references]
        _check_size(len(sent), characters_in(sent))
        options = Options(
            terms=None if request.terms is None else tuple(request.terms),
            context=request.context,
            min_confidence=request.min_confidence,
            also=tuple(map(tuple, request.also)),
            llm=_llm_for(request, llm),
            references=tuple(request.references),
            drop_hallucinations=request.drop_hallucinations,
        )
        return Results(results=await batcher.correct(lines, options))

    @routes.post("/v1/correct/file", dependencies=secured, response_class=Response)
    async def correct_file(
        request: Annotated[FileRequest, Form(media_type="multipart/form-data")],
    ) -> Response:
        """Return the file with only its edited characters changed."""
        steps = await asyncio.to_thread(_file_steps, request, corrector, llm)
        corrected = ((each.block, each.edits) for each in await batcher.collect(steps))
        content = await asyncio.to_thread(rewritten, corrected, request.encoding)
        return download(plain_name(request.file.filename), content)

    return routes
