"""Writes the result of a query as durable Parquet files, ready to be listed in the ledger."""

import os
import uuid
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Protocol
from urllib.parse import quote

from footfall.entities import column_name
from footfall.ledger.files import WHOLE, DataFile, Layout
from footfall.storage import engine, sql
from footfall.storage.engine import Connection
from footfall.storage.integrity import measured
from footfall.storage.snapshot import conform, select_files
from footfall.storage.worker import Worker

PART = "_part"
"""A query with a column of this name is split into files by its value. Null stands for the whole table."""
DICTIONARIES = "parquet_version v2"
SMALL_FILES = f"{DICTIONARIES}, write_bloom_filter false"
FEW_DICTIONARIES = f"{SMALL_FILES}, dictionary_size_limit 6144"
"""A dictionary of nearly unique values is made and then thrown away. Small files lose more by the room it reserves."""
_NULL_PARTS = ("NULL", "__HIVE_DEFAULT_PARTITION__")


class HasScratch(Protocol):
    scratch: Path


def portable(options: str) -> str:
    """In the older encodings, which every reader knows."""
    return options.replace("v2", "v1")


def write_scratch(
    db: Connection, worker: HasScratch, table: str, query: str, options: str = DICTIONARIES, found: Layout = ()
) -> list[DataFile]:
    """Write files in the worker's scratch folder. No rows means no file. `found` is the query's layout, if known."""
    found = found or engine.layout_of(db, query)
    # Parquet has no 128-bit integer, and DuckDB would round it to a double.
    exact = tuple((name, "DECIMAL(38,0)" if type_ in ("HUGEINT", "UHUGEINT") else type_) for name, type_ in found)
    layout = tuple((name, "VARCHAR" if type_.startswith("ENUM(") else type_) for name, type_ in exact if name != PART)
    folder = worker.scratch / uuid.uuid4().hex
    folder.mkdir()
    destination, split = (folder / "whole", "") if len(layout) == len(exact) else (folder, f", partition_by ({PART})")
    copy = f"copy (select {conform(found, exact)} from ({query})) to {sql.text(destination)}"
    copy += f" (format parquet, {options}, return_stats{split})"
    written = []
    for path, rows, keys in db.execute(f"with f as ({copy}) select filename, count, partition_keys from f").fetchall():
        part = (keys or {}).get(PART) or WHOLE
        written.append(DataFile(table, WHOLE if part in _NULL_PARTS else part, path, layout, rows))
    return [file for file in written if file.rows]


def write_empty(db: Connection, worker: Worker, like: DataFile) -> DataFile:
    """A scratch file with the same columns, and no rows."""
    path = worker.scratch / uuid.uuid4().hex
    db.execute(f"copy ({select_files(worker.scratch, (), like.layout)}) to {sql.text(path)} (format parquet)")
    return DataFile(like.table, like.part, str(path), like.layout, rows=0)


def keep(worker: Worker, area: str, written: Sequence[DataFile]) -> list[DataFile]:
    """Move one table's scratch files into the store and wait until they are on the disk."""
    if not written:
        return []
    store = worker.workspace.store
    folder = f"{area}/{quote(column_name(written[0].table))}"
    (store / folder).mkdir(parents=True, exist_ok=True)
    paths = worker.claim_paths(folder, len(written))
    kept = [file._replace(path=path) for file, path in zip(written, paths, strict=True)]
    for old, new in zip(written, kept, strict=True):
        os.rename(old.path, f"{store}/{new.path}")
    flush([*(f"{store}/{path}" for path in paths), store / folder, store / area, store])
    return [measured(store, file) for file in kept]


def write(db: Connection, worker: Worker, area: str, table: str, query: str) -> list[DataFile]:
    return keep(worker, area, write_scratch(db, worker, table, query))


def flush(paths: Iterable[Path | str]) -> None:
    def flush_one(path: Path | str) -> None:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

    # Side by side, the file system folds them into a few journal commits.
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(flush_one, paths))
