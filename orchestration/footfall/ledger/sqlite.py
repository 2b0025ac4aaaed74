"""The ledger as a file in the workspace, for one machine."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import FileLock

from footfall.errors import FootfallError

_BUSY_SECONDS = 300


class Sqlite:
    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self._locks = path.parent / "locks"
        url = sa.URL.create("sqlite", database=str(path))
        self.engine = sa.create_engine(url, connect_args={"timeout": _BUSY_SECONDS, "isolation_level": None})
        sa.event.listen(self.engine, "connect", _make_durable)
        sa.event.listen(self.engine, "begin", lambda db: db.exec_driver_sql("begin"))

    def now(self, db: sa.Connection) -> float:
        return time.time()

    def transaction(self, is_read: bool) -> AbstractContextManager[sa.Connection]:
        return self.engine.begin()

    @contextmanager
    def migrating(self) -> Iterator[sa.Connection]:
        with self.lock("migration"), self.engine.begin() as db:
            yield db

    def lock(self, name: str) -> FileLock:
        return FileLock(self._locks / f"{name}.lock")

    def wipe_freed_space(self) -> None:
        with closing(self.engine.raw_connection()) as connection:
            cursor = connection.cursor()
            cursor.execute("vacuum")
            cursor.execute("pragma wal_checkpoint(truncate)")
            if cursor.fetchall()[0][0]:
                raise FootfallError(f"Another process keeps reading {self.name}. End it, and run this again.")


def _make_durable(connection: Any, _record: Any) -> None:
    for pragma in ("journal_mode = wal", "synchronous = full", "secure_delete = on"):
        connection.execute(f"pragma {pragma}")
