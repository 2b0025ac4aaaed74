"""Runs a ready source's script, and makes a raw table of what it gives each entity.

The script leaves these in the schema `mapped`:

- `records`: every record's `_row_id`, and its `_fault` if it has one.
- A view for each entity that it feeds, with its record's `_row_id` and native columns as text. A null is a column
  that was not sent, unless `_keys` is `*`. `_position` tells several rows of one record apart, `_event` is the name
  by which an event can be made a goal, and the keys of the JSON object `_extra` become further columns.
- Optionally `refusals` (delivery, reason), `erasures`, and `hints` (hint): sentences that `ingest` prints.
"""

from collections.abc import Sequence

from footfall.entities import ENTITIES, LINE_BITS, ROW_ID
from footfall.ingest.reading.raw import DELIVERY, FAULT, FAULTY_LINE, KEYS, RawTable, slices_of
from footfall.ingest.ready.extras import EXTRA, Extras, extras_of
from footfall.ingest.ready.formats import FORMATS
from footfall.ingest.ready.records import records_query
from footfall.settings.sources import Source
from footfall.storage import engine, sql
from footfall.storage.engine import Connection

RECORD = "_record"
"""In an entity's raw table, the row id of the record that a row came from."""
_POSITION, _EVENT = "_position", "_event"


def table_of(entity: str) -> str:
    return f"fed_{entity}"


def has_mapped(db: Connection, name: str) -> bool:
    query = "from information_schema.tables where table_schema = 'mapped' and table_name = ?"
    return bool(db.execute(query, [name]).fetchall())


def run_script(db: Connection, source: Source, tables: Sequence[RawTable]) -> dict[int, str]:
    """Returns the reasons for which the script refuses any file."""
    ready = FORMATS[source.format]
    db.execute(f"create view records as {records_query(db, tables, ready)}")
    for script in (*ready.helpers, source.format):
        db.execute(sql.script(__package__, f"{script}.sql"))
    if engine.value_of(db, "select count(*) from purchases"):
        for script in ("purchases.sql", "purchase_lines.sql"):
            db.execute(sql.script(__package__, script))
    return dict(db.execute("from mapped.refusals").fetchall()) if has_mapped(db, "refusals") else {}


def feed(db: Connection, source: Source, entity_name: str, deliveries: Sequence[int]) -> RawTable | None:
    """None if the records hold nothing for this entity."""
    if not has_mapped(db, entity_name):
        return None
    entity, table = ENTITIES[entity_name], table_of(entity_name)
    columns = [name for name, _ in engine.layout_of(db, f"from mapped.{entity_name}")]
    values = {name: f"{sql.name(name)}::varchar" for name in columns if not name.startswith("_")}
    if _EVENT in columns and source.goals:
        names = sql.texts(goal.lower().strip("{}") for goal in source.goals)
        is_goal = f"type <> 'page_view' and lower({_EVENT}) in {names}"
        values |= {"type": f"if({is_goal}, 'goal', type)", "name": f"if({is_goal}, {_EVENT}, name)"}
    extras = extras_of(db, entity, values) if EXTRA in columns else Extras(f"mapped.{entity_name}", {})
    values |= extras.values
    numbered = f"row_number() over (partition by {DELIVERY} order by {ROW_ID}, {_POSITION})"
    row_id = f"({DELIVERY} << {LINE_BITS}) + {numbered}" if _POSITION in columns else ROW_ID
    db.execute(
        f"create table {table} as select {row_id} as {ROW_ID}, mapped.{ROW_ID} as {RECORD}, null::varchar as {FAULT}, "
        f"null::varchar as {FAULTY_LINE}, {KEYS if KEYS in columns else sql.text('')} as {KEYS}, "
        + ", ".join(f"{value} as {sql.name(name)}" for name, value in values.items())
        + f" from {extras.rows} as mapped"
    )
    counts = ", ".join(f"count({sql.name(name)})" for name in values)
    rows, *filled = db.execute(f"select count(*), {counts} from {table}").fetchall()[0]
    required = {column for group in entity.required for column in group}
    kept = [name for name, count in zip(values, filled, strict=True) if count or name in required or name == "status"]
    types = dict.fromkeys(kept, "VARCHAR")
    return RawTable(f"from {table}", slices_of(db, table), types, deliveries, has_keys=True) if rows else None
