"""The workers that are running, as the ledger knows them by their heartbeats."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from footfall.errors import FootfallError
from footfall.ledger.database import Transaction
from footfall.workspace import Workspace

_ROSTER = "cluster_workers"


def on_duty(tx: Transaction) -> list[str]:
    """Each name is also that of the worker's own queue."""
    return sorted(name for name, expires_at in tx.get(_ROSTER, {}).items() if expires_at > tx.now)


@contextmanager
def listed(workspace: Workspace, name: str) -> Iterator[None]:
    lease_seconds, stopped = workspace.settings.processing.lease_seconds, threading.Event()

    def list_for(seconds: float) -> None:
        with suppress(FootfallError), workspace.ledger.write() as tx:
            others = {other: tx.get(_ROSTER)[other] for other in on_duty(tx)}
            tx.set(_ROSTER, {**others, name: tx.now + seconds})

    def beat() -> None:
        while not stopped.wait(lease_seconds / 4):
            list_for(lease_seconds)

    list_for(lease_seconds)
    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()
        list_for(0)
