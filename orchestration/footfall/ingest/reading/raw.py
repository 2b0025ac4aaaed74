"""Raw tables: rows as the files hold them. Files that were read alike share one."""

from collections.abc import Sequence
from dataclasses import dataclass

from footfall.entities import LINE_BITS, ROW_ID
from footfall.ingest.inputs import RefusedFileError
from footfall.ingest.limits import MAX_COLUMNS
from footfall.storage import engine
from footfall.storage.engine import Connection

FAULT = "_fault"  # why the line could not be split into cells
FAULTY_LINE = "_faulty_line"
KEYS = "_keys"  # in JSON, the keys that this record has; * if it states every column
DELIVERY = f"({ROW_ID} >> {LINE_BITS})"
BOOKKEEPING = (ROW_ID, FAULT, FAULTY_LINE, KEYS)
SLICE_ROWS = 2_000_000


@dataclass(frozen=True)
class RawTable:
    query: str
    slices: Sequence[str]
    """The same rows, a few million to a query. Asked for more at once, DuckDB spills them all before it writes."""
    types: dict[str, str]
    """The SQL type under each heading."""
    deliveries: Sequence[int]
    usual_decimal: str | None = "."
    """What `1.234` means where nothing else tells, if the format has a convention."""
    has_keys: bool = False
    has_numbers: bool = False
    """Its format has numbers of its own. One such as 1.659 is given as 1.6590, which cannot be read as thousands."""
    repeated_headings: frozenset[str] = frozenset()
    tidy_headings: frozenset[str] = frozenset()
    """Those under which there is no space of any kind, so that no cell needs to be looked at for padding."""


def row_id(delivery: int, line: int) -> int:
    return (delivery << LINE_BITS) + line


def count_by_delivery(db: Connection, rows: str) -> dict[int, int]:
    return dict(db.execute(f"select {DELIVERY}, count(*) from ({rows}) group by all").fetchall())


def slices_of(db: Connection, table: str, condition: str = "true") -> list[str]:
    starts = range(0, engine.value_of(db, f"select count(*) from {table}"), SLICE_ROWS)
    if len(starts) == 1:
        # A file's own column can hide `rowid`.
        return [f"from {table} where {condition}"]
    return [f"from {table} where {condition} and rowid >= {start} and rowid < {start + SLICE_ROWS}" for start in starts]


def distinct_headings(cells: Sequence[str]) -> tuple[list[str], frozenset[str]]:
    """Names that DuckDB can tell apart, and the headings that came more than once."""
    if len(cells) > MAX_COLUMNS:
        raise RefusedFileError(f"has {len(cells):,} columns, and the limit is {MAX_COLUMNS:,}.")
    taken, headings, repeated = set(BOOKKEEPING), [], set()
    for position, cell in enumerate(cells, start=1):
        heading = " ".join(cell.replace("\0", "").split()) or f"column_{position}"
        while heading.lower() in taken:
            repeated.add(heading)
            heading = f"{heading}_{position}"
        taken.add(heading.lower())
        headings.append(heading)
    return headings, frozenset(repeated)
