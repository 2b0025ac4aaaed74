"""Runs the script of a ready source whose files are flat tables, with at most one native row for each of theirs.

The script reads the view `records`: the format's columns, typed by the rules for any file, with `_row_id` and
`_problem`. It leaves:

- `mapped.<entity>`: `_row_id`, `_fault` and native columns of their own types, with text tidy. With a column `_keys`
  a null is a column that was not sent, unless that is `*`.
- The macro `kept_of(content)`, which makes a reject fit to be stored, and optionally `mapped.hints` (hint).
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from footfall.entities import ENTITIES, ROW_ID, Entity, heading_key
from footfall.ingest.inputs import RefusedFileError
from footfall.ingest.mapping import Cell
from footfall.ingest.reading.raw import FAULTY_LINE, KEYS, SLICE_ROWS, RawTable
from footfall.ingest.ready.formats import FORMATS
from footfall.ingest.ready.shapes import ReadyFormat
from footfall.ingest.values.table import TypedTable, type_table
from footfall.ingest.values.typed import PROBLEM, TypedRows, lacks_time, rejects_query
from footfall.settings.sources import Source
from footfall.storage import engine, sql
from footfall.storage.engine import Connection
from footfall.storage.snapshot import conform


def type_records(db: Connection, name: str, source: Source, tables: Sequence[RawTable]) -> TypedTable:
    ready = FORMATS[source.format]
    kinds = {column: kind for column, (kind, _) in ready.columns.items()}
    vendors = Entity(source.format, kinds, tuple((column,) for column in ready.required.split()), key=())
    layout = (*((column, kind.sql_type) for column, kind in kinds.items()), (ROW_ID, "BIGINT"))
    selects, narrowed, refusals, signs = [], [], dict[int, str](), set[str]()
    for raw in tables:
        try:
            cells = _cells(ready, raw)
        except RefusedFileError as error:
            refusals |= dict.fromkeys(raw.deliveries, str(error))
            continue
        narrowed.append(replace(raw, types={cell.label: cell.type for cell in cells.values()}))
        typed = type_table(db, _with_close_offsets(narrowed[-1], cells.get("ordered_at")), cells, name, source, vendors)
        refusals, signs = refusals | typed.refusals, signs | typed.signs
        selects += [f"select {conform(group.layout, layout)}, {PROBLEM} from ({group.query})" for group in typed.groups]
    if not selects:
        return TypedTable([], refusals, signs, placeholders=0)
    db.execute(f"create view records as {' union all '.join(selects)}")
    for script in ("flat", *ready.helpers, source.format):
        db.execute(sql.script(__package__, f"{script}.sql"))
    deliveries = [delivery for raw in narrowed for delivery in raw.deliveries if delivery not in refusals]
    entity = ENTITIES[source.feeds[0]]
    native = _type_mapped(db, name, source, entity, deliveries)
    groups = [_with_rejects_of(narrowed, group, entity) for group in native.groups]
    return replace(native, groups=groups, refusals=refusals | native.refusals, signs=signs)


def _cells(ready: ReadyFormat, raw: RawTable) -> dict[str, Cell]:
    cells = {}
    for column, (_, headings) in ready.columns.items():
        for wanted in map(heading_key, headings):
            found = [heading for heading in raw.types if heading_key(heading) == wanted]
            if len(found) > 1 or wanted in map(heading_key, raw.repeated_headings):
                raise RefusedFileError(f'has more than one heading "{found[0]}". Rename those that are your own.')
            if found:
                (heading,) = found
                is_tidy = heading in raw.tidy_headings
                cells[column] = Cell(sql.name(heading), raw.types[heading], (heading,), heading, is_tidy)
                break
    return cells


def _with_close_offsets(raw: RawTable, time: Cell | None) -> RawTable:
    """Without the space that Shopify puts before an offset, a time is read many times as fast."""
    if time is None or not time.is_text or time.is_tidy:
        return raw
    closed = f"replace(replace({time.expression}, ' -', '-'), ' +', '+') as {time.expression}"
    return replace(raw, query=f"select * replace ({closed}) from ({raw.query})")


def _type_mapped(db: Connection, name: str, source: Source, entity: Entity, deliveries: Sequence[int]) -> TypedTable:
    """The values have their types already. This applies the rules for ids, and notes what each row was sent with."""
    query = f"select *, null::varchar as {FAULTY_LINE} from mapped.{entity.name}"
    found = dict(engine.layout_of(db, query))
    types = {column: type_ for column, type_ in found.items() if not column.startswith("_")}
    cells = {column: Cell(column, type_, (column,), column, is_tidy=True) for column, type_ in types.items()}
    raw = RawTable(query, _slices(db, query), types, deliveries, has_keys=KEYS in found)
    return type_table(db, raw, cells, name, source, entity)


def _slices(db: Connection, query: str) -> list[str]:
    count = engine.value_of(db, f"select count(*) from ({query})")
    if count <= SLICE_ROWS:
        return [query]
    shares = [start / count for start in range(0, count, SLICE_ROWS)]
    starts = engine.value_of(db, f"select quantile_disc({ROW_ID}, {shares}::double[]) from ({query})")
    return [f"{query} where {ROW_ID} >= {start} and {ROW_ID} < {end}" for start, end in pairwise([*starts, 1 << 63])]


def _with_rejects_of(tables: Sequence[RawTable], group: TypedRows, entity: Entity) -> TypedRows:
    """A reject shows the vendor's row, and not the one that was made of it."""
    rejects = " union all ".join(
        f"({rejects_query(raw, group.query, lacks_time(entity, group.layout))})" for raw in tables
    )
    return replace(group, rejects_query=f"select * replace (kept_of(content) as content) from ({rejects})")
