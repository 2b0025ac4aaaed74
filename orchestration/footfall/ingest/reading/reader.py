"""Reads a batch of one source's files into raw tables."""

import csv
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path

import duckdb

from footfall.entities import LINE_BITS, ROW_ID
from footfall.errors import summary_of
from footfall.ingest.inputs import RefusedFileError
from footfall.ingest.reading import json_records
from footfall.ingest.reading.content import Content, Format, examine
from footfall.ingest.reading.delimited import find_dialect, read_delimited
from footfall.ingest.reading.raw import FAULT, FAULTY_LINE, RawTable, TextTable, distinct_headings, row_id
from footfall.ingest.reading.workbook import read_sheet
from footfall.ledger.files import Layout
from footfall.settings import Source
from footfall.storage import engine, sql
from footfall.storage.engine import Connection


class Reader:
    def __init__(self, db: Connection, source: Source, wanted: Collection[str], scratch: Path) -> None:
        self._db = db
        self._source = source
        self._wanted = wanted
        self._scratch = scratch
        self._text_tables: dict[tuple[tuple[str, ...], str | None], TextTable] = {}
        self._parquet_files: dict[Layout, dict[int, Path]] = defaultdict(dict)
        self._records: TextTable | None = None

    def read(self, paths: Mapping[int, Path]) -> tuple[list[RawTable], dict[int, str]]:
        """The raw tables, and the reason for each delivery that is refused."""
        refusals = {}
        for delivery, path in paths.items():
            try:
                self._read_file(delivery, examine(path, self._scratch, self._source.encoding))
            except RefusedFileError as error:
                refusals[delivery] = str(error)
            except UnicodeError:
                refusals[delivery] = "has bytes that do not fit its encoding. Set `encoding` for its source."
            except csv.Error as error:
                refusals[delivery] = f"cannot be read as CSV: {error}."
        tables = [self._parquet_table(layout, files) for layout, files in self._parquet_files.items()]
        for (header, usual_decimal), table in self._text_tables.items():
            table.flush()
            types, repeated = dict.fromkeys(table.headings, "VARCHAR"), distinct_headings(header)[1]
            query = f"from {table.name} where ({ROW_ID} >> {LINE_BITS}) not in {[0, *refusals]}"
            tables.append(RawTable(query, types, table.deliveries, usual_decimal, repeated_headings=repeated))
        if self._records:
            self._records.flush()
            json_tables, json_refusals = json_records.split_into_columns(self._records)
            self._db.execute(f"drop table {self._records.name}")
            tables, refusals = tables + json_tables, refusals | json_refusals
        return [table for table in tables if table.deliveries], refusals

    def _read_file(self, delivery: int, content: Content) -> None:
        if content.format is Format.PARQUET:
            self._parquet_files[self._parquet_layout(content.path)][delivery] = content.path
            return
        if content.format is Format.JSON:
            table = self._records = self._records or TextTable(self._db, "raw_records", [json_records.RECORD])
            json_records.read_records(content, delivery, table, self._scratch)
        elif content.format is Format.WORKBOOK:
            header, header_line, rows = read_sheet(content.path, self._source.sheet, self._wanted)
            table = self._text_table(tuple(header), ".")
            first = row_id(delivery, header_line + 1)
            table.add_cells(range(first, first + len(rows)), rows)
        else:
            dialect = find_dialect(content, self._source.delimiter, self._wanted)
            # People separate with semicolons mostly because their decimal mark is the comma.
            table = self._text_table(dialect.header, None if dialect.delimiter == ";" else ".")
            read_delimited(content, dialect, delivery, table)
        table.deliveries.append(delivery)

    def _text_table(self, header: tuple[str, ...], usual_decimal: str | None) -> TextTable:
        if (header, usual_decimal) not in self._text_tables:
            name = f"raw_text_{len(self._text_tables)}"
            self._text_tables[header, usual_decimal] = TextTable(self._db, name, distinct_headings(header)[0])
        return self._text_tables[header, usual_decimal]

    def _parquet_layout(self, path: Path) -> Layout:
        try:
            layout = engine.layout_of(self._db, f"from read_parquet({sql.path(path)}, hive_partitioning = false)")
        except duckdb.Error as error:
            raise RefusedFileError(f"is a truncated or damaged Parquet file: {summary_of(error, lines=1)}") from None
        distinct_headings([name for name, _ in layout])
        return layout

    @staticmethod
    def _parquet_table(layout: Layout, files: Mapping[int, Path]) -> RawTable:
        headings, repeated = distinct_headings([name for name, _ in layout])
        first_row_ids = [row_id(delivery, 1) for delivery in files]
        query = (
            f"select {first_row_ids}[file_index::bigint + 1] + file_row_number as {ROW_ID}, "
            f"null::varchar as {FAULT}, null::varchar as {FAULTY_LINE}, "
            + ", ".join(f"#{n} as {sql.name(heading)}" for n, heading in enumerate(headings, 1))
            + f" from read_parquet([{', '.join(map(sql.path, files.values()))}], hive_partitioning = false)"
            # Renamed, so that a column of the file cannot hide file_row_number.
            + f" as cells ({', '.join(f'c{n}' for n in range(len(layout)))})"
        )
        types = {heading: type_ for heading, (_, type_) in zip(headings, layout, strict=True)}
        return RawTable(query, types, list(files), repeated_headings=repeated)
