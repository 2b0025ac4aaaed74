"""Gathers the text of many files under one name in DuckDB."""

import uuid
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from footfall.entities import ROW_ID
from footfall.ingest.reading.raw import FAULT, FAULTY_LINE, SLICE_ROWS, slices_of
from footfall.storage.engine import Connection

_BUFFER_BYTES = 32 << 20
_SPOOL_BYTES = 512 << 20


class TextRows(ABC):
    """Takes rows of text from a reader."""

    def __init__(self, headings: Sequence[str]) -> None:
        self.headings = headings
        self.deliveries: list[int] = []
        columns = [(ROW_ID, pa.int64()), *((name, pa.string()) for name in (FAULT, FAULTY_LINE, *headings))]
        self.schema = pa.schema(columns)

    def add_rows(self, row_ids: pa.Array, columns: Sequence[pa.Array]) -> None:
        no_fault = pa.nulls(len(row_ids), pa.string())
        self.add([row_ids, no_fault, no_fault, *columns])

    def add_cells(self, row_ids: Sequence[int], rows: Sequence[Sequence[str | None]]) -> None:
        if rows:
            columns = [pa.array(column, pa.string()) for column in zip(*rows, strict=True)]
            self.add_rows(pa.array(row_ids, pa.int64()), columns)

    def add_faults(self, faults: Sequence[tuple[int, str, str]]) -> None:
        """Each is a row id, the reason, and the line as it was written."""
        if faults:
            no_cells = [pa.nulls(len(faults), pa.string())] * len(self.headings)
            self.add([*(pa.array(column) for column in zip(*faults, strict=True)), *no_cells])

    def add(self, columns: Sequence[pa.Array]) -> None:
        self.add_batch(pa.RecordBatch.from_arrays(list(columns), schema=self.schema))

    @abstractmethod
    def add_batch(self, batch: pa.RecordBatch) -> None: ...


class TextTable(TextRows):
    """A little text lies in a table. More goes to Arrow files, which is several times as fast as spilling a table."""

    def __init__(self, db: Connection, name: str, headings: Sequence[str], scratch: Path) -> None:
        super().__init__(headings)
        self.db, self.name, self.scratch = db, name, scratch
        self.tidy_headings = set(headings)
        self._buffer: list[pa.RecordBatch] = []
        self._spools: list[Path] = []
        self._writer: pa.ipc.RecordBatchStreamWriter | None = None
        self._pending_rows = self._pending_bytes = 0
        db.from_arrow(pa.Table.from_batches([], self.schema)).create(name)

    @property
    def rows(self) -> str:
        """As this and `slices` are after `flush`."""
        return f"(from {self.name} union all from {self.name}_spools)" if self._spools else self.name

    def slices(self, condition: str = "true") -> list[str]:
        spooled = [f"from {spool.name} where {condition}" for spool in self._spools]
        return slices_of(self.db, self.name, condition) + spooled

    def add_batch(self, batch: pa.RecordBatch) -> None:
        self._buffer.append(batch)
        self._pending_rows += batch.num_rows
        self._pending_bytes += batch.nbytes
        if self._writer is None and self._pending_bytes > _BUFFER_BYTES:
            self._spools.append(self.scratch / f"spool_{uuid.uuid4().hex}")
            self._writer = pa.ipc.new_stream(str(self._spools[-1]), self.schema)
        while self._writer and self._buffer:
            self._note_untidy(self._buffer[0])
            self._writer.write_batch(self._buffer.pop(0))
        if self._writer and (self._pending_rows >= SLICE_ROWS or self._pending_bytes >= _SPOOL_BYTES):
            self.flush()

    def flush(self) -> None:
        if self._writer:
            self._writer.close()
            self.db.register(self._spools[-1].name, _Spooled(self.schema, self._spools[-1:]))
            self.db.register(f"{self.name}_spools", _Spooled(self.schema, self._spools))
        elif self._buffer:
            rows = pa.Table.from_batches(self._buffer).combine_chunks()
            for batch in rows.to_batches():
                self._note_untidy(batch)
            self.db.from_arrow(rows).insert_into(self.name)
        self._buffer, self._writer, self._pending_rows, self._pending_bytes = [], None, 0, 0

    def make_changeable(self) -> None:
        """Bring all rows into the table, for SQL that deletes or replaces some."""
        self.flush()
        while self._spools:
            self.db.execute(f"insert into {self.name} from {self._spools[-1].name}")
            self._spools.pop().unlink()

    def _note_untidy(self, batch: pa.RecordBatch) -> None:
        self.tidy_headings -= {name for name in self.tidy_headings if lowest_byte(batch[name]) <= ord(" ")}


@dataclass(frozen=True)
class _Spooled:
    """Read anew for each scan. `pyarrow.dataset` would read far ahead, and can crash when a scan is cut short."""

    schema: pa.Schema
    paths: Sequence[Path]

    def __arrow_c_schema__(self) -> object:
        return self.schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        batches = (batch for path in self.paths for batch in pa.ipc.open_stream(pa.memory_map(str(path))))
        return pa.RecordBatchReader.from_batches(self.schema, batches).__arrow_c_stream__(requested_schema)


def lowest_byte(column: pa.Array) -> int:
    """Of all its text. Bytes beyond ASCII count as negative."""
    return int(np.frombuffer(column.buffers()[2] or b"", np.int8).min(initial=127))
