"""The HTTP endpoint: `POST /sources/<source>` with a bearer token."""

import asyncio
import gzip
import hmac
import socket
import threading
import uuid
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from footfall.errors import FootfallError, UsageError
from footfall.ingest.inputs import RefusedFileError
from footfall.ingest.reading.content import GZIP_MAGIC, is_binary
from footfall.ingest.rejects import list_rejects
from footfall.live.intake import Intake, ReusedKeyError
from footfall.live.troubles import log
from footfall.settings.environment import TOKEN_VARIABLE, secret
from footfall.storage.faults import explain
from footfall.workspace import Workspace

_SHORTEST_TOKEN = 8
_BODY_SECONDS = 120
_MOST_CONNECTIONS = 256


class Endpoint:
    def __init__(self, workspace: Workspace, address: str) -> None:
        token = secret(TOKEN_VARIABLE)
        if token is None or len(token) < _SHORTEST_TOKEN:
            raise UsageError(
                f"--listen needs a bearer token. Set {TOKEN_VARIABLE} to {_SHORTEST_TOKEN} or more random characters."
            )
        self._token = token.encode()
        self._workspace = workspace
        self._host, self._port = _host_and_port(address)

    @contextmanager
    def serving(self, on_commit: Callable[[], None]) -> Iterator[None]:
        """Requests in flight are answered before this ends."""
        try:
            family = socket.AF_INET6 if ":" in self._host else socket.AF_INET
            listener = socket.create_server((self._host, self._port), family=family)
        except OSError as error:
            raise FootfallError(f"Cannot listen on {self._host}:{self._port}: {error.strerror}.") from None
        self._intake = Intake(self._workspace, on_commit)
        app = Starlette(
            routes=[Route("/sources/{source}", self._collect, methods=["POST"])],
            exception_handlers={HTTPException: _as_json},
        )
        config = uvicorn.Config(
            app, log_config=None, server_header=False, limit_concurrency=_MOST_CONNECTIONS, timeout_graceful_shutdown=10
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=[[listener]], name="http")
        thread.start()
        log.info("Listening on http://%s:%d/sources/<source>", *listener.getsockname()[:2])
        try:
            yield
        finally:
            server.should_exit = True
            thread.join()

    async def _collect(self, request: Request) -> JSONResponse:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not hmac.compare_digest(token.strip().encode("latin-1"), self._token):
            raise HTTPException(
                401, "Send the token as `Authorization: Bearer <token>`.", {"WWW-Authenticate": "Bearer"}
            )
        source = request.path_params["source"]
        body = self._workspace.scratch / f"http-{uuid.uuid4().hex}"
        try:
            self._workspace.settings.source(source)
            await self._receive(request, body)
            receipt = await self._intake.submit(source, body, request.headers.get("idempotency-key"))
        except ReusedKeyError as error:
            raise HTTPException(422, str(error)) from None
        except (UsageError, RefusedFileError) as error:
            raise HTTPException(400, str(error)) from None
        except HTTPException:
            raise
        except Exception as error:
            log.error("A request could not be stored. %s", explain(error) or repr(error))
            raise HTTPException(
                503, "The records could not be stored. Send them again later.", {"Retry-After": "30"}
            ) from None
        finally:
            body.unlink(missing_ok=True)
        answer: dict[str, object] = {"delivery_id": receipt.delivery_id, **receipt.counts}
        if rejected := receipt.counts["rejected"]:
            rejects = await asyncio.to_thread(lambda: list(list_rejects(self._workspace, 10, receipt.delivery_id)))
            answer["rejects"] = [{"line": reject.line, "reason": reject.reason} for reject in rejects]
            if rejected == sum(receipt.counts.values()):
                return JSONResponse({"error": "Every record was rejected.", **answer}, 400)
        return JSONResponse(answer, 202)

    async def _receive(self, request: Request, body: Path) -> None:
        megabytes = self._workspace.settings.live.max_body_mb
        limit = int(megabytes * (1 << 20))
        too_large = HTTPException(413, f"The limit for a body is {megabytes:g} MB, before and after decompression.")
        if request.headers.get("content-encoding", "identity").lower() not in ("identity", "gzip"):
            raise HTTPException(400, "Send the body as it is, or with `Content-Encoding: gzip`.")
        if int(request.headers.get("content-length", 0)) > limit:
            raise too_large
        try:
            async with asyncio.timeout(_BODY_SECONDS):
                with body.open("wb") as file:
                    async for chunk in request.stream():
                        file.write(chunk)
                        if file.tell() > limit:
                            raise too_large
        except (TimeoutError, ClientDisconnect):
            raise HTTPException(400, "The body did not arrive in full.") from None
        if not await asyncio.to_thread(_unpack, body, limit):
            raise too_large


def _unpack(body: Path, limit: int) -> bool:
    """Leaves the body as plain text. False if that would pass the limit."""
    with body.open("rb") as file:
        is_packed = file.read(len(GZIP_MAGIC)) == GZIP_MAGIC
    if is_packed:
        try:
            with gzip.open(body) as packed:
                plain = packed.read(limit + 1)
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise HTTPException(400, "The body is a truncated or damaged gzip stream.") from None
        if len(plain) > limit:
            return False
        body.write_bytes(plain)
    # These formats have compression of their own, which would slip past the limit.
    if is_binary(body):
        raise HTTPException(400, "Send JSON, JSON Lines or CSV. Parquet and Excel files go to landing/.")
    return True


async def _as_json(_request: Request, error: Exception) -> JSONResponse:
    assert isinstance(error, HTTPException)
    return JSONResponse({"error": error.detail}, error.status_code, error.headers)


def _host_and_port(address: str) -> tuple[str, int]:
    host, _, port = address.rpartition(":")
    if not port.isdecimal() or int(port) > 65535:
        raise UsageError(f'--listen takes PORT or HOST:PORT, not "{address}".')
    return host.strip("[]") or "127.0.0.1", int(port)
