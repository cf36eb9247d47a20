"""What every request passes before the app sees it: who may ask, and how much."""

import asyncio
import logging
import secrets
import traceback
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LINGER_SECONDS = 2
_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Limits:
    """`held_bytes` and `requests` count all that has arrived and is not yet answered."""

    body_bytes: int = 16_000_000
    held_bytes: int = 64_000_000
    requests: int = 256
    body_seconds: float = 30


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def _busy() -> HTTPException:
    return HTTPException(503, "the queue is full; try again shortly", {"Retry-After": "1"})


class Guard:
    """ASGI middleware. `token` protects all under /v1/, and `local` says that we bind loopback."""

    def __init__(self, app: ASGIApp, token: str | None, local: bool, limits: Limits) -> None:
        self._app, self._token, self._local, self._limits = app, token, local, limits
        self._held = self._requests = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, chunks = Request(scope, receive), []
        try:
            self._check_sender(request)
            async for chunk in self._body(request):
                self._held += len(chunk)
                chunks.append(chunk)
            # A full queue must not fail the health check.
            if self._requests >= self._limits.requests and request.method != "GET":
                raise _busy()
            await self._answer(scope, chunks, receive, send)
        except HTTPException as refusal:
            await _refuse(refusal, receive, send)
        except ClientDisconnect:
            pass
        finally:
            self._held -= sum(map(len, chunks))

    def _check_sender(self, request: Request) -> None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            name = ""
        # Another name for this address is how a web page reaches a local service.
        if self._local and not is_loopback(name):
            raise HTTPException(403, "the Host header must be localhost or a loopback address")
        if origin not in (None, f"http://{host}", f"https://{host}"):
            raise HTTPException(403, "requests from other sites' pages are refused")
        if self._token and request.scope["path"].startswith("/v1/"):
            bearer = request.headers.get("authorization", "").partition(" ")[2]
            # An <audio> element cannot send a header.
            given = bearer or request.query_params.get("token", "")
            if not secrets.compare_digest(given.encode(), self._token.encode()):
                problem = "the token is missing or wrong; send `Authorization: Bearer TOKEN`"
                raise HTTPException(401, problem, {"WWW-Authenticate": "Bearer"})

    async def _body(self, request: Request) -> AsyncIterator[bytes]:
        limits, size = self._limits, 0
        too_large = f"a request holds at most {limits.body_bytes:,} bytes; split it"
        if int(request.headers.get("content-length", 0)) > limits.body_bytes:
            raise HTTPException(413, too_large)
        try:
            async with asyncio.timeout(limits.body_seconds):
                async for chunk in request.stream():
                    if (size := size + len(chunk)) > limits.body_bytes:
                        raise HTTPException(413, too_large)
                    if self._held + len(chunk) > limits.held_bytes:
                        raise _busy()
                    yield chunk
        except TimeoutError:
            raise HTTPException(408, f"the body took over {limits.body_seconds:g} s") from None

    async def _answer(
        self, scope: Scope, chunks: list[bytes], receive: Receive, send: Send
    ) -> None:
        """Run the app, and cancel it if the client leaves."""
        body: asyncio.Queue[Message] = asyncio.Queue()
        body.put_nowait({"type": "http.request", "body": b"".join(chunks)})
        answered = False

        async def noting(message: Message) -> None:
            nonlocal answered
            answered = "body" in message and not message.get("more_body")
            await send(message)

        self._requests += 1
        work = asyncio.ensure_future(self._app(scope, body.get, noting))
        leaving = asyncio.ensure_future(receive())
        try:
            await asyncio.wait([work, leaving], return_when=asyncio.FIRST_COMPLETED)
            if answered or work.done():
                await work
        except Exception as error:
            log_failure(error)
        finally:
            self._requests -= 1
            work.cancel()
            leaving.cancel()


def log_failure(error: Exception) -> None:
    """Say where it happened. The exception's message could quote a transcript."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    _logger.error("%s%s", frames, type(error).__name__)


async def _refuse(refusal: HTTPException, receive: Receive, send: Send) -> None:
    headers = {"Connection": "close", **(refusal.headers or {})}
    response = JSONResponse({"detail": refusal.detail}, refusal.status_code, headers)
    start = {"status": response.status_code, "headers": response.raw_headers}
    await send({"type": "http.response.start", **start})
    await send({"type": "http.response.body", "body": response.body, "more_body": True})
    # Closing on a client that is still sending would lose it the answer.
    with suppress(TimeoutError):
        async with asyncio.timeout(_LINGER_SECONDS):
            while (await receive()).get("more_body"):
                pass
    await send({"type": "http.response.body"})
