"""The live loop: ingests what lands, builds the changed days, and publishes."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import watchfiles
from filelock import Timeout

from footfall.dbt.report import Attempt
from footfall.errors import FootfallError
from footfall.ingest.landing import ingest_landing
from footfall.ingest.report import IngestReport
from footfall.ledger.backend import LIVE_LOCK
from footfall.ledger.pool import Work
from footfall.live.background import Background
from footfall.live.troubles import Troubles, log, log_attempt
from footfall.live.warm_up import warm_up
from footfall.processing.drain import drain
from footfall.workspace import Workspace

_TICK_SECONDS = 1.0
"""Work also comes from other processes, and from folders that send no notifications."""


class Live:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._is_stopping = False
        self._has_news = threading.Event()
        self._troubles, self._ingest_troubles = Troubles(), Troubles()

    def wake(self) -> None:
        self._has_news.set()

    def stop(self) -> None:
        """The build in hand is finished and published first. Safe in a signal handler, since it takes no lock."""
        self._is_stopping = True

    @contextmanager
    def started(self) -> Iterator[None]:
        workspace = self.workspace
        workspace.create()
        with ExitStack() as stack:
            try:
                stack.enter_context(workspace.lock(LIVE_LOCK).acquire(timeout=1))
            except Timeout:
                raise FootfallError(f"`footfall live` is already running on {workspace.root}.") from None
            self._background = stack.enter_context(Background(workspace))
            stack.enter_context(self._watching())
            warm_up(workspace)
            yield

    def run(self) -> None:
        log.info("Watching %s", self.workspace.landing)
        while not self._is_stopping:
            self._has_news.clear()
            with self._troubles.survived():
                self._cycle()
            self._background.keep_alive()
            self._has_news.wait(_TICK_SECONDS)
        log.info("Stopped.")

    def _cycle(self) -> None:
        self.workspace.reload_settings()
        # Days are built even while a landing file has to wait, as for a damaged collection.
        with self._ingest_troubles.survived():
            self._log_ingest(ingest_landing(self.workspace, wait_to_settle=False))
        built: list[object] = []

        def should_stop() -> bool:
            # Between the scopes of a backlog, fresh input goes first.
            return self._is_stopping or (bool(built) and self._has_news.is_set())

        def on_attempt(attempt: Attempt) -> None:
            built.append(attempt)
            log_attempt(attempt)

        drain(self.workspace, [Work.DAY], wait=False, on_attempt=on_attempt, should_stop=should_stop)

    @contextmanager
    def _watching(self) -> Iterator[None]:
        done = threading.Event()

        def watch() -> None:
            for _ in watchfiles.watch(
                self.workspace.landing, watch_filter=None, debounce=200, step=10, stop_event=done
            ):
                self.wake()

        watcher = threading.Thread(target=watch, name="landing", daemon=True)
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()

    def _log_ingest(self, report: IngestReport) -> None:
        if report.delivered:
            log.info("Files read: %d. Rows: %s.", len(report.delivered), report.describe_counts())
        for note in report.notes:
            log.warning("%s", note)
        for path, reason in report.refused.items():
            log.warning("%s %s", path, reason)
