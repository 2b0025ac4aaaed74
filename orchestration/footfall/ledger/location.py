"""Finds a workspace's ledger, and moves it from its file to PostgreSQL."""

import hashlib
import uuid
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from footfall.errors import FootfallError, UsageError
from footfall.ledger import schema
from footfall.ledger.backend import LIVE_LOCK, Backend, is_held
from footfall.ledger.database import SALT, Ledger, Transaction
from footfall.ledger.files import COLLECTION
from footfall.ledger.sqlite import Sqlite
from footfall.settings import SETTINGS_FILE, Settings

NO_CLUSTER_EXTRA = "This needs Footfall's `cluster` extra. In its checkout, run `make install`."
_FILE = "ledger.sqlite"
_MOVED_IN = "moved_in"
_MARKER = "ledger.elsewhere"
"""Names the ledger in PostgreSQL that lists this folder's files. With any other they would be taken for strays."""


def has_ledger(state: Path) -> bool:
    """True for one that is lost too, since opening it says what to do."""
    return (state / _FILE).exists() or (state / _MARKER).exists() or _has_rows(state)


def open_ledger(state: Path, settings: Settings) -> Ledger:
    marker, file = state / _MARKER, state / _FILE
    if _has_rows(state) and not (file.exists() and file.stat().st_size) and not marker.exists():
        # A new ledger would publish empty reports, and let erased people back in.
        raise FootfallError(
            f"The ledger, {file}, is missing or empty, so the stored rows cannot be read. Restore the whole workspace "
            f"from a backup. To start afresh, delete {state}, ingest your files again, and repeat each `forget`."
        )
    if not settings.cluster.ledger_url:
        if marker.exists():
            raise FootfallError(
                f"This workspace's ledger is in PostgreSQL. Set [cluster] ledger_url in {SETTINGS_FILE}."
            )
        return Ledger(Sqlite(file))
    if file.exists():
        raise FootfallError("This workspace's ledger is still in its file. Move it with `footfall ledger move`.")
    ledger = Ledger(_server(settings))
    with ledger.read() as tx:
        if not marker.exists() and tx.revision == 0:
            _mark(state, tx)
        if not marker.exists() or marker.read_text() != _identity(tx):
            raise FootfallError(f"{ledger.backend.name} does not hold this workspace's ledger. Give each a database.")
    return ledger


def move_ledger(state: Path, settings: Settings) -> int:
    """Returns the rows moved. The file goes last, so after a crash the move is simply made again."""
    if not settings.cluster.ledger_url:
        raise UsageError(f"Set ledger_url under [cluster] in {SETTINGS_FILE} first.")
    if not (state / _FILE).exists():
        raise FootfallError("There is no ledger file to move.")
    with closing(Ledger(Sqlite(state / _FILE))) as file, closing(Ledger(_server(settings))) as server:
        is_live = is_held(file.backend.lock(LIVE_LOCK))
        with file.write() as old, server.write() as new:
            if is_live or (old.db.scalar(sa.select(sa.func.max(schema.workers.c.expires_at))) or 0) > old.now:
                raise FootfallError("Work is running on this workspace. Stop it first.")
            is_retry = new.get(SALT) == old.get(SALT) and new.get(_MOVED_IN) == new.revision - 1
            if new.db.scalar(sa.select(schema.files.c.id).limit(1)) is not None and not is_retry:
                raise FootfallError(
                    f"{server.backend.name} holds a ledger that is in use. Give each workspace its own."
                )
            moved = sum(_copy(table, old, new) for table in schema.metadata.sorted_tables)
            new.db.exec_driver_sql("select setval(pg_get_serial_sequence('files', 'id'), max(id)) from files")
            new.set(_MOVED_IN, old.revision)
            _mark(state, old)
    for path in sorted(state.glob(f"{_FILE}*")):
        path.unlink()
    return moved


def _has_rows(state: Path) -> bool:
    return any(state.glob(f"store/{COLLECTION}/*/*"))


def _copy(table: sa.Table, old: Transaction, new: Transaction) -> int:
    new.db.execute(sa.delete(table))
    if rows := [dict(row) for row in old.db.execute(sa.select(table)).mappings()]:
        new.db.execute(sa.insert(table), rows)
    return len(rows)


def _server(settings: Settings) -> Backend:
    try:
        from footfall.ledger.postgres import Postgres
    except ModuleNotFoundError:
        raise FootfallError(NO_CLUSTER_EXTRA) from None
    return Postgres(settings.cluster.ledger_url or "", settings.processing.lease_seconds)


def _identity(tx: Transaction) -> str:
    return hashlib.sha256(tx.get(SALT).encode()).hexdigest()


def _mark(state: Path, tx: Transaction) -> None:
    draft = state / f"{_MARKER}.{uuid.uuid4().hex}"
    draft.write_text(_identity(tx))
    draft.replace(state / _MARKER)
