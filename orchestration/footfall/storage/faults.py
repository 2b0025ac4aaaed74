"""Tells trouble with the machine from trouble with data or models. No row is to blame for a full disk."""

import re

from footfall.errors import FootfallError, summary_of

_FULL_DISK = re.compile(r"No space left on device|database or disk is full|Disk quota exceeded|File too large")
_OTHER = re.compile(
    r"Out of Memory Error|MemoryError|Too many open files|Read-only file system|Input/output error|disk I/O error"
    r"|Could not write file|INTERRUPT Error|Interrupted"
)


def is_machine_fault(error: object) -> bool:
    return bool(_FULL_DISK.search(str(error)) or _OTHER.search(str(error)))


def explain(error: Exception) -> str | None:
    """What to tell the user. None for a fault in Footfall itself, which deserves its traceback."""
    if isinstance(error, FootfallError):
        return str(error)
    if is_machine_fault(error):
        return f"{advice_for(error)} ({summary_of(error, lines=1)})"
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}." if error.filename else str(error)
    return summary_of(error) if str(error).startswith("IO Error") else None


def advice_for(error: object) -> str:
    if _FULL_DISK.search(str(error)):
        return "The disk is full. Free some space and run again; the last reports are kept."
    if "Out of Memory" in str(error):
        return "Memory ran out. Raise memory_limit under [processing] and run again; the last reports are kept."
    return "The machine could not do the work. Mend that and run again; the last reports are kept."
