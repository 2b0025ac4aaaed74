"""Gathers the text of many files under one name in DuckDB."""

import uuid
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from footfall.entities import ROW_ID
from footfall.ingest.reading.raw import FAULT, FAULTY_LINE, SLICE_ROWS, slices_of
from footfall.storage.engine import Connection

_BUFFER_BYTES = 32 << 20
_SPOOL_BYTES = 512 << 20


class TextTable:
    """A little text lies in a table. More goes to Arrow files, which is several times as fast as spilling a table."""

    def __init__(self, db: Connection, name: str, headings: Sequence[str], scratch: Path) -> None:
        self.db, self.name, self.headings, self.scratch = db, name, headings, scratch
        self.deliveries: list[int] = []
        columns = [(ROW_ID, pa.int64()), *((name, pa.string()) for name in (FAULT, FAULTY_LINE, *headings))]
        self._schema = pa.schema(columns)
        self._buffer: list[pa.RecordBatch] = []
        self._spools: list[Path] = []
        self._writer: pa.ipc.RecordBatchFileWriter | None = None
        self._pending_rows = self._pending_bytes = 0
        db.from_arrow(self._schema.empty_table()).create(name)

    @property
    def rows(self) -> str:
        """As this and `slices` stand after `flush`."""
        return f"({' union all '.join(f'from {name}' for name in (self.name, *(s.name for s in self._spools)))})"

    def slices(self, condition: str = "true") -> list[str]:
        spooled = [f"from {spool.name} where {condition}" for spool in self._spools]
        return slices_of(self.db, self.name, condition) + spooled

    def add_rows(self, row_ids: pa.Array, columns: Sequence[pa.Array]) -> None:
        no_fault = pa.nulls(len(row_ids), pa.string())
        self.add([row_ids, no_fault, no_fault, *columns])

    def add_cells(self, row_ids: Sequence[int], rows: Sequence[Sequence[str | None]]) -> None:
        if rows:
            columns = [pa.array(column, pa.string()) for column in zip(*rows, strict=True)]
            self.add_rows(pa.array(row_ids, pa.int64()), columns)

    def add_faults(self, faults: Sequence[tuple[int, str, str]]) -> None:
        """Each is a row id, the reason, and the line as it stands."""
        if faults:
            no_cells = [pa.nulls(len(faults), pa.string())] * len(self.headings)
            self.add([*(pa.array(column) for column in zip(*faults, strict=True)), *no_cells])

    def add(self, columns: Sequence[pa.Array]) -> None:
        batch = pa.RecordBatch.from_arrays(list(columns), schema=self._schema)
        self._buffer.append(batch)
        self._pending_rows += batch.num_rows
        self._pending_bytes += batch.nbytes
        if self._writer is None and self._pending_bytes > _BUFFER_BYTES:
            self._spools.append(self.scratch / f"spool_{uuid.uuid4().hex}")
            self._writer = pa.ipc.new_file(str(self._spools[-1]), self._schema)
        while self._writer and self._buffer:
            self._writer.write_batch(self._buffer.pop(0))
        if self._writer and (self._pending_rows >= SLICE_ROWS or self._pending_bytes >= _SPOOL_BYTES):
            self.flush()

    def flush(self) -> None:
        if self._writer:
            from pyarrow import dataset

            self._writer.close()
            self.db.register(self._spools[-1].name, dataset.dataset(self._spools[-1], format="ipc"))
        elif self._buffer:
            self.db.from_arrow(pa.Table.from_batches(self._buffer)).insert_into(self.name)
        self._buffer, self._writer, self._pending_rows, self._pending_bytes = [], None, 0, 0

    def make_changeable(self) -> None:
        """Bring all rows into the table, for SQL that deletes or replaces some."""
        for spool in self._spools:
            self.db.execute(f"insert into {self.name} from {spool.name}")
        self._drop_spools()

    def drop(self) -> None:
        self.db.execute(f"drop table {self.name}")
        self._drop_spools()

    def _drop_spools(self) -> None:
        while self._spools:
            self.db.unregister(self._spools[-1].name)
            self._spools.pop().unlink()
