"""Opens a file without knowing its source, and tells whether a ready source reads it."""

from collections.abc import Collection
from pathlib import Path

from footfall.entities import ENTITIES, TRACKERS, Entity, heading_key
from footfall.ingest.inputs import RefusedFileError
from footfall.ingest.reading.content import Content, Format, examine
from footfall.ingest.reading.delimited import find_dialect
from footfall.ingest.reading.log_lines import is_access_log
from footfall.ingest.reading.raw import RawTable
from footfall.ingest.reading.reader import PLAIN, Framing, Reader
from footfall.ingest.ready.formats import FORMATS
from footfall.ingest.suggesting.headings import known_keys
from footfall.settings.sources import Source
from footfall.storage import engine, sql
from footfall.storage.engine import Connection

_FILE = 1
_MOST_CHARACTERS = 32 << 20
_MOST_LINES_OF_A_CELL = 1000
_SEGMENT_CALLS = ("track", "page", "screen", "identify", "alias", "group")


def open_file(
    db: Connection, file: Path, sheet: str | None, scratch: Path, entities: Collection[Entity], may_be_ready: bool
) -> RawTable | str:
    """The name of the ready source that reads it, or else its rows."""
    content = examine(file, scratch, None)
    is_json, wanted = content.format is Format.JSON, _wanted(entities)
    if may_be_ready and content.format is Format.DELIMITED:
        if is_access_log(content.head):
            return "access_log"
        # By the header alone, since a vendor's rows may break the rules of CSV.
        if format_ := _ready_format(find_dialect(content, None, wanted).header, is_json, kinds=[]):
            return format_
    start = _start_of(content, scratch) or file
    envelopes = tuple(key for ready in FORMATS.values() for key in ready.framing.envelopes)
    framing = Framing(envelopes, FORMATS["snowplow"].framing.unwritten_header) if may_be_ready else PLAIN
    raw = _read(db, start, sheet, scratch, wanted, framing)
    if may_be_ready and (format_ := _ready_format(raw.types, is_json, _kinds_in(db, raw))):
        return format_
    if may_be_ready and is_json and any(f'"{key}"' in content.head for key in envelopes):
        # A source of the user's own does not look inside a tracker's list of records.
        for table in engine.values_of(db, "select table_name from duckdb_tables()"):
            db.execute(f"drop table {sql.name(table)}")
        return _read(db, start, sheet, scratch, wanted, PLAIN)
    return raw


def _start_of(content: Content, scratch: Path) -> Path | None:
    """A file of the first lines of a long text."""
    is_json, first_line = content.format is Format.JSON, content.head.partition("\n")[0].strip()
    has_lines = content.format is Format.DELIMITED or (is_json and first_line[:1] + first_line[-1:] == "{}")
    if not has_lines or content.path.stat().st_size <= _MOST_CHARACTERS:
        return None
    with content.path.open(encoding=content.encoding, newline="") as text:
        parts = [text.read(_MOST_CHARACTERS), text.readline()]
        # A line may end inside a quoted cell.
        is_in_a_cell = not is_json and sum(part.count('"') for part in parts) % 2 == 1
        while is_in_a_cell and len(parts) < _MOST_LINES_OF_A_CELL:
            parts.append(text.readline())
            is_in_a_cell = parts[-1].count('"') % 2 == 0
    start = scratch / f"start{'.jsonl' if is_json else '.txt'}"
    start.write_text("".join(parts), encoding="utf-8", newline="")
    return start


def _wanted(entities: Collection[Entity]) -> set[str]:
    return known_keys(entities) | {heading_key(field) for ready in FORMATS.values() for field in ready.fields}


def _read(db: Connection, file: Path, sheet: str | None, scratch: Path, wanted: set[str], framing: Framing) -> RawTable:
    reader = Reader(db, Source(entity="events", sheet=sheet), wanted, scratch, framing)
    tables, refusals = reader.read({_FILE: file})
    if refusals or not tables:
        raise RefusedFileError(refusals.get(_FILE, "holds no records."))
    return tables[0]


def _kinds_in(db: Connection, raw: RawTable) -> list[str]:
    """The first values under the heading `type`."""
    heading = next((heading for heading in raw.types if heading_key(heading) == "type"), None)
    query = f"select lower({sql.name(heading or '')}::varchar) from ({raw.query}) limit 1000"
    return engine.values_of(db, query) if heading else []


def _ready_format(headings: Collection[str], is_json: bool, kinds: list[str]) -> str | None:
    """Of those that fit, the one that reads most of the headings."""
    keys, read = set(map(heading_key, headings)), {}
    for name, ready in FORMATS.items():
        fields = keys & set(map(heading_key, ready.fields))
        # Anybody's table of events can have a type, a user and a time, so a tracker's file must show more.
        is_anybodys = not is_json and name in TRACKERS and fields <= known_keys(ENTITIES.values())
        has_other_kinds = name == "segment" and sum(kind in _SEGMENT_CALLS for kind in kinds) * 2 <= len(kinds)
        if not (ready.lacks(headings) or is_anybodys or has_other_kinds):
            read[name] = len(fields)
    return max(read, key=read.__getitem__, default=None)
