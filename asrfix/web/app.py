"""The app that `asrfix serve` and `asrfix review` share, and the server that runs it."""

import os
import re
import signal
import socket
from collections.abc import Callable

import uvicorn
from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi_offline import FastAPIOffline

from asrfix import __version__
from asrfix.errors import AsrfixError, one_line
from asrfix.web.guard import Guard, Limits, is_loopback

# pydantic names a union's member by its type, among the keys that lead to a bad value.
_UNION_MEMBER = re.compile(r"constrained-str|[A-Z]\w+")


def _problem(status: int, describe: Callable[..., str]) -> Callable[..., JSONResponse]:
    def answer(_: Request, error: Exception) -> JSONResponse:
        return JSONResponse({"detail": describe(error)}, status)

    return answer


def _invalid(error: RequestValidationError) -> str:
    # Of a union's complaints, the deepest is about the member that was meant.
    problem = max(error.errors(), key=lambda each: len(each["loc"]))
    keys = map(str, problem["loc"][1:] or problem["loc"])
    place = ".".join(key for key in keys if not _UNION_MEMBER.fullmatch(key))
    hint = "; send JSON, as application/json" if isinstance(problem["input"], bytes) else ""
    return f"{place.encode(errors='replace').decode()}: {problem['msg']}{hint}"


def create_app(routes: APIRouter) -> FastAPI:
    """Every error is answered as `{"detail": one line}`."""
    app = FastAPIOffline(
        title="asrfix",
        summary="Correct a speech recogniser's text.",
        version=__version__,
        redoc_url=None,
    )
    app.add_exception_handler(RequestValidationError, _problem(422, _invalid))
    app.add_exception_handler(AsrfixError, _problem(422, one_line))
    app.add_exception_handler(OSError, _problem(500, one_line))
    app.add_exception_handler(Exception, _problem(500, lambda _: "a bug; see the server's log"))

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok", "version": __version__}

    app.include_router(routes)
    return app


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port < 2**16:
        raise AsrfixError(f"a port is from 0 to 65535, not {port}")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise AsrfixError(f"cannot listen on {host}:{port} ({cause}); choose another") from error
    # asyncio does this only for its own sockets, and without it each answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def create_server(
    app: FastAPI, listener: socket.socket, token: str | None, limits: Limits
) -> uvicorn.Server:
    guarded = Guard(app, token, is_loopback(listener.getsockname()[0]), limits)
    # An access log would hold file names and tokens.
    config = uvicorn.Config(guarded, log_config=None, access_log=False, lifespan="off", ws="none")
    return uvicorn.Server(config)


def run_until_stopped(server: uvicorn.Server, listener: socket.socket) -> None:
    """SIGTERM and Ctrl-C stop it once its requests are answered, which is no failure."""
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, server.handle_exit)
    server.run([listener])
