"""Moves a workspace's ledger from its file to PostgreSQL."""

from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from footfall.errors import FootfallError, UsageError
from footfall.ledger import schema
from footfall.ledger.backend import LIVE_LOCK, is_held
from footfall.ledger.database import SALT, Ledger, Transaction
from footfall.ledger.location import LEDGER_FILE, server_of, write_marker
from footfall.ledger.sqlite import Sqlite
from footfall.settings import SETTINGS_FILE, Settings

_MOVED_IN = "moved_in"


def move_ledger(state: Path, settings: Settings) -> int:
    """Returns the rows moved. The file goes last, so after a crash the move is simply made again."""
    if not settings.cluster.ledger_url:
        raise UsageError(f"Set ledger_url under [cluster] in {SETTINGS_FILE} first.")
    if not (state / LEDGER_FILE).exists():
        raise FootfallError("There is no ledger file to move.")
    with closing(Ledger(Sqlite(state / LEDGER_FILE))) as file, closing(Ledger(server_of(settings))) as server:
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
            write_marker(state, old)
    for path in sorted(state.glob(f"{LEDGER_FILE}*")):
        path.unlink()
    return moved


def _copy(table: sa.Table, old: Transaction, new: Transaction) -> int:
    new.db.execute(sa.delete(table))
    if rows := [dict(row) for row in old.db.execute(sa.select(table)).mappings()]:
        new.db.execute(sa.insert(table), rows)
    return len(rows)
