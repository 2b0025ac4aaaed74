"""Opens the ledger and hands out its transactions."""

import secrets
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite

from footfall.errors import FootfallError
from footfall.ledger import schema

FORMAT_VERSION = 1
CREATED_ON = "created_on"
SALT = "salt"
"""A secret of the workspace, with which personal data is hashed."""
LAST_EXPORT = "last_export"
_BUSY_SECONDS = 300
_format = sa.Table("alembic_version", sa.MetaData(), sa.Column("version_num", sa.String(32), primary_key=True))


@dataclass(frozen=True)
class Transaction:
    db: sa.Connection
    revision: int
    now: float

    def upsert(self, table: sa.Table, rows: Sequence[Mapping[str, Any]], update: Sequence[str] | None = None) -> None:
        """Insert rows. Where the key exists, set the `update` columns: by default, all that are given."""
        if not rows:
            return
        keys = [column.name for column in table.primary_key]
        insert = sqlite.insert(table)
        changes = {name: insert.excluded[name] for name in (rows[0] if update is None else update) if name not in keys}
        self.db.execute(
            insert.on_conflict_do_update(keys, set_=changes) if changes else insert.on_conflict_do_nothing(keys), rows
        )

    def get(self, key: str, default: Any = None) -> Any:
        value = self.db.scalar(sa.select(schema.state.c.value).where(schema.state.c.key == key))
        return default if value is None else value

    def set(self, key: str, value: Any) -> None:
        self.upsert(schema.state, [{"key": key, "value": value}])


class Ledger:
    def __init__(self, path: Path, migration_lock: AbstractContextManager[Any]) -> None:
        url = sa.URL.create("sqlite", database=str(path))
        self._engine = sa.create_engine(url, connect_args={"timeout": _BUSY_SECONDS, "isolation_level": None})
        sa.event.listen(self._engine, "connect", _make_durable)
        sa.event.listen(self._engine, "begin", lambda db: db.exec_driver_sql("begin"))
        with migration_lock, self._engine.begin() as db:
            _bring_to_current_format(db, path)

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        """One consistent view of the ledger. It waits for no writer."""
        with self._engine.begin() as db:
            yield Transaction(db, db.execute(sa.select(schema.revision.c.number)).scalar_one(), time.time())

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """All or nothing. Taking the next revision first makes writers queue up instead of conflicting."""
        number = schema.revision.c.number
        with self._engine.begin() as db:
            revision = db.execute(sa.update(schema.revision).values(number=number + 1).returning(number)).scalar_one()
            yield Transaction(db, revision, time.time())

    def wipe_freed_space(self) -> None:
        """Leave no deleted byte in the file or its journal."""
        with closing(self._engine.raw_connection()) as connection:
            cursor = connection.cursor()
            cursor.execute("vacuum")
            cursor.execute("pragma wal_checkpoint(truncate)")
            if cursor.fetchall()[0][0]:
                raise FootfallError("Another process keeps reading the ledger. End it, and run this again.")

    def close(self) -> None:
        self._engine.dispose()


def _make_durable(connection: Any, _record: Any) -> None:
    for pragma in ("journal_mode = wal", "synchronous = full", "secure_delete = on"):
        connection.execute(f"pragma {pragma}")


def _bring_to_current_format(db: sa.Connection, path: Path) -> None:
    if not sa.inspect(db).has_table(_format.name):
        schema.metadata.create_all(db)
        _format.create(db)
        db.execute(sa.insert(_format).values(version_num=str(FORMAT_VERSION)))
        db.execute(sa.insert(schema.revision).values(number=0))
        db.execute(sa.insert(schema.state).values(key=CREATED_ON, value=time.strftime("%Y-%m-%d")))
        db.execute(sa.insert(schema.state).values(key=SALT, value=secrets.token_hex(16)))
        return
    found = int(db.execute(sa.select(_format.c.version_num)).scalar_one())
    if found > FORMAT_VERSION:
        raise FootfallError(
            f"{path} has workspace format {found}, and this Footfall reads up to {FORMAT_VERSION}. Upgrade Footfall."
        )
    if found < FORMAT_VERSION:
        from alembic import command, config

        alembic = config.Config(attributes={"connection": db})
        alembic.set_main_option("script_location", "footfall.ledger:migrations")
        command.upgrade(alembic, str(FORMAT_VERSION))
