"""Reads a batch of one source's files into raw tables."""

import csv
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from footfall.entities import ENTITIES, heading_key
from footfall.ingest.inputs import RefusedFileError
from footfall.ingest.reading import json_records, parquet
from footfall.ingest.reading.content import Content, Format, examine
from footfall.ingest.reading.delimited import Dialect, find_dialect, read_delimited
from footfall.ingest.reading.header import likeness
from footfall.ingest.reading.json_columns import JsonColumns
from footfall.ingest.reading.log_lines import WHOLE_LINES, is_access_log
from footfall.ingest.reading.raw import DELIVERY, RawTable, distinct_headings, row_id
from footfall.ingest.reading.some_columns import SomeColumns
from footfall.ingest.reading.text_table import TextRows, TextTable
from footfall.ingest.reading.workbook import read_sheet
from footfall.ledger.files import Layout
from footfall.settings.sources import Source
from footfall.storage.engine import Connection


class Framing(NamedTuple):
    """Where a ready source's files are more than a plain table."""

    envelopes: tuple[str, ...] = ()
    """The keys under which a JSON object may hold a list of the records."""
    unwritten_header: tuple[str, ...] = ()
    """The headings of tab-separated lines that come without any."""
    has_bare_quotes: bool = False
    """Between tabs, a quote is a character like any other."""
    drops_other_columns: bool = False
    is_log: bool = False


PLAIN = Framing()
_HEADINGS_OF_A_HEADER = 5


class Reader:
    def __init__(
        self, db: Connection, source: Source, wanted: Collection[str], scratch: Path, framing: Framing = PLAIN
    ) -> None:
        self.notes: dict[int, str] = {}
        self._framing = framing
        self._db = db
        self._source = source
        self._wanted = wanted
        self._scratch = scratch
        self._text_tables: dict[tuple[tuple[str, ...], str | None, bool], TextTable] = {}
        self._parquet_files: dict[Layout, dict[int, Path]] = defaultdict(dict)
        self._dialects: dict[str, Dialect] = {}
        # Where no row replaces another column by column, which keys each has is of no interest.
        built_in = ENTITIES.get(source.entity)
        self._json = JsonColumns(db, scratch, notes_keys=not built_in or built_in.has_corrections)
        self._records: TextRows = (
            TextTable(db, "raw_records", [json_records.RECORD], scratch) if framing.envelopes else self._json
        )

    def read(self, paths: Mapping[int, Path]) -> tuple[list[RawTable], dict[int, str]]:
        """The raw tables, and the reason for each delivery that is refused."""
        with closing(self._json):
            return self._read(paths)

    def _read(self, paths: Mapping[int, Path]) -> tuple[list[RawTable], dict[int, str]]:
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
        tables = [parquet.raw_table(self._db, layout, files) for layout, files in self._parquet_files.items()]
        for (header, usual_decimal, has_numbers), table in self._text_tables.items():
            table.flush()
            types, repeated = dict.fromkeys(table.headings, "VARCHAR"), distinct_headings(header)[1]
            is_accepted = f"{DELIVERY} not in {list(refusals)}" if refusals else "true"
            query, slices = f"from {table.rows} where {is_accepted}", table.slices(is_accepted)
            tables.append(
                RawTable(
                    query,
                    slices,
                    types,
                    table.deliveries,
                    usual_decimal,
                    has_numbers=has_numbers,
                    repeated_headings=repeated,
                    tidy_headings=frozenset(table.tidy_headings),
                )
            )
        json_tables, json_refusals = self._finish_json()
        tables, refusals = tables + json_tables, refusals | json_refusals
        return [table for table in tables if table.deliveries], refusals

    def _finish_json(self) -> tuple[list[RawTable], dict[int, str]]:
        records, too_deep = self._records, dict[int, str]()
        if not records.deliveries:
            return [], {}
        if isinstance(records, TextTable):
            too_deep, self.notes = json_records.open_envelopes(records, self._framing.envelopes)
            for columns in json_records.columns_of(self._db, f"from {records.name}"):
                self._json.add(columns)
            self._db.execute(f"drop table {records.name}")
        tables, refusals = self._json.finish(records.deliveries)
        return tables, refusals | too_deep

    def _read_file(self, delivery: int, content: Content) -> None:
        if self._framing.is_log and not is_access_log(content.head):
            raise RefusedFileError("is not an access log in the combined or common format of Apache and nginx.")
        if content.format is Format.PARQUET:
            self._parquet_files[parquet.layout_of(self._db, content.path)][delivery] = content.path
            return
        if content.format is Format.JSON and not self._framing.is_log:
            json_records.read_records(self._db, content, delivery, self._records, self._scratch)
            self._records.deliveries.append(delivery)
            return
        if content.format is Format.WORKBOOK:
            header, header_line, rows = read_sheet(content.path, self._source.sheet, self._wanted)
            table = self._text_table(tuple(header), ".", has_numbers=True)
            first = row_id(delivery, header_line + 1)
            self._inlet(table, header).add_cells(range(first, first + len(rows)), rows)
        else:
            dialect = self._dialect_of(content)
            # People separate with semicolons mostly because their decimal mark is the comma.
            table = self._text_table(dialect.header, None if dialect.delimiter == ";" else ".")
            unquotes = self._framing.has_bare_quotes and not dialect.is_quoted
            read_delimited(content, dialect, delivery, self._inlet(table, dialect.header, unquotes))
        table.deliveries.append(delivery)

    def _inlet(self, table: TextTable, header: Sequence[str], unquotes: bool = False) -> TextRows:
        return (
            SomeColumns(distinct_headings(header)[0], table, unquotes) if self._framing.drops_other_columns else table
        )

    def _dialect_of(self, content: Content) -> Dialect:
        if self._framing.is_log:
            return WHOLE_LINES
        header, first_cells = self._framing.unwritten_header, content.head.lstrip("\r\n").partition("\n")[0].split("\t")
        if len(first_cells) == len(header) and likeness(first_cells, self._wanted)[0] < _HEADINGS_OF_A_HEADER:
            return Dialect("\t", header, lines_before_data=0, is_quoted=False)
        first_line = content.head.partition("\n")[0]
        if first_line in self._dialects:
            return self._dialects[first_line]
        dialect = find_dialect(content, self._source.delimiter, self._wanted)
        if self._framing.has_bare_quotes and dialect.delimiter == "\t" and '"\t"' not in first_line:
            dialect = replace(dialect, is_quoted=False)
        if dialect.lines_before_data == 1 and likeness(dialect.header, self._wanted)[0] > 1:
            # Thousands of files can share a header, and finding one takes longer than reading a small file.
            self._dialects[first_line] = dialect
        return dialect

    def _text_table(self, header: tuple[str, ...], usual_decimal: str | None, has_numbers: bool = False) -> TextTable:
        if (kind := (header, usual_decimal, has_numbers)) not in self._text_tables:
            name = f"raw_text_{len(self._text_tables)}"
            headings = distinct_headings(header)[0]
            if self._framing.drops_other_columns:
                headings = [heading for heading in headings if heading_key(heading) in self._wanted]
            self._text_tables[kind] = TextTable(self._db, name, headings, self._scratch)
        return self._text_tables[kind]
