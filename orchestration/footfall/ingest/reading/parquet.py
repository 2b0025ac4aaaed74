"""Reads Parquet files where they lie."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import duckdb

from footfall.entities import ROW_ID
from footfall.errors import summary_of
from footfall.ingest.inputs import RefusedFileError
from footfall.ingest.limits import MAX_NESTING
from footfall.ingest.reading.raw import FAULT, FAULTY_LINE, SLICE_ROWS, RawTable, distinct_headings, row_id
from footfall.ledger.files import Layout
from footfall.storage import engine, sql
from footfall.storage.engine import Connection


def layout_of(db: Connection, path: Path) -> Layout:
    try:
        layout = engine.layout_of(db, f"from read_parquet({sql.path(path)}, hive_partitioning = false)")
    except duckdb.Error as error:
        raise RefusedFileError(f"is a truncated or damaged Parquet file: {summary_of(error, lines=1)}") from error
    distinct_headings([name for name, _ in layout])
    for name, type_ in layout:
        if _nesting(type_) >= MAX_NESTING:
            raise RefusedFileError(f'column "{name}" is nested deeper than the limit of {MAX_NESTING} levels.')
    return layout


def _nesting(type_: str) -> int:
    """A list is marked after its elements' type, so the type is read from its end."""
    deepest, levels, lists = 0, [0], 0
    for mark in re.findall(r"[()\],]", re.sub(r'"[^"]*"', "", type_))[::-1]:
        if mark == ")":
            levels.append(levels[-1] + lists + 1)
        elif mark == "(":
            levels.pop()
        lists = lists + 1 if mark == "]" else 0
        deepest = max(deepest, levels[-1] + lists)
    return deepest


def raw_table(db: Connection, layout: Layout, files: Mapping[int, Path]) -> RawTable:
    headings, repeated = distinct_headings([name for name, _ in layout])
    types = {heading: type_ for heading, (_, type_) in zip(headings, layout, strict=True)}
    slices = [f"{_select(headings, some)} where {condition}" for some, condition in _slices(db, files)]
    return RawTable(_select(headings, files), slices, types, list(files), repeated_headings=repeated)


def _select(headings: list[str], files: Mapping[int, Path]) -> str:
    # The columns are renamed, so that none can hide file_row_number.
    return (
        f"select {[row_id(delivery, 1) for delivery in files]}[file_index::bigint + 1] + file_row_number as {ROW_ID}, "
        f"null::varchar as {FAULT}, null::varchar as {FAULTY_LINE}, "
        + ", ".join(f"c{n} as {sql.name(heading)}" for n, heading in enumerate(headings))
        + f" from read_parquet([{', '.join(map(sql.path, files.values()))}], hive_partitioning = false)"
        + f" as cells ({', '.join(f'c{n}' for n in range(len(headings)))})"
    )


def _slices(db: Connection, files: Mapping[int, Path]) -> Iterator[tuple[Mapping[int, Path], str]]:
    """Small files together, and a large one in ranges of rows."""
    query = f"select file_name, num_rows from parquet_file_metadata([{', '.join(map(sql.path, files.values()))}])"
    row_counts = dict(db.execute(query).fetchall())
    small: dict[int, Path] = {}
    small_rows = 0
    for delivery, path in files.items():
        if (rows := row_counts[str(path)]) > SLICE_ROWS:
            for start in range(0, rows, SLICE_ROWS):
                yield {delivery: path}, f"file_row_number >= {start} and file_row_number < {start + SLICE_ROWS}"
            continue
        if small_rows + rows > SLICE_ROWS:
            yield small, "true"
            small, small_rows = {}, 0
        small[delivery] = path
        small_rows += rows
    if small:
        yield small, "true"
