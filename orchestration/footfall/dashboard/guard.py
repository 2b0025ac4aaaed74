"""Keeps the report pages and Dagster's UI to this machine: other sites cannot read, call or frame them."""

import re
import socket

from starlette.datastructures import Headers, MutableHeaders, QueryParams
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from footfall.errors import FootfallError

LOOPBACK = "127.0.0.1"
# Any port, since an SSH tunnel may change it.
_LOCAL_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: ws://{host}; frame-ancestors 'none'"


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]
        raise FootfallError(f"Port {port} cannot be used: {reason}. Choose another with --port.") from None


class LocalOnly:
    """Streamlit and Dagster take any host name, and Dagster any origin.

    Streamlit asks the internet for its own address when it meets a strange one.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        headers = Headers(scope=scope)

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                # Appended, because a browser enforces each policy that it gets, and Dagster sends one too.
                policy = _POLICY.format(host=headers["host"])
                MutableHeaders(scope=message).append("Content-Security-Policy", policy)
                MutableHeaders(scope=message)["X-Frame-Options"] = "DENY"
            await send(message)

        if (refusal := _refusal(scope, headers)) is None:
            await self._app(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await PlainTextResponse(refusal, 403)(scope, receive, send)


def _refusal(scope: Scope, headers: Headers) -> str | None:
    host, is_get = headers.get("host", ""), scope.get("method") == "GET"
    if not _LOCAL_HOST.fullmatch(host):
        return f"Open this page at {LOOPBACK} or localhost."
    # An image or a script tag sends no Origin. Another port of this machine is "same-site", and as foreign as any.
    is_from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
    is_link = is_get and headers.get("sec-fetch-dest") == "document"
    if headers.get("origin") not in (None, f"http://{host}") or (is_from_elsewhere and not is_link):
        return "Requests from other sites are refused."
    # Dagster would run it, and an older browser does not say which site a GET comes from.
    if is_get and "/graphql" in scope["path"] and "mutation" in QueryParams(scope["query_string"]).get("query", ""):
        return "Send a mutation with POST."
    return None
