"""Gives one job the workspace to itself."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from footfall.ledger.schema import workers
from footfall.storage.worker import EXCLUSIVE, Worker, clear_away, reap, working_for
from footfall.workspace import Workspace

_POLL_SECONDS = 0.1


@contextmanager
def exclusively(workspace: Workspace, job: str) -> Iterator[Worker]:
    """New workers wait. Those in flight have one lease's time to finish, and then can no longer commit."""
    with Worker(workspace, job) as worker:
        with worker.commit() as tx:
            tx.set(EXCLUSIVE, worker.id)
        deadline = time.monotonic() + workspace.settings.processing.lease_seconds
        while (others := _others(worker)) and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
        for other in others:
            clear_away(workspace, other)
        token = working_for.set(worker.id)
        try:
            yield worker
        finally:
            working_for.reset(token)


def _others(worker: Worker) -> list[str]:
    reap(worker.workspace)
    with worker.workspace.ledger.read() as tx:
        return list(tx.db.scalars(sa.select(workers.c.id).where(workers.c.id != worker.id)))
