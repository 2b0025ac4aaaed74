"""Passes on only the columns that a ready source reads, so that the others take no room and reach no reject."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from footfall.ingest.reading.text_table import TextRows


class SomeColumns(TextRows):
    def __init__(self, headings: Sequence[str], table: TextRows, unquotes: bool) -> None:
        """`unquotes` is for text that is split without regard to quotes, and may have been saved by a spreadsheet."""
        super().__init__(headings)
        self._table, self._unquotes = table, unquotes

    def add_batch(self, batch: pa.RecordBatch) -> None:
        kept = batch.select(self._table.schema.names).columns
        self._table.add([_unquoted(column) if self._unquotes else column for column in kept])


def _unquoted(column: pa.Array) -> pa.Array:
    if column.type != pa.string() or not pc.any(pc.starts_with(column, '"')).as_py():
        return column
    is_quoted = pc.match_substring_regex(column, r'^"([^"]|"")*"$')
    inner = pc.replace_substring(pc.utf8_slice_codeunits(column.filter(is_quoted), 1, -1), '""', '"')
    return pc.replace_with_mask(column, is_quoted, inner)
