"""Serves the pages on loopback."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st
import uvicorn
from starlette.middleware import Middleware
from streamlit.web.bootstrap import load_config_options

from footfall.dashboard import charts, shell
from footfall.dashboard.guard import LOOPBACK, LocalOnly, listen
from footfall.dashboard.preloading import preloading
from footfall.dashboard.static_files import Uncompressed

# These go before any Streamlit settings that the user has for other apps.
_OPTIONS = {
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "minimal",
    "global.developmentMode": False,
    "logger.level": "warning",
    "runner.magicEnabled": False,
    "runner.postScriptGC": False,
    "server.address": LOOPBACK,
    "server.baseUrlPath": "",
    "server.fileWatcherType": "none",
    "server.headless": True,
    "theme.base": "light",
    "theme.font": "sans-serif",
    "theme.baseFontSize": 15,
    "theme.primaryColor": charts.MAIN,
    "theme.backgroundColor": "#f5f6f8",
    "theme.secondaryBackgroundColor": "#ffffff",
    "theme.textColor": charts.INK,
    "theme.borderColor": "#d9dde3",
    "theme.showWidgetBorder": True,
}


def serve(root: Path, port: int, on_listening: Callable[[str], None]) -> None:
    """Runs until it is interrupted."""
    with listen(port) as listener, preloading(root):
        load_config_options({**_OPTIONS, "server.port": port})
        app = st.App(
            Path(__file__).with_name("script.py"),
            secrets={shell.WORKSPACE_KEY: str(root)},
            middleware=[Middleware(LocalOnly), Middleware(Uncompressed)],
        )
        charts.warm_up()
        on_listening(f"http://{LOOPBACK}:{port}")
        config = uvicorn.Config(app, log_level="warning", ws="websockets-sansio", timeout_graceful_shutdown=2)
        uvicorn.Server(config).run([listener])
