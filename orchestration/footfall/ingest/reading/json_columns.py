"""Gathers JSON records under one column for each key. A chunk is split while the next is being read."""

from collections import defaultdict, deque
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa

from footfall.entities import ROW_ID
from footfall.ingest.limits import MAX_COLUMNS
from footfall.ingest.reading.json_chunk import Chunk, Keys, Split, cell_name
from footfall.ingest.reading.json_records import RECORD
from footfall.ingest.reading.raw import DELIVERY, FAULT, FAULTY_LINE, KEYS, RawTable, distinct_headings
from footfall.ingest.reading.text_table import TextRows, TextTable
from footfall.storage import sql
from footfall.storage.engine import Connection

_CHUNK_BYTES = 64 << 20
_CHUNKS_AT_ONCE = 2


class JsonColumns(TextRows):
    """A key can first appear anywhere in a file, so a file's rows may lie in several tables."""

    def __init__(self, db: Connection, scratch: Path, notes_keys: bool) -> None:
        super().__init__([RECORD])
        self._db, self._scratch, self._notes_keys = db, scratch, notes_keys
        self._chunk: list[pa.RecordBatch] = []
        self._chunk_bytes = 0
        self._threads = ThreadPoolExecutor(_CHUNKS_AT_ONCE)
        self._under_way: deque[Future[Split]] = deque()
        self._keys: dict[int, set[str]] = {}
        self._refusals: dict[int, str] = {}
        self._tables: dict[Keys, TextTable] = {}
        self._tables_by_delivery: dict[int, set[Keys]] = defaultdict(set)

    def add_batch(self, batch: pa.RecordBatch) -> None:
        self._chunk.append(batch)
        self._chunk_bytes += batch.nbytes
        if self._chunk_bytes >= _CHUNK_BYTES:
            self._hand_over()
            while len(self._under_way) > _CHUNKS_AT_ONCE:
                self._take(self._under_way.popleft().result())

    def finish(self, deliveries: Iterable[int]) -> tuple[list[RawTable], dict[int, str]]:
        """A raw table for each set of keys that these files use, and the reasons for refusing any file."""
        self._hand_over()
        while self._under_way:
            self._take(self._under_way.popleft().result())
        for table in self._tables.values():
            table.flush()
        deliveries_by_keys: dict[Keys, list[int]] = defaultdict(list)
        for delivery in sorted(self._keys.keys() & set(deliveries) - self._refusals.keys()):
            if self._keys[delivery]:
                deliveries_by_keys[tuple(sorted(self._keys[delivery]))].append(delivery)
            else:
                self._refusals[delivery] = "holds no valid JSON object."
        return [self._raw_table(keys, found) for keys, found in deliveries_by_keys.items()], self._refusals

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)

    def _hand_over(self) -> None:
        chunk = pa.Table.from_batches(self._chunk, self.schema)
        # DuckDB takes a while over each batch, however small.
        chunk = chunk.combine_chunks() if len(self._chunk) > 100 else chunk
        self._under_way.append(self._threads.submit(self._split, chunk, dict(self._keys), set(self._refusals)))
        self._chunk, self._chunk_bytes = [], 0

    def _split(self, records: pa.Table, known: dict[int, set[str]], refused: set[int]) -> Split:
        with self._db.cursor() as db:
            return Chunk(db, records, self._notes_keys).split(known, refused)

    def _take(self, split: Split) -> None:
        self._refusals = split.refusals | self._refusals
        for delivery, keys in split.keys.items():
            self._tables_by_delivery[delivery].add(keys)
            self._keys[delivery] = {*keys, *self._keys.get(delivery, ())}
            if (count := len(self._keys[delivery])) > MAX_COLUMNS:
                self._refusals.setdefault(delivery, f"has {count:,} different keys, and the limit is {MAX_COLUMNS:,}.")
        for idle in self._tables.keys() - split.cells.keys():
            self._tables[idle].flush()
        for own, cells in split.cells.items():
            if own not in self._tables:
                name, columns = f"raw_json_{len(self._tables)}", cells.column_names[3:]
                self._tables[own] = TextTable(self._db, name, columns, self._scratch)
            for batch in cells.to_batches():
                self._tables[own].add(batch.columns)

    def _raw_table(self, keys: Keys, deliveries: list[int]) -> RawTable:
        headings, repeated = distinct_headings(keys)
        heading_of = dict(zip(keys, headings, strict=True))
        wholes, slices, untidy = [], [], set[str]()
        for own in sorted({own for delivery in deliveries for own in self._tables_by_delivery[delivery]}):
            table, cell_of = self._tables[own], {key: cell_name(n) for n, key in enumerate(own, 1)}
            columns = ", ".join(f"{cell_of.get(key, 'null::varchar')} as {sql.name(heading_of[key])}" for key in keys)
            select = f"select {ROW_ID}, {FAULT}, {FAULTY_LINE}, {KEYS}, {columns}"
            is_wanted = f"{DELIVERY} in {deliveries}"
            wholes.append(f"{select} from {table.rows} where {is_wanted}")
            slices += [f"{select} {rows}" for rows in table.slices(is_wanted)]
            untidy.update(heading_of[key] for key, cell in cell_of.items() if cell not in table.tidy_headings)
        return RawTable(
            f"from ({' union all '.join(wholes)})",
            slices,
            dict.fromkeys(headings, "VARCHAR"),
            deliveries,
            has_keys=True,
            has_numbers=True,
            repeated_headings=repeated,
            tidy_headings=frozenset(headings) - untidy,
        )
