"""Serves Streamlit's own scripts and fonts."""

from pathlib import Path

import streamlit
from starlette.datastructures import MutableHeaders
from starlette.middleware.exceptions import ExceptionMiddleware
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_FOLDER = Path(streamlit.__file__).with_name("static")


class Uncompressed:
    """Streamlit's compression fails on fonts and images with a recent Starlette, and only costs time on loopback."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._files = ExceptionMiddleware(StaticFiles(directory=_FOLDER))
        # Left alone, the browser would begin on Plotly's megabytes only when the first chart's figures have come.
        scripts = _FOLDER.glob("static/js/PlotlyChart.*.js")
        self._preload = ", ".join(f"</static/js/{script.name}>; rel=modulepreload" for script in scripts)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"] if scope["type"] == "http" else ""

        async def send_with_hints(message: Message) -> None:
            if message["type"] == "http.response.start" and message["status"] == 200:
                if path.startswith("/static/"):
                    # Their names hold a hash of their content.
                    MutableHeaders(scope=message)["Cache-Control"] = "max-age=31536000, immutable"
                elif path == "/" and self._preload:
                    MutableHeaders(scope=message)["Link"] = self._preload
            await send(message)

        app = self._files if path.startswith(("/static/", "/favicon.")) else self._app
        await app(scope, receive, send_with_hints)
