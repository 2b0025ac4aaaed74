"""Opens the ledger and hands out its transactions."""

import secrets
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

import sqlalchemy as sa

from footfall.errors import FootfallError
from footfall.ledger import schema
from footfall.ledger.backend import Backend

FORMAT_VERSION = 5
CREATED_ON = "created_on"
SALT = "salt"
"""A secret of the workspace, with which personal data is hashed."""
LAST_EXPORT = "last_export"
_VALUE = sa.select(schema.state.c.value).where(schema.state.c.key == sa.bindparam("key"))
_format = sa.Table("alembic_version", sa.MetaData(), sa.Column("version_num", sa.String(32), primary_key=True))


@dataclass(frozen=True)
class Transaction:
    db: sa.Connection
    revision: int
    now: float

    def upsert(self, table: sa.Table, rows: Sequence[Mapping[str, Any]], update: Sequence[str] | None = None) -> None:
        """Insert rows. Where the key exists, set the `update` columns: by default, all that are given."""
        if rows:
            self.db.execute(_upsert_statement(table, (*rows[0],), (*(rows[0] if update is None else update),)), rows)

    def among(self, query: sa.Select[Any], column: sa.Column[Any], values: Iterable[object]) -> Iterator[sa.RowMapping]:
        """The rows of a query that have one of these values, of which there may be more than a statement takes."""
        wanted = list(set(values))
        for start in range(0, len(wanted), 1000):
            yield from self.db.execute(query.where(column.in_(wanted[start : start + 1000]))).mappings()

    def get(self, key: str, default: Any = None) -> Any:
        value = self.db.scalar(_VALUE, {"key": key})
        return default if value is None else value

    def set(self, key: str, value: Any) -> None:
        self.upsert(schema.state, [{"key": key, "value": value}])


class Ledger:
    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        with backend.migrating() as db:
            _bring_to_current_format(db, backend.name)

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        """One consistent view of the ledger. It waits for no writer."""
        with self.backend.transaction(is_read=True) as db:
            yield self._begun(db, sa.select(schema.revision.c.number))

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """All or nothing. Taking the next revision first makes writers queue up instead of conflicting."""
        number = schema.revision.c.number
        with self.backend.transaction(is_read=False) as db:
            yield self._begun(db, sa.update(schema.revision).values(number=number + 1).returning(number))

    def close(self) -> None:
        self.backend.engine.dispose()

    def _begun(self, db: sa.Connection, revision: sa.Executable) -> Transaction:
        return Transaction(db, db.execute(revision).scalar_one(), self.backend.now(db))


@cache
def _upsert_statement(table: sa.Table, columns: tuple[str, ...], update: tuple[str, ...]) -> sa.TextClause:
    """SQLite and PostgreSQL spell it alike. SQLAlchemy's own form of it would be compiled anew for each call."""
    changes = ", ".join(f"{name} = excluded.{name}" for name in update if name not in table.primary_key.columns)
    return sa.text(
        f"insert into {table.name} ({', '.join(columns)}) values (:{', :'.join(columns)}) on conflict "
        f"({', '.join(table.primary_key.columns.keys())}) do {f'update set {changes}' if changes else 'nothing'}"
    ).bindparams(*(sa.bindparam(name, type_=table.c[name].type) for name in columns))


def _bring_to_current_format(db: sa.Connection, name: str) -> None:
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
            f"{name} has workspace format {found}, and this Footfall reads up to {FORMAT_VERSION}. Upgrade Footfall."
        )
    if found < FORMAT_VERSION:
        from alembic import command, config

        alembic = config.Config(attributes={"connection": db})
        alembic.set_main_option("script_location", "footfall.ledger:migrations")
        command.upgrade(alembic, str(FORMAT_VERSION))
