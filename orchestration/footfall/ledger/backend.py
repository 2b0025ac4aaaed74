"""What the ledger needs of a database."""

from contextlib import AbstractContextManager
from typing import Any, Protocol

import sqlalchemy as sa
from filelock import Timeout

LIVE_LOCK = "live"
"""One `footfall live` runs on a workspace at a time."""


class Lock(Protocol):
    """`acquire` raises `filelock.Timeout` if it is still held by another after the timeout."""

    def acquire(self, timeout: float | None = None) -> AbstractContextManager[Any]: ...

    def __enter__(self) -> Any: ...

    def __exit__(self, kind: Any, error: Any, trace: Any, /) -> None: ...


def is_held(lock: Lock) -> bool:
    try:
        with lock.acquire(timeout=0):
            return False
    except Timeout:
        return True


class Backend(Protocol):
    name: str
    """For messages. It holds no password."""
    engine: sa.Engine

    def now(self, db: sa.Connection) -> float:
        """On the one clock that all who use the ledger share."""

    def transaction(self, is_read: bool) -> AbstractContextManager[sa.Connection]: ...

    def migrating(self) -> AbstractContextManager[sa.Connection]:
        """A transaction that no other process is in."""

    def lock(self, name: str) -> Lock: ...

    def wipe_freed_space(self) -> None:
        """Leave no deleted byte in the database's files, as far as it allows."""
