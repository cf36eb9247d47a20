"""The page, and the endpoints that only it calls."""

import mimetypes
from pathlib import Path
from typing import Annotated, Any, get_args

from fastapi import APIRouter, Body, Depends, HTTPException, Response, UploadFile
from fastapi.responses import FileResponse, JSONResponse
from pydantic import NonNegativeInt

from asrfix.settings import Settings
from asrfix.web.evidence import Role
from asrfix.web.review.decisions import Decision
from asrfix.web.review.document import Document, Progress
from asrfix.web.review.workspace import Workspace
from asrfix.web.uploads import download, plain_name

_ASSETS = {path.name: path for path in (Path(__file__).parents[1] / "static").iterdir()}
# Python's own table, since a Windows registry may call scripts plain text.
_TYPES = mimetypes.MimeTypes()
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; media-src 'self' blob:; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class Retyping(Settings):
    cue: NonNegativeInt
    marks: list[Decision]
    typed: str
    phrases: list[str]


def review_routes(workspace: Workspace) -> APIRouter:
    routes = APIRouter(include_in_schema=False)
    Opened = Annotated[Document, Depends(workspace.document)]
    one = "/v1/reviews/{review}"

    @routes.get("/")
    @routes.get("/static/{name}")
    async def asset(name: str = "index.html") -> FileResponse:
        if name not in _ASSETS:
            raise HTTPException(404)
        return FileResponse(_ASSETS[name], headers=_HEADERS, media_type=_TYPES.guess_type(name)[0])

    @routes.get("/v1/reviews")
    def recent() -> list[dict[str, Any]]:
        return [
            {"id": review, "name": folder.name, "time": folder.path.stat().st_mtime}
            for review, folder in workspace.store.folders().items()
        ]

    @routes.post("/v1/reviews")
    def add(file: UploadFile) -> str:
        return workspace.add(plain_name(file.filename), file.file.read())

    @routes.get(one)
    def read(review: str, document: Opened) -> JSONResponse:
        cues = [
            {"text": cue.text, "times": cue.times, "speaker": cue.speaker, "line": cue.line}
            for cue in document.cues
        ]
        audio = workspace.audio_of(review)
        return JSONResponse(
            {
                "name": document.name,
                "cues": cues,
                "audio": audio and audio.name,
                "replaceable": bool(workspace.replaceable(review)),
            }
        )

    @routes.delete(one)
    def forget(review: str) -> None:
        workspace.forget(review)

    @routes.get(f"{one}/audio")
    def audio(review: str) -> FileResponse:
        if not ((path := workspace.audio_of(review)) and path.is_file()):
            raise HTTPException(404)
        return FileResponse(path)

    @routes.get(f"{one}/progress")
    def progress(document: Opened) -> Progress:
        return document.progress

    @routes.get(f"{one}/marks")
    def marks(document: Opened) -> JSONResponse:
        return JSONResponse(document.marks)

    @routes.post(f"{one}/correction")
    def correct_again(document: Opened) -> None:
        workspace.correct(document)

    @routes.get(f"{one}/files")
    def files(document: Opened) -> list[dict[str, Any]]:
        return [
            {"role": role, "name": path.name, "removable": path in attached}
            for role in get_args(Role)
            for attached in [document.folder.attached(role)]
            for path in [*workspace.evidence.get(role, ()), *attached]
        ]

    @routes.post(f"{one}/files/{{role}}")
    def attach(document: Opened, role: Role, file: UploadFile) -> None:
        workspace.attach(document, role, file)

    @routes.delete(f"{one}/files/{{role}}/{{name}}")
    def detach(document: Opened, role: Role, name: str) -> None:
        (document.folder.path / role / plain_name(name)).unlink(missing_ok=True)
        workspace.correct(document)

    @routes.get(f"{one}/steps")
    def steps(document: Opened) -> JSONResponse:
        return JSONResponse(document.folder.steps())

    @routes.put(f"{one}/steps/{{step}}")
    def add_step(document: Opened, step: str, decisions: list[Decision]) -> None:
        document.folder.add_step(step, decisions)

    @routes.delete(f"{one}/steps/{{step}}")
    def remove_step(document: Opened, step: str) -> None:
        document.folder.remove_step(step)

    @routes.post(f"{one}/retyping")
    def retype(document: Opened, line: Retyping) -> list[Decision]:
        return document.retype(line.cue, line.marks, line.typed, line.phrases)

    @routes.post(f"{one}/sound-alikes")
    def sound_alikes(document: Opened, terms: Annotated[list[str], Body()]) -> JSONResponse:
        return JSONResponse(list(document.sound_alikes(terms)))

    @routes.post(f"{one}/copy")
    def copy(document: Opened, shown: list[Decision]) -> Response:
        return download(document.name, document.rewritten(shown))

    @routes.post(f"{one}/replacement")
    def replace(review: str, shown: list[Decision], decided: list[Decision]) -> None:
        workspace.replace(review, shown, decided)

    return routes
