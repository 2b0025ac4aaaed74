"""A step that waits for any worker, as its run sees it. It always comes to an end, whatever happens to the workers."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from footfall.cluster import running_workers
from footfall.cluster.claims import Claim
from footfall.errors import FootfallError, LedgerLostError
from footfall.workspace import Workspace

_MOST_LOSSES = 2
"""A step that runs its worker out of memory must not take down all the others in turn."""
_MOST_POLLS_WITHOUT_WORKERS = 2
"""After PostgreSQL has restarted, the first poll finds nobody."""
_REMEDY = "Nothing is lost: start `footfall worker` if none is running, and re-execute the run."


class WatchedStep:
    _heartbeat: str
    _seen_at: float

    def __init__(
        self, workspace: Workspace, send: Callable[[], tuple[Any, Claim]], warn: Callable[[str], None]
    ) -> None:
        """`send` puts a new message on the queue, and returns Celery's result for it and its claim."""
        self._workspace, self._send, self._warn = workspace, send, warn
        self._losses = self._polls_without_workers = 0
        self._is_cancelled = False
        self._failure: str | None = None
        self._queue()

    def has_ended(self) -> bool:
        if self._failure or self._result.ready():
            return True
        # By this process's clock alone, so the machines' clocks need not agree.
        now = time.monotonic()
        if (heartbeat := self._claim.last_heartbeat()) != self._heartbeat:
            self._heartbeat, self._seen_at = heartbeat, now
        elif now - self._seen_at > self._workspace.settings.processing.lease_seconds:
            self._recover()
        return self._failure is not None

    def cancel(self) -> None:
        """A worker that has begun is left to finish."""
        self._is_cancelled = True
        if self._claim.withdraw():
            self._failure = "The run was terminated before a worker took this step."

    def events(self) -> list[str]:
        if self._failure:
            raise FootfallError(self._failure)
        return list(self._result.get())

    def _queue(self) -> None:
        self._result, self._claim = self._send()
        self._heartbeat, self._seen_at = "", time.monotonic()

    def _recover(self) -> None:
        """Even an unclaimed message is sent anew: a dying worker or a restart of Redis may have lost it."""
        lost = self._heartbeat.rpartition(" ")[0]
        if not lost and not self._claim.withdraw():
            return
        self._losses += bool(lost)
        with suppress(LedgerLostError), self._workspace.ledger.read() as tx:
            has_workers = bool(set(running_workers.names(tx)) - {lost})
            self._polls_without_workers = 0 if has_workers else self._polls_without_workers + 1
        if self._is_cancelled:
            self._failure = "The run was terminated, and this step's worker was lost."
        elif self._losses == _MOST_LOSSES:
            self._failure = f"The worker {lost} was lost, the second in this step. Is it short of memory? {_REMEDY}"
        elif self._polls_without_workers == _MOST_POLLS_WITHOUT_WORKERS:
            self._failure = f"No worker is running. {_REMEDY}"
        else:
            if lost:
                self._warn(f"The worker {lost} was lost. This step waits for another.")
            self._queue()
