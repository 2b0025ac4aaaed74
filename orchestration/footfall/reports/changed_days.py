"""Runs the `changed_days` that models declare: queries for the days on which an entity's `changed` rows bear."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import duckdb

from footfall.entities import EVENTS
from footfall.errors import FootfallError, summary_of
from footfall.ledger import builds
from footfall.ledger.database import Transaction
from footfall.ledger.pool import Work
from footfall.storage import engine, sql
from footfall.storage.engine import Connection
from footfall.storage.faults import is_machine_fault
from footfall.storage.snapshot import Snapshot


class Reader(NamedTuple):
    """A model by day that reads an entity, or a helper of one. The ledger lists them, since ingest has no graph."""

    source: str
    days: str | None
    """The query. Without one, any row bears on all days."""
    only: list[str] | None
    """The models to build on those days, or None for all."""
    adds_days: bool = False
    """Whether the entity's rows make days of their own, which need have no events."""

    @classmethod
    def of(cls, source: str, declared: str | None, only: list[str] | None, models: Collection[str]) -> "Reader":
        """`declared` is a column or a query. One that searches events or models finds only days that they have."""
        if declared and declared.isidentifier():
            return cls(source, f"select {sql.name(declared)} from changed", only, adds_days=True)
        return cls(source, declared, only, bool(declared) and words_in(declared).isdisjoint({EVENTS.name, *models}))


def readers_of(tx: Transaction, target: str, source: str) -> list[Reader]:
    noted = tx.get(builds.fingerprint_key(target, Work.DAY), {}).get("readers", ())
    return [Reader(**reader) for reader in noted if reader["source"] == source]


def words_in(query: str | None) -> set[str]:
    return set(re.findall(r"\w+", query or ""))


def search(db: Connection, query: str, tables: Mapping[str, str], zone: str) -> list[str]:
    """The days of a query's dates or times. `tables` has the rows of each name that it reads.

    A time gives its day in UTC too, which is where a plain cast puts it.
    """
    named = ", ".join(f"{sql.name(name)} as not materialized ({rows})" for name, rows in tables.items())
    query = f"with {named} from ({query})" if named else query
    db.execute("set TimeZone = 'UTC'")
    zones = sql.texts(["UTC"] if engine.layout_of(db, query)[0][1] == "DATE" else ["UTC", zone])
    found = f"select distinct time_bucket(interval 15 minute, moment::timestamptz) as at from ({query}) as f (moment)"
    days = f"select distinct timezone(zone, f.at)::date::varchar from ({found}) as f, unnest({zones}) as zones (zone)"
    return engine.values_of(db, f"{days} where f.at is not null")


def days_added_by(readers: Iterable[Reader], collection: Snapshot, zone: str) -> set[str]:
    """The days that all the stored rows of the readers' entities make."""
    found: set[str] = set()
    for reader in readers:
        if reader.days and reader.adds_days and collection.files(reader.source):
            tables = {name: collection.select(name) for name in words_in(reader.days) & collection.entities.keys()}
            try:
                with duckdb.connect(config=engine.OFFLINE) as db:
                    found.update(search(db, reader.days, {**tables, "changed": collection.select(reader.source)}, zone))
            except duckdb.Error as error:
                if is_machine_fault(error):
                    raise
                raise FootfallError(
                    f"The `changed_days` for {reader.source} of {', '.join(reader.only or ['a model'])} "
                    f"gives no dates or times. {summary_of(error)}"
                ) from error
    return found
