"""Reads JSON Lines and JSON documents: first one record to a row, then one key to a column."""

import json
import re
import shutil
import uuid
from collections import defaultdict
from pathlib import Path

import duckdb

from footfall.entities import ROW_ID
from footfall.errors import summary_of
from footfall.ingest.inputs import RefusedFileError
from footfall.ingest.limits import MAX_COLUMNS, MAX_LINE_BYTES, MAX_NESTING
from footfall.ingest.reading.content import Content
from footfall.ingest.reading.delimited import Dialect, read_delimited
from footfall.ingest.reading.raw import (
    DELIVERY,
    FAULT,
    FAULTY_LINE,
    KEYS,
    RawTable,
    distinct_headings,
    row_id,
)
from footfall.ingest.reading.text_table import TextTable
from footfall.storage import engine, sql

RECORD = "record"
_BATCH_ROWS = 100_000
_WHOLE_LINES = Dialect("\x01", (RECORD,), lines_before_data=0, is_quoted=False)


def read_records(content: Content, delivery: int, table: TextTable, scratch: Path) -> None:
    if not _is_document(content.head):
        read_delimited(content, _WHOLE_LINES, delivery, table)
        return
    plain = scratch / uuid.uuid4().hex
    with content.path.open(encoding=content.encoding) as original, plain.open("w", encoding="utf-8") as copy:
        shutil.copyfileobj(original, copy)
    shape = "array" if content.head.lstrip().startswith("[") else "unstructured"
    try:
        table.db.execute(
            f"insert into {table.name} by name "
            f"select {row_id(delivery, 0)} + ordinality as {ROW_ID}, json as {RECORD} "
            f"from read_json_objects({sql.path(plain)}, format = '{shape}', maximum_object_size = {MAX_LINE_BYTES}) "
            "with ordinality"
        )
    except duckdb.InvalidInputException as error:
        reason = summary_of(error, lines=1).replace(f' in file "{plain}"', "").removeprefix("Invalid Input Error: ")
        raise RefusedFileError(f"is not valid JSON: {reason}") from None


def _is_document(head: str) -> bool:
    """An array, or an object laid out over several lines. One broken line does not make a file a document."""
    lines = [line for line in re.split(r"[\r\n]+", head.lstrip(), maxsplit=20)[:20] if line.strip()]
    if lines[0].startswith("["):
        return True
    return not any(map(_is_record, lines)) and any(line[0].isspace() for line in lines)


def _is_record(line: str) -> bool:
    try:
        return line.startswith("{") and isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False


def refuse_deep_nesting(records: TextTable) -> dict[int, str]:
    """Takes the files that are nested too deeply out of the table, and returns the reason for each."""
    shallow_enough = r"(?:\[" * MAX_NESTING + r"\])*" * MAX_NESTING
    query = sql.script(__package__, "json_nesting.sql", records=records.rows, limit=MAX_NESTING, pattern=shallow_enough)
    lines = dict(records.db.execute(query).fetchall())
    if lines:
        records.make_changeable()
        records.db.execute(f"delete from {records.name} where {DELIVERY} in {list(lines)}")
        records.deliveries = [delivery for delivery in records.deliveries if delivery not in lines]
    return {
        delivery: f"line {line} is nested deeper than the limit of {MAX_NESTING} levels."
        for delivery, line in lines.items()
    }


def open_envelopes(records: TextTable, key: str) -> dict[int, str]:
    """Where records come as a list under a key, puts them in its place. Returns a note on each file that lacks some."""
    db = records.db
    records.make_changeable()
    db.execute(sql.script(__package__, "json_envelopes.sql", records=records.name, key=sql.text(pointer_to(key))))
    return {
        delivery: f"holds {held:,} of the {announced:,} records that its @odata.count gives. Load the other pages too."
        for delivery, held, announced in db.execute("from envelopes where held < announced").fetchall()
    }


def pointer_to(key: str) -> str:
    return "/" + key.replace("~", "~0").replace("/", "~1")


def split_into_columns(records: TextTable, notes_keys: bool) -> tuple[list[RawTable], dict[int, str]]:
    """A raw table for each set of keys that the files use, and the reasons for refusing any file."""
    db = records.db
    lines = f"from {records.rows} where {RECORD} <> ''"
    keys_by_delivery: dict[int, set[str]] = {delivery: set() for delivery in records.deliveries}
    for delivery, key in db.execute(f"select distinct {DELIVERY}, unnest(try(json_keys({RECORD}))) {lines}").fetchall():
        keys_by_delivery.get(delivery, set()).add(key)
    # Of a file without a key, it matters whether it is empty.
    holds_lines = [] if all(keys_by_delivery.values()) else engine.values_of(db, f"select distinct {DELIVERY} {lines}")
    refusals = {}
    deliveries_by_keys: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for delivery, keys in keys_by_delivery.items():
        if len(keys) > MAX_COLUMNS:
            refusals[delivery] = f"has {len(keys):,} different keys, and the limit is {MAX_COLUMNS:,}."
        elif keys:
            deliveries_by_keys[tuple(sorted(keys))].append(delivery)
        elif delivery in holds_lines:
            refusals[delivery] = "holds no valid JSON object."
    return [_columns_of(records, keys, found, notes_keys) for keys, found in deliveries_by_keys.items()], refusals


def _columns_of(records: TextTable, keys: tuple[str, ...], deliveries: list[int], notes_keys: bool) -> RawTable:
    headings, repeated = distinct_headings(keys)
    table = TextTable(records.db, f"{records.name}_{deliveries[0]}", [KEYS, *headings], records.scratch)
    cells = [
        f"if(if(_cells[{n}] like '%.___', try_cast(_cells[{n}] as double), null) is null, _cells[{n}], "
        f"_cells[{n}] || if(json_type(_text, {sql.text(pointer_to(key))}) = 'DOUBLE', '0', ''))"
        for n, key in enumerate(keys, 1)
    ]
    for rows in records.slices(f"{DELIVERY} in {deliveries}"):
        query = sql.script(
            __package__,
            "json_columns.sql",
            records=rows,
            notes_keys=notes_keys,
            pointers=sql.texts(map(pointer_to, keys)),
            columns=", ".join(f"{cell} as {sql.name(heading)}" for cell, heading in zip(cells, headings, strict=True)),
            fault=FAULT,
            faulty_line=FAULTY_LINE,
            keys=KEYS,
        )
        for batch in records.db.sql(query).to_arrow_table(_BATCH_ROWS).to_batches():
            table.add(batch.columns)
    table.flush()
    types = dict.fromkeys(headings, "VARCHAR")
    return RawTable(
        f"from {table.rows}",
        table.slices(),
        types,
        deliveries,
        has_keys=True,
        has_numbers=True,
        repeated_headings=repeated,
    )
