"""DuckDB as Footfall uses it: in memory, offline, in UTC, and spilling to a worker's scratch folder."""

import uuid
from pathlib import Path
from typing import Any

import duckdb

from footfall.ledger.files import Layout
from footfall.settings.jobs import Processing
from footfall.storage import sql

Connection = duckdb.DuckDBPyConnection

OFFLINE: dict[str, Any] = {"autoinstall_known_extensions": False}
_SPILLING_BYTES_PER_THREAD = 350_000_000


def options(processing: Processing, scratch: Path) -> dict[str, Any]:
    threads = {"threads": processing.threads} if processing.threads else {}
    return {
        **OFFLINE,
        **threads,
        "memory_limit": processing.memory_limit,
        "temp_directory": str(scratch / f"spill-{uuid.uuid4().hex}"),
        "preserve_insertion_order": False,
    }


def queries_at_once(processing: Processing) -> int:
    """A second query fills the gaps in the first. It brings a thread of its own, which a limit of one rules out."""
    return 1 if processing.threads == 1 else 2


def prepare(db: Connection) -> None:
    db.execute("set global TimeZone = 'UTC'; set global Calendar = 'gregorian'; set enable_progress_bar = false")
    # Rows that are split among files while they are still in the processor's cache are written a tenth faster.
    db.execute("set global partitioned_write_flush_threshold = 20000")


def memory_limit(db: Connection) -> int:
    """In bytes."""
    return int(value_of(db, "select parse_formatted_bytes(current_setting('memory_limit'))"))


def spill_early(db: Connection) -> None:
    """For work that would fill any memory limit, and is hardly slower from the disk."""
    enough = _SPILLING_BYTES_PER_THREAD * max(2, value_of(db, "select current_setting('threads')"))
    db.execute(f"set memory_limit = '{min(memory_limit(db), enough)}B'")


def connect(processing: Processing, scratch: Path) -> Connection:
    db = duckdb.connect(config=options(processing, scratch))
    prepare(db)
    return db


def layout_of(db: Connection, query: str) -> Layout:
    return tuple((column, type_) for column, type_, *_ in db.execute(f"describe {query}").fetchall())


def value_of(db: Connection, query: str) -> Any:
    return db.execute(query).fetchall()[0][0]


def values_of(db: Connection, query: str) -> list[Any]:
    return [value for (value,) in db.execute(query).fetchall()]


def create_view(db: Connection, schema: str, view: str, query: str, as_table: bool = False) -> None:
    relation = f"{'table' if as_table else 'view'} {sql.name(schema)}.{sql.name(view)}"
    if schema != "main":
        db.execute(f"create schema if not exists {sql.name(schema)}")
    db.execute(f"create or replace {relation} as {query}")
