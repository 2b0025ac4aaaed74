"""Serves Streamlit's own scripts and fonts."""

from pathlib import Path

import streamlit
from starlette.middleware.exceptions import ExceptionMiddleware
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send


class Uncompressed:
    """Streamlit's compression fails on fonts and images with a recent Starlette, and only costs time on loopback."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._files = ExceptionMiddleware(StaticFiles(directory=Path(streamlit.__file__).with_name("static")))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_static = scope["type"] == "http" and scope["path"].startswith(("/static/", "/favicon."))
        await (self._files if is_static else self._app)(scope, receive, send)
