"""A job's standing in the ledger: its leases, its scratch folder, and the right to commit."""

import shutil
import socket
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from typing import Self

import sqlalchemy as sa
from filelock import FileLock, Timeout
from sqlalchemy.exc import OperationalError

from footfall.errors import FootfallError, LeaseLostError
from footfall.heartbeat import heartbeat
from footfall.ledger import pool
from footfall.ledger.database import Transaction
from footfall.ledger.schema import files, workers
from footfall.workspace import Workspace

EXCLUSIVE = "exclusive_worker"
"""While this names a worker, no other starts, apart from those that work for it."""
working_for: ContextVar[str | None] = ContextVar("working_for", default=None)
_POLL_SECONDS = 0.2


class Worker:
    """While a worker lives, the files that it may read are kept and the files that it writes are left alone."""

    def __init__(self, workspace: Workspace, job: str) -> None:
        self.workspace = workspace
        self.id = uuid.uuid4().hex[:16]
        self.scratch = workspace.scratch / self.id
        self._job = job
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as cleanup:
            cleanup.callback(clear_away, self.workspace, self.id)
            while not self._sign_in(cleanup):
                time.sleep(_POLL_SECONDS)
                reap(self.workspace)
            seconds = self.workspace.settings.processing.lease_seconds / 4
            cleanup.enter_context(heartbeat(self._beat, seconds, OperationalError, FootfallError))
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_error: object) -> None:
        self._cleanup.close()

    @contextmanager
    def commit(self) -> Iterator[Transaction]:
        """A write transaction that fails if this worker's leases have passed to others."""
        with self.workspace.ledger.write() as tx:
            if not self._renew(tx):
                raise LeaseLostError("This process stalled past its lease, and its work was queued again.")
            yield tx

    def claim_paths(self, folder: str, count: int) -> list[str]:
        """New names in the store, noted first so that the files are found again if they are never committed."""
        paths = [f"{folder}/{uuid.uuid4().hex}.parquet" for _ in range(count)]
        with (self.scratch / "claimed").open("a", encoding="utf-8") as claimed:
            claimed.write("".join(f"{path}\n" for path in paths))
        return paths

    def _sign_in(self, cleanup: ExitStack) -> bool:
        with self.workspace.ledger.write() as tx:
            if tx.get(EXCLUSIVE) not in (None, working_for.get()):
                return False
            cleanup.enter_context(_sign_of_life(self.workspace, self.id))
            row = {"id": self.id, "host": socket.gethostname(), "job": self._job, "started_in": tx.revision}
            tx.db.execute(sa.insert(workers).values(**row, expires_at=self._expiry(tx), is_fenced=False))
        return True

    def _expiry(self, tx: Transaction) -> float:
        return tx.now + self.workspace.settings.processing.lease_seconds

    def _renew(self, tx: Transaction) -> bool:
        mine = sa.update(workers).where(workers.c.id == self.id, ~workers.c.is_fenced)
        return tx.db.execute(mine.values(expires_at=self._expiry(tx))).rowcount == 1

    def _beat(self) -> None:
        with self.workspace.ledger.write() as tx:
            self._renew(tx)


def reap(workspace: Workspace) -> None:
    """Free the leases of dead and stalled workers, and delete what the dead ones left half done."""
    with workspace.ledger.read() as tx:
        others = tx.db.execute(sa.select(workers)).all()
    for other in others:
        is_local = other.host == socket.gethostname()
        is_stalled = other.expires_at < tx.now
        if _has_exited(workspace, other.id) if is_local else is_stalled:
            clear_away(workspace, other.id)
        elif is_stalled and not other.is_fenced:
            with workspace.ledger.write() as fencing:
                _fence(fencing, other.id)


def _fence(tx: Transaction, worker_id: str) -> None:
    tx.db.execute(sa.update(workers).where(workers.c.id == worker_id).values(is_fenced=True))
    pool.release(tx, worker_id)
    if tx.get(EXCLUSIVE) == worker_id:
        tx.set(EXCLUSIVE, None)


def _sign_of_life(workspace: Workspace, worker_id: str) -> FileLock:
    """The system drops this lock when its process dies, so on one machine nobody waits for a lease to run out."""
    return FileLock(workspace.scratch / worker_id / "alive.lock", timeout=0, thread_local=False)


def _has_exited(workspace: Workspace, worker_id: str) -> bool:
    try:
        with _sign_of_life(workspace, worker_id):
            return True
    except Timeout:
        return False
    except FileNotFoundError:
        return True


def clear_away(workspace: Workspace, worker_id: str) -> None:
    scratch, claimed = workspace.scratch / worker_id, set()
    with suppress(FileNotFoundError):
        # A kill can cut the last line short.
        claimed = {line for line in (scratch / "claimed").read_text("utf-8").splitlines() if line.endswith(".parquet")}
    # Scratch goes first: on a full disk the ledger cannot be written until there is room.
    for entry in scratch.glob("*/"):
        shutil.rmtree(entry, ignore_errors=True)
    with workspace.ledger.write() as tx:
        _fence(tx, worker_id)
        committed = {row["path"] for row in tx.among(sa.select(files.c.path), files.c.path, claimed)}
        for path in claimed - committed:
            (workspace.store / path).unlink(missing_ok=True)
        shutil.rmtree(scratch, ignore_errors=True)
        tx.db.execute(sa.delete(workers).where(workers.c.id == worker_id))
