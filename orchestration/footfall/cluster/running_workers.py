"""The workers that are running, as the ledger knows them by their heartbeats."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from footfall.errors import FootfallError
from footfall.heartbeat import heartbeat
from footfall.ledger.database import Transaction
from footfall.workspace import Workspace

_RUNNING_WORKERS = "cluster_workers"


def names(tx: Transaction) -> list[str]:
    """Each name is also that of the worker's own queue."""
    return sorted(name for name, expires_at in tx.get(_RUNNING_WORKERS, {}).items() if expires_at > tx.now)


@contextmanager
def listed(workspace: Workspace, name: str) -> Iterator[None]:
    lease_seconds = workspace.settings.processing.lease_seconds

    def list_for(seconds: float) -> None:
        with suppress(FootfallError), workspace.ledger.write() as tx:
            others = {other: tx.get(_RUNNING_WORKERS)[other] for other in names(tx)}
            tx.set(_RUNNING_WORKERS, {**others, name: tx.now + seconds})

    list_for(lease_seconds)
    try:
        with heartbeat(lambda: list_for(lease_seconds), lease_seconds / 4):
            yield
    finally:
        list_for(0)
