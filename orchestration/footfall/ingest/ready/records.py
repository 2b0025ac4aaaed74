"""Gives raw rows the fields that a ready source expects, whether they came as Parquet, JSON or CSV."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress

import duckdb

from footfall.entities import ROW_ID, heading_key
from footfall.ingest.reading.raw import FAULT, FAULTY_LINE, RawTable
from footfall.ingest.ready.shapes import JSON, TEXT, ReadyFormat, Shape
from footfall.storage import sql
from footfall.storage.engine import Connection

_NO_ROWS = RawTable(f"select 0::bigint as {ROW_ID}, '' as {FAULT}, '' as {FAULTY_LINE} where false", [], {}, [])


def records_query(db: Connection, tables: Sequence[RawTable], ready: ReadyFormat) -> str:
    return " union all ".join(_conformed(db, raw, ready) for raw in tables or [_NO_ROWS])


def _conformed(db: Connection, raw: RawTable, ready: ReadyFormat) -> str:
    values = [f"{_gathered(db, raw, pattern)} as {sql.name(field)}" for field, pattern in ready.gathered.items()]
    checks, fields = [], [*ready.fields, *ready.gathered]
    for position, (field, shape) in enumerate(ready.fields.items()):
        heading = _heading_of(field, raw)
        if heading is None or raw.types[heading] == '"NULL"':
            values.append(f"null::{_type_of(shape)} as {sql.name(field)}")
            continue
        cell, type_ = f"raw.{sql.name(heading)}", raw.types[heading]
        if shape == TEXT:
            values.append(f"given({cell}::varchar) as {sql.name(field)}")
            continue
        value = _nested(db, cell, type_, shape)
        values.append(f"{value} as {sql.name(field)}")
        if type_ in (TEXT, JSON):
            values.append(f"given({cell}::varchar) is not null as _has_{position}")
            complaint = f"{heading} is not a JSON {'list' if isinstance(shape, list) else 'object'}"
            checks.append(f"if(_has_{position} and {sql.name(field)} is null, {sql.text(complaint)}, null)")
    rows = f"select {ROW_ID}, {FAULT}, {', '.join(values)} from ({raw.query}) as raw"
    return f"select {ROW_ID}, coalesce({', '.join([FAULT, *checks])}) as {FAULT}, {sql.names(fields)} from ({rows})"


def _gathered(db: Connection, raw: RawTable, pattern: str) -> str:
    cells = [
        f"({sql.text(heading.lower())}, {_nested(db, f'raw.{sql.name(heading)}', type_, JSON)})"
        for heading, type_ in raw.types.items()
        if re.match(pattern, heading.lower())
    ]
    return f"[{', '.join(cells)}]::struct(schema varchar, data json)[]"


def _heading_of(field: str, raw: RawTable) -> str | None:
    if field in raw.types:
        return field
    # Some warehouses end a Snowplow column with the whole version of its schema: _1_0_0 for _1.
    return next((h for h in raw.types if heading_key(re.sub(r"(_\d)_\d_\d$", r"\1", h)) == heading_key(field)), None)


def _nested(db: Connection, cell: str, type_: str, shape: Shape) -> str:
    wanted = _type_of(shape)
    if type_.startswith("STRUCT") and shape != JSON:
        # A cast matches members by name, and is several times faster than the way through JSON.
        with suppress(duckdb.Error):
            db.execute(f"select cell::{wanted} from (select null::{type_} as cell)")
            return f"{cell}::{wanted}"
    # Each failure inside `try` is slow, and most cells of a sparse column are empty.
    as_text = f"nullif({cell}, '')" if type_ == TEXT else cell if type_ == JSON else f"to_json({cell})"
    return (
        f"try({as_text}::json)" if shape == JSON else f"try(json_transform({as_text}, {sql.text(json.dumps(shape))}))"
    )


def _type_of(shape: Shape) -> str:
    if isinstance(shape, str):
        return shape
    if isinstance(shape, list):
        return f"{_type_of(shape[0])}[]"
    return f"struct({', '.join(f'{sql.name(name)} {_type_of(member)}' for name, member in shape.items())})"
