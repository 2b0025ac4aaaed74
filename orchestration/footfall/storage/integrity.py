"""Whether a stored file is still as it was written. Mostly one `stat` tells, so every read can afford to ask."""

import errno
import os
import zlib
from functools import lru_cache
from pathlib import Path

import duckdb

from footfall.errors import DamagedStoreError
from footfall.ledger.files import COLLECTION, TASKS, DataFile
from footfall.storage import engine, sql
from footfall.storage.faults import is_machine_fault
from footfall.storage.spare import spare_connection

MISSING, DAMAGED = "missing", "damaged"
_BLOCK_BYTES = 1 << 20


def checksum_of(path: Path) -> str:
    checksum = 0
    with path.open("rb", buffering=0) as file:
        while block := file.read(_BLOCK_BYTES):
            checksum = zlib.crc32(block, checksum)
    return f"crc32:{checksum:08x}"


def measured(store: Path, file: DataFile) -> DataFile:
    """With the size, checksum and change time that it has now."""
    status = (store / file.path).stat()
    return file._replace(bytes=status.st_size, checksum=checksum_of(store / file.path), changed_ns=status.st_ctime_ns)


def examine(store: Path, file: DataFile, is_thorough: bool = False) -> DataFile | str:
    """The file as the ledger should list it, or else MISSING or DAMAGED.

    Only a thorough look finds what a failing disk has changed, since that leaves the change time as it was.
    """
    try:
        status = os.stat(f"{store}/{file.path}")
        if file.bytes not in (None, status.st_size):
            return DAMAGED
        if is_thorough:
            return _read(store, file)
        return file if status.st_ctime_ns == file.changed_ns else _read_once(store, file, status.st_ctime_ns)
    except (FileNotFoundError, NotADirectoryError):
        return MISSING
    except OSError as error:
        if error.errno in (errno.EIO, errno.EISDIR):
            return DAMAGED
        raise


def require_sound(store: Path, file: DataFile) -> None:
    """Files in a scratch folder, whose paths are absolute, are taken on trust."""
    if not os.path.isabs(file.path) and isinstance(fault := examine(store, file), str):
        remedy = "Run `footfall verify` to see how to recover."
        if not file.path.startswith((f"{COLLECTION}/", f"{TASKS}/")):
            remedy = "`footfall run` builds damaged reports again, and `footfall verify` lists all damage."
        raise DamagedStoreError(f"The stored file {store / file.path} is {fault}. {remedy}")


@lru_cache(maxsize=50_000)
def _read_once(store: Path, file: DataFile, _changed_ns: int) -> DataFile | str:
    return _read(store, file)


def _read(store: Path, file: DataFile) -> DataFile | str:
    now = measured(store, file)
    is_sound = now.checksum == file.checksum if file.checksum else _rows_in(store / file.path) == file.rows
    return now if is_sound else DAMAGED


def _rows_in(path: Path) -> int | None:
    """Decodes every value. None if that fails."""
    query = f"select count(*), max(hash(rows)) from read_parquet({sql.path(path)}, hive_partitioning = false) as rows"
    try:
        with spare_connection() as db:
            return int(engine.value_of(db, query))
    except duckdb.Error as error:
        if is_machine_fault(error):
            raise
        return None
