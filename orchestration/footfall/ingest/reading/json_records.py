"""Reads JSON Lines and JSON documents as one record to a row."""

import json
import re
import shutil
import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path

import duckdb
import pyarrow as pa

from footfall.entities import ROW_ID
from footfall.errors import summary_of
from footfall.ingest.inputs import RefusedFileError
from footfall.ingest.limits import MAX_LINE_BYTES, MAX_NESTING
from footfall.ingest.reading.content import Content
from footfall.ingest.reading.delimited import Dialect, read_delimited
from footfall.ingest.reading.raw import DELIVERY, row_id
from footfall.ingest.reading.text_table import TextRows, TextTable
from footfall.storage import sql
from footfall.storage.engine import Connection

RECORD = "record"
IS_FLAT = "not (contains(record, '[') or record like '%{%{%')"
BATCH_ROWS = 20_000
_WHOLE_LINES = Dialect("\x01", (RECORD,), lines_before_data=0, is_quoted=False)


def read_records(db: Connection, content: Content, delivery: int, into: TextRows, scratch: Path) -> None:
    if not _is_document(content.head):
        read_delimited(content, _WHOLE_LINES, delivery, into)
        return
    plain = scratch / uuid.uuid4().hex
    with content.path.open(encoding=content.encoding) as original, plain.open("w", encoding="utf-8") as copy:
        shutil.copyfileobj(original, copy)
    shape = "array" if content.head.lstrip().startswith("[") else "unstructured"
    try:
        db.execute(
            f"create or replace table document as select {row_id(delivery, 0)} + ordinality as {ROW_ID}, json::varchar "
            f"from read_json_objects({sql.path(plain)}, format = '{shape}', maximum_object_size = {MAX_LINE_BYTES}) "
            "with ordinality"
        )
    except duckdb.InvalidInputException as error:
        reason = summary_of(error, lines=1).replace(f' in file "{plain}"', "").removeprefix("Invalid Input Error: ")
        raise RefusedFileError(f"is not valid JSON: {reason}") from error
    for row_ids, records in columns_of(db, "from document"):
        into.add_rows(row_ids, [records])
    db.execute("drop table document")


def columns_of(db: Connection, query: str) -> Iterator[list[pa.Array]]:
    """On a cursor of its own, since a result that is not drained blocks its connection."""
    with db.cursor() as cursor:
        yield from (batch.columns for batch in cursor.sql(query).to_arrow_reader(BATCH_ROWS))


def _is_document(head: str) -> bool:
    """An array, or an object laid out over several lines. One broken line does not make a file a document."""
    lines = [line for line in re.split(r"[\r\n]+", head.lstrip(), maxsplit=20)[:20] if line.strip()]
    if lines[0].startswith("["):
        return True
    return not any(map(is_record, lines)) and any(line[0].isspace() for line in lines)


def is_record(line: str) -> bool:
    try:
        return line.startswith("{") and isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False


def nested_too_deeply(db: Connection, records: str) -> dict[int, str]:
    """The reason for refusing each such file."""
    shallow_enough = r"(?:\[" * MAX_NESTING + r"\])*" * MAX_NESTING
    query = sql.script(
        __package__, "json_nesting.sql", records=records, is_flat=IS_FLAT, limit=MAX_NESTING, pattern=shallow_enough
    )
    return {
        delivery: f"line {line} is nested deeper than the limit of {MAX_NESTING} levels."
        for delivery, line in db.execute(query).fetchall()
    }


def open_envelopes(records: TextTable, keys: Sequence[str]) -> tuple[dict[int, str], dict[int, str]]:
    """Where records come as a list under a key, puts them in its place.

    Returns the reasons for refusing any file, and a note on each that lacks some records.
    """
    db, notes = records.db, {}
    records.make_changeable()
    if refusals := nested_too_deeply(db, records.name):
        db.execute(f"delete from {records.name} where {DELIVERY} in {list(refusals)}")
    for key in keys:
        db.execute(sql.script(__package__, "json_envelopes.sql", records=records.name, key=sql.text(pointer_to(key))))
        for delivery, held, announced in db.execute("from envelopes where held < announced").fetchall():
            notes[delivery] = (
                f"holds {held:,} of the {announced:,} records that its @odata.count gives. Load the other pages too."
            )
    return refusals, notes


def pointer_to(key: str) -> str:
    return "/" + key.replace("~", "~0").replace("/", "~1")
