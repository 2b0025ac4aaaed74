"""The ledger in PostgreSQL, for many machines. libpq takes the password from PGPASSWORD or ~/.pgpass."""

import time
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import Any

import psycopg2
import sqlalchemy as sa
from filelock import Timeout

from footfall.errors import FootfallError, LedgerLostError, summary_of
from footfall.heartbeat import heartbeat
from footfall.ledger import schema

SCHEMA = "footfall_ledger"
"""Dagster keeps its own tables in the same database, and would take a schema named like its user."""
_RESTART_SECONDS = 120
_POLL_SECONDS = 0.1


class Postgres:
    def __init__(self, url: str, lease_seconds: float) -> None:
        self.name = url
        self.lease_seconds = lease_seconds
        self._has_answered = False
        self.engine = sa.create_engine("postgresql+psycopg2://", creator=self.connect, pool_pre_ping=True)

    def connect(self) -> Any:
        """A server that has answered before is given time to restart."""
        # A process that stalls in a transaction would otherwise hold up every other for good.
        options = f"-c search_path={SCHEMA} -c idle_in_transaction_session_timeout={int(self.lease_seconds * 1000)}"
        deadline = time.monotonic() + _RESTART_SECONDS * self._has_answered
        while True:
            try:
                connection = psycopg2.connect(self.name, options=options, connect_timeout=10)
            except psycopg2.Error as error:
                if time.monotonic() >= deadline:
                    reason = summary_of(error, 1)
                    raise FootfallError(f"The ledger at {self.name} cannot be reached: {reason}") from None
                time.sleep(5 * _POLL_SECONDS)
            else:
                self._has_answered = True
                return connection

    def now(self, db: sa.Connection) -> float:
        return float(db.exec_driver_sql("select extract(epoch from clock_timestamp())").scalar_one())

    @contextmanager
    def transaction(self, is_read: bool) -> Iterator[sa.Connection]:
        try:
            with self.engine.begin() as db:
                if is_read:
                    db.exec_driver_sql("set transaction isolation level repeatable read, read only")
                yield db
        except sa.exc.DBAPIError as error:
            if not error.connection_invalidated:
                raise
            raise LedgerLostError(f"The connection to the ledger broke: {summary_of(error.orig, 1)}") from None

    @contextmanager
    def migrating(self) -> Iterator[sa.Connection]:
        with self.transaction(is_read=False) as db:
            db.execute(sa.select(sa.func.pg_advisory_xact_lock(_key_of("migration"))))
            if not sa.inspect(db).has_schema(SCHEMA):
                db.execute(sa.schema.CreateSchema(SCHEMA))
            yield db

    def lock(self, name: str) -> "AdvisoryLock":
        return AdvisoryLock(self, name)

    def wipe_freed_space(self) -> None:
        with self.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as db:
            for table in (schema.state, schema.pool, schema.landing_files):
                db.exec_driver_sql(f"vacuum full {table.name}")


class AdvisoryLock:
    """The server drops it when its holder dies, or has been silent for a lease's time."""

    def __init__(self, server: Postgres, name: str) -> None:
        self._server, self._name = server, name
        self._connection: Any = None

    def __enter__(self) -> None:
        self._held = self.acquire()

    def __exit__(self, *_error: object) -> None:
        self._held.__exit__(None, None, None)

    def acquire(self, timeout: float | None = None) -> AbstractContextManager[Any]:
        deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
        with ExitStack() as held:
            held.callback(self._disconnect)
            while not self._try():
                if time.monotonic() >= deadline:
                    raise Timeout(self._name)
                time.sleep(_POLL_SECONDS)
            held.enter_context(heartbeat(self._try, min(self._server.lease_seconds / 4, 5), FootfallError))
            return held.pop_all()

    def _try(self) -> bool:
        """Taking it again is harmless, and wins it back after the server has restarted."""
        try:
            self._connection = self._connection or self._server.connect()
            with self._connection.cursor() as cursor:
                # The transaction stays open, so the timeout for idle ones applies.
                cursor.execute("select pg_try_advisory_xact_lock(%s)", [_key_of(self._name)])
                return bool(cursor.fetchone()[0])
        except psycopg2.Error:
            self._disconnect()
            return False

    def _disconnect(self) -> None:
        if self._connection:
            with suppress(psycopg2.Error):
                self._connection.rollback()
            self._connection.close()
        self._connection = None


def _key_of(name: str) -> int:
    return zlib.crc32(f"{SCHEMA} {name}".encode())
