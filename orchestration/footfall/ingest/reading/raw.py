"""Raw tables: rows as the files hold them. Files that were read alike share one."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pyarrow as pa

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
_BUFFER_BYTES = 64 << 20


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
    repeated_headings: frozenset[str] = frozenset()


def row_id(delivery: int, line: int) -> int:
    return (delivery << LINE_BITS) + line


def count_by_delivery(db: Connection, rows: str) -> dict[int, int]:
    return dict(db.execute(f"select {DELIVERY}, count(*) from ({rows}) group by all").fetchall())


def slices_of(db: Connection, table: str, condition: str = "true") -> list[str]:
    starts = range(0, engine.value_of(db, f"select count(*) from {table}"), SLICE_ROWS)
    return [f"from {table} where {condition} and rowid >= {start} and rowid < {start + SLICE_ROWS}" for start in starts]


def distinct_headings(cells: Sequence[str]) -> tuple[list[str], frozenset[str]]:
    """Names that DuckDB can tell apart, and the headings that stood more than once."""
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


@dataclass
class TextTable:
    """Gathers Arrow batches into a DuckDB table, many small files to one insert."""

    db: Connection
    name: str
    headings: Sequence[str]
    deliveries: list[int] = field(default_factory=list)
    _buffer: list[pa.RecordBatch] = field(default_factory=list)
    _buffered_bytes: int = 0

    def __post_init__(self) -> None:
        columns = [(ROW_ID, pa.int64()), *((name, pa.string()) for name in (FAULT, FAULTY_LINE, *self.headings))]
        self._schema = pa.schema(columns)
        self.db.from_arrow(self._schema.empty_table()).create(self.name)

    def add_rows(self, row_ids: pa.Array, columns: Sequence[pa.Array]) -> None:
        no_fault = pa.nulls(len(row_ids), pa.string())
        self._add([row_ids, no_fault, no_fault, *columns])

    def add_cells(self, row_ids: Sequence[int], rows: Sequence[Sequence[str | None]]) -> None:
        if rows:
            columns = [pa.array(column, pa.string()) for column in zip(*rows, strict=True)]
            self.add_rows(pa.array(row_ids, pa.int64()), columns)

    def add_faults(self, faults: Sequence[tuple[int, str, str]]) -> None:
        """Each is a row id, the reason, and the line as it stands."""
        if faults:
            no_cells = [pa.nulls(len(faults), pa.string())] * len(self.headings)
            self._add([*(pa.array(column) for column in zip(*faults, strict=True)), *no_cells])

    def flush(self) -> None:
        if self._buffer:
            self.db.from_arrow(pa.Table.from_batches(self._buffer)).insert_into(self.name)
        self._buffer, self._buffered_bytes = [], 0

    def _add(self, columns: Sequence[pa.Array]) -> None:
        batch = pa.RecordBatch.from_arrays(list(columns), schema=self._schema)
        self._buffer.append(batch)
        self._buffered_bytes += batch.nbytes
        if self._buffered_bytes > _BUFFER_BYTES:
            self.flush()
