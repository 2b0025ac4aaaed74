"""Live's second process. Whole tables, plug-ins and upkeep run here, so that none can hold back the days."""

import multiprocessing
import os
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Self

from footfall.dbt.graph import WHOLE_STAGES
from footfall.errors import FootfallError
from footfall.ledger import builds
from footfall.live.troubles import Troubles, log_attempt, start_logging
from footfall.plugins.delivery import deliver, plugins_with_calls
from footfall.privacy.forget import finish_erasures
from footfall.processes import settle_in_as_child
from footfall.processing.drain import drain
from footfall.storage.worker import reap
from footfall.upkeep import tidy_up
from footfall.workspace import Workspace

_TICK_SECONDS = 0.5
_UPKEEP_SECONDS = 5
_ERASURE_SECONDS = 60
"""Requests gather for this long, since a pass costs the same for one person as for a thousand."""
_LONGEST_REST_SECONDS = 10
_NICENESS = 15


class Background:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def __enter__(self) -> Self:
        self._start()
        return self

    def __exit__(self, *_error: object) -> None:
        # Whatever it was doing is uncommitted, and stays queued. A stuck plug-in or model must not hold up a stop.
        self._process.kill()
        self._process.join()
        reap(self._workspace)

    def keep_alive(self) -> None:
        if not self._process.is_alive():
            self._start()

    def _start(self) -> None:
        self._process = multiprocessing.get_context("spawn").Process(
            target=_work, args=[self._workspace.root], daemon=True
        )
        self._process.start()


def _work(root: Path) -> None:
    settle_in_as_child()
    os.nice(_NICENESS)
    start_logging()
    workspace = Workspace(root, entry_point="live", needs_settings=False)
    callers: dict[str, threading.Thread] = {}

    def last_changes() -> object:
        with workspace.ledger.read() as tx:
            return tx.get(builds.CHANGED_IN)

    def build_whole_tables() -> None:
        workspace.reload_settings()
        started, before = time.monotonic(), last_changes()
        drain(workspace, WHOLE_STAGES, wait=False, on_attempt=log_attempt)
        # Resting twice as long leaves the processors to the days when input never stops.
        if last_changes() != before:
            time.sleep(min(2 * (time.monotonic() - started), _LONGEST_REST_SECONDS))

    def erase() -> None:
        workspace.reload_settings()
        if errors := finish_erasures(workspace).errors:
            raise FootfallError(errors[0])

    def call_plugins() -> None:
        workspace.reload_settings()
        for plugin in plugins_with_calls(workspace) - callers.keys():
            callers[plugin] = _repeat(partial(deliver, workspace, plugin, wait=False), _TICK_SECONDS)

    _repeat(build_whole_tables, _TICK_SECONDS)
    _repeat(erase, _ERASURE_SECONDS)
    _repeat(call_plugins, _TICK_SECONDS)
    _repeat(lambda: tidy_up(workspace), _UPKEEP_SECONDS).join()


def _repeat(job: Callable[[], None], pause_seconds: float) -> threading.Thread:
    def for_ever() -> None:
        troubles = Troubles()
        while True:
            with troubles.survived():
                job()
            time.sleep(pause_seconds)

    thread = threading.Thread(target=for_ever, daemon=True)
    thread.start()
    return thread
