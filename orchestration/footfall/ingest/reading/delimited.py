"""Reads CSV and its relatives as text, keeping each row's line number and every line that does not fit."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from footfall.ingest.inputs import RefusedFileError
from footfall.ingest.limits import MAX_LINE_BYTES, MAX_TITLE_ROWS
from footfall.ingest.reading.content import Content
from footfall.ingest.reading.header import find_header, likeness
from footfall.ingest.reading.raw import row_id
from footfall.ingest.reading.text_table import TextRows, lowest_byte

_DELIMITERS = ",;\t|"
_BREAK = re.compile(r"\r\n|\r|\n")
csv.field_size_limit(MAX_LINE_BYTES)


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    header: tuple[str, ...]
    lines_before_data: int
    is_quoted: bool = True


def find_dialect(content: Content, delimiter: str | None, wanted: Collection[str]) -> Dialect:
    declared = re.match(r'"?sep=(.)"?\r?\n', content.head)
    candidates = delimiter or (declared[1] if declared else _DELIMITERS)
    found: list[Dialect] = []
    for candidate in candidates:
        reader = csv.reader(io.StringIO(content.head, newline=""), delimiter=candidate, skipinitialspace=True)
        rows = [
            (cells, reader.line_num) for cells in islice(reader, MAX_TITLE_ROWS if candidate in content.head else 5)
        ]
        cells, last_line = rows[find_header([cells for cells, _ in rows], wanted)]
        found.append(Dialect(candidate, tuple(cells), last_line))
    return max(found, key=lambda dialect: likeness(dialect.header, wanted))


def read_delimited(content: Content, dialect: Dialect, delivery: int, table: TextRows) -> None:
    misfits: dict[int, str] = {}
    numbering = _Numbering(row_id(delivery, 0), dialect.lines_before_data)
    has_spaced_quotes = dialect.is_quoted and f'{dialect.delimiter} "' in content.head
    unquote = _without_spaced_quotes if has_spaced_quotes else lambda column: column
    try:
        for batch in _batches(content, dialect, misfits):
            table.add_rows(numbering.of_batch(batch, misfits), list(map(unquote, batch.columns)))
        numbering.of_batch(None, misfits)
    except pa.ArrowInvalid as error:
        if "straddl" in str(error):
            limit = f"{MAX_LINE_BYTES >> 20} MB"
            raise RefusedFileError(
                f"has a line longer than the limit of {limit}, or a quote that never closes."
            ) from None
        if "UTF8" in str(error):
            raise UnicodeError from None
        # Arrow takes a header with nothing after it for an empty file.
        if not re.search("Empty CSV|Could not skip initial", str(error)):
            raise RefusedFileError(f"cannot be read as CSV: {error}") from None
    if numbering.long_records:
        _check_quotes(content, dialect, numbering.long_records)
    _add_misfits(table, dialect, numbering.misfit_lines)


def _batches(content: Content, dialect: Dialect, misfits: dict[int, str]) -> Iterator[pa.RecordBatch]:
    def keep_misfit(row: arrow_csv.InvalidRow) -> str:
        misfits[row.number] = row.text
        return "skip"

    names = [str(position) for position in range(len(dialect.header))]
    with pa.OSFile(str(content.path)) as file:
        yield from arrow_csv.open_csv(
            file,
            # Arrow numbers the rows that do not fit only when it reads on one thread.
            arrow_csv.ReadOptions(
                use_threads=False,
                block_size=min(MAX_LINE_BYTES, 3 * file.size() + 1024),
                skip_rows=dialect.lines_before_data,
                column_names=names,
                encoding="utf8" if content.encoding == "utf-8-sig" else content.encoding,
            ),
            arrow_csv.ParseOptions(
                delimiter=dialect.delimiter,
                quote_char='"' if dialect.is_quoted else False,
                newlines_in_values=dialect.is_quoted,
                ignore_empty_lines=False,
                invalid_row_handler=keep_misfit,
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )


class _Numbering:
    """Turns Arrow's count of records into lines of the file: a quoted cell can span several."""

    def __init__(self, first_row_id: int, lines_before_data: int) -> None:
        self._record = lines_before_data + 1
        self._first_row_id = first_row_id
        self._line = self._record
        self.long_records: list[int] = []
        """The first line of each record that has several."""
        self.misfit_lines: list[tuple[int, str]] = []

    def of_batch(self, batch: pa.RecordBatch | None, misfits: dict[int, str]) -> pa.Array:
        extra_lines = np.zeros(batch.num_rows if batch else 0, np.int64)
        for column in filter(_has_break, batch.columns if batch else ()):
            extra_lines += pc.count_substring_regex(column, _BREAK.pattern).to_numpy()
        if misfits:
            lines = np.array([self._after_misfits(misfits, extra) for extra in extra_lines.tolist()], np.int64)
            self._pass_misfits(misfits)
        else:
            lines = self._line + np.cumsum(extra_lines + 1) - (extra_lines + 1)
            self.long_records += lines[extra_lines > 0].tolist()
            self._record += len(lines)
            self._line += len(lines) + int(extra_lines.sum())
        # pa.array would first import pandas.
        return pa.Array.from_buffers(pa.int64(), len(lines), [None, pa.py_buffer(self._first_row_id + lines)])

    def _after_misfits(self, misfits: dict[int, str], extra_lines: int) -> int:
        self._pass_misfits(misfits)
        return self._advance(extra_lines)

    def _pass_misfits(self, misfits: dict[int, str]) -> None:
        while self._record in misfits:
            text = misfits.pop(self._record)
            self.misfit_lines.append((self._first_row_id + self._advance(len(_BREAK.findall(text))), text))

    def _advance(self, extra_lines: int) -> int:
        current = self._line
        self._record, self._line = self._record + 1, self._line + 1 + extra_lines
        if extra_lines:
            self.long_records.append(current)
        return current


def _without_spaced_quotes(column: pa.Array) -> pa.Array:
    """Arrow takes a quote for text unless it comes right after the delimiter."""
    inner = pc.struct_field(pc.extract_regex(column, r'(?s)^ +"(?P<inner>.*)" *$'), "inner")
    return pc.coalesce(pc.replace_substring(inner, '""', '"'), column)


def _has_break(column: pa.Array) -> bool:
    if lowest_byte(column) > ord("\r"):
        return False
    text = column.buffers()[2].to_pybytes()
    return b"\n" in text or b"\r" in text


def _check_quotes(content: Content, dialect: Dialect, first_lines: Sequence[int]) -> None:
    """A stray quote swallows the lines after it. A proper multi-line cell ends right before a delimiter."""
    with content.path.open(encoding=content.encoding, newline="") as file:
        reader, skipped = csv.reader(file, delimiter=dialect.delimiter, strict=True), 0
        for first_line in first_lines:
            skipped += sum(1 for _ in islice(file, max(first_line - 1 - skipped - reader.line_num, 0)))
            try:
                cells = next(reader, [])
            except csv.Error as error:
                if skipped + reader.line_num > first_line or "end of data" in str(error):
                    raise RefusedFileError(f"line {first_line}: a quote is opened and never closed.") from None
            else:
                if _are_several_rows(cells, dialect):
                    raise RefusedFileError(f"line {first_line}: a quote is opened, and swallows the rows below it.")


def _are_several_rows(cells: list[str], dialect: Dialect) -> bool:
    """With its quotes taken for text, every line of this record would have the header's cells."""
    lines, delimiters = dialect.delimiter.join(cells).split("\n"), len(dialect.header) - 1
    return delimiters > 1 and len(lines) > 1 and all(line.count(dialect.delimiter) == delimiters for line in lines)


def _add_misfits(table: TextRows, dialect: Dialect, lines: list[tuple[int, str]]) -> None:
    width = len(dialect.header)
    named_width = max((position for position, cell in enumerate(dialect.header, 1) if cell.strip()), default=width)
    mended: dict[int, list[str]] = {}
    faults = []
    for line_id, text in lines:
        cells = next(csv.reader([text], delimiter=dialect.delimiter, skipinitialspace=True), [])
        filled = max((position for position, cell in enumerate(cells, 1) if cell.strip()), default=0)
        # A spare delimiter at the end of the row or of the header moves no cell.
        if not filled or (filled <= width and len(cells) >= named_width):
            mended[line_id] = (cells + [""] * width)[:width]
        else:
            faults.append((line_id, f"has {len(cells)} cells, and the header has {named_width}", text))
    table.add_cells(list(mended), list(mended.values()))
    table.add_faults(faults)
