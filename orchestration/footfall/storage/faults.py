"""Tells trouble with the machine from trouble with data or models. No row is to blame for a full disk.

It goes by an exception's type and error number. A message can quote any value, so its words prove nothing.
"""

import errno
import os
import sqlite3
from collections.abc import Iterator

import duckdb

from footfall.errors import DamagedStoreError, FootfallError, summary_of

_FULL_DISK = "The disk is full. Free some space and run again; the last reports are kept."
_NO_MEMORY = "Memory ran out. Raise memory_limit under [processing] and run again; the last reports are kept."
_OTHER = "The machine could not do the work. Mend that and run again; the last reports are kept."
_DAMAGED_LEDGER = "The ledger, state/ledger.sqlite, is damaged. Restore the whole workspace from a backup."

_BY_ERRNO = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), _FULL_DISK),
    errno.ENOMEM: _NO_MEMORY,
    **dict.fromkeys((errno.EMFILE, errno.ENFILE, errno.EROFS, errno.EIO, errno.ESTALE), _OTHER),
}
_BY_SQLITE_CODE = {
    sqlite3.SQLITE_FULL: _FULL_DISK,
    **dict.fromkeys((sqlite3.SQLITE_IOERR, sqlite3.SQLITE_NOMEM, sqlite3.SQLITE_READONLY), _OTHER),
    **dict.fromkeys((sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB), _DAMAGED_LEDGER),
}
_BY_POSTGRES_CODE = {"53100": _FULL_DISK, "53200": _OTHER, "58030": _OTHER}


def is_machine_fault(error: BaseException) -> bool:
    """True for a damaged store too, and for any error that such a fault has caused."""
    return machine_fault_in(error) is not None


def machine_fault_in(error: BaseException) -> BaseException | None:
    return next((each for each in causes_of(error) if isinstance(each, DamagedStoreError) or _advice_for(each)), None)


def causes_of(error: BaseException | None) -> Iterator[BaseException]:
    """The error itself, and then each that it was raised from."""
    while error is not None:
        yield error
        error = error.__cause__


def explain(error: BaseException) -> str | None:
    """What to tell the user. None for a fault in Footfall itself, which deserves its traceback."""
    error = machine_fault_in(error) or error
    if isinstance(error, FootfallError):
        return str(error)
    if advice := _advice_for(error):
        return f"{advice} ({summary_of(error, lines=1) or type(error).__name__})"
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}." if error.filename else str(error)
    return summary_of(error) if isinstance(error, duckdb.IOException) else None


def _advice_for(error: BaseException) -> str | None:
    match error:
        case MemoryError() | duckdb.OutOfMemoryException():
            return _NO_MEMORY
        case duckdb.InterruptException():
            return _OTHER
        case duckdb.IOException():
            return _advice_for_duckdb(error)
        case OSError():
            return _BY_ERRNO.get(error.errno or 0)
        case sqlite3.Error():
            return _BY_SQLITE_CODE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
    return _BY_POSTGRES_CODE.get(getattr(error, "pgcode", ""))


def _advice_for_duckdb(error: duckdb.IOException) -> str | None:
    """DuckDB uses this type for broken input too. It puts the system's error last, after any quoted file name."""
    message = str(error).split("\n\nLINE ")[0]
    for number, advice in {**_BY_ERRNO, errno.EACCES: _OTHER}.items():
        if message.endswith((f": {os.strerror(number)}", f'"errno":"{number}"}}')):
            return advice
    return None
