"""The list of live files, and the models that they make up."""

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import sqlalchemy as sa

from footfall.ledger import builds, schema
from footfall.ledger.database import Transaction
from footfall.ledger.schema import files, layouts, models

COLLECTION = "collection"
TASKS = "tasks"  # the area of the tasks' output, which no switch touches
WHOLE = ""  # the one part of a table that is not partitioned

Layout = tuple[tuple[str, str], ...]
"""Column names with their SQL types, in order."""
_layouts: dict[str, Layout] = {}
"""An id is a digest of its layout, so it means the same in every ledger."""


class DataFile(NamedTuple):
    table: str
    part: str
    path: str
    """Relative to the store once it is there, so that a workspace can move."""
    layout: Layout
    rows: int
    currencies: str = ""
    """Those that its amounts carry, one to a line."""
    added_in: int = 0
    bytes: int | None = None
    checksum: str | None = None
    """None in a scratch folder, and for a file of workspace format 1 until it has been read once."""
    changed_ns: int | None = None
    """The file's change time when it was last found sound. While that stands, nothing has written to it."""
    shared_rows: int | None = None
    """All the rows of a file that small days share. It is listed once for each day, until that day is replaced."""


_ENTRY = sa.literal_column(
    "table_name || ' ' || part || ' ' || path || ' ' || added_in || ' ' || coalesce(changed_ns, 0)", sa.Text
)
_ENTRIES = sa.select(sa.func.aggregate_strings(_ENTRY, " ")).where(
    files.c.area == sa.bindparam("area"), files.c.removed_in.is_(None)
)
_last_lists: dict[str, tuple[str | None, dict[str, list[DataFile]]]] = {}


@dataclass(frozen=True)
class StoredModel:
    name: str
    schema: str
    alias: str
    layout: Layout
    view_sql: str | None = None
    depth: int = 0
    """Greater than that of every model that it reads."""
    built_in: int | None = None


def live(tx: Transaction, area: str) -> Mapping[str, Sequence[DataFile]]:
    """By table. Years of days make a long list, which is read again only if the text of its entries has changed."""
    entries = tx.db.scalar(_ENTRIES, {"area": area})
    last_entries, by_table = _last_lists.get(area, (None, {}))
    if entries != last_entries:
        c = files.c
        details = (c.row_count, c.currencies, c.added_in, c.bytes, c.checksum, c.changed_ns, c.shared_rows)
        query = sa.select(c.table_name, c.part, c.path, c.layout_id, *details).order_by(c.table_name, c.part, c.id)
        by_table = {}
        for table, part, path, layout_id, *rest in tx.db.execute(
            query.where(c.area == area, c.removed_in.is_(None))
        ).all():
            by_table.setdefault(table, []).append(DataFile(table, part, path, _layout(tx, layout_id), *rest))
        _last_lists[area] = entries, by_table
    return by_table


def add(tx: Transaction, area: str, new_files: Sequence[DataFile]) -> None:
    layout_ids = {layout: _register(tx, layout) for layout in {file.layout for file in new_files}}
    rows = [
        {
            "area": area,
            "table_name": file.table,
            "part": file.part,
            "path": file.path,
            "layout_id": layout_ids[file.layout],
            "row_count": file.rows,
            "currencies": file.currencies,
            "added_in": tx.revision,
            "shared_rows": file.shared_rows,
            **_marks(file),
        }
        for file in new_files
    ]
    if rows:
        tx.db.execute(sa.insert(files), rows)


def live_areas(tx: Transaction) -> list[str]:
    return list(tx.db.scalars(sa.select(files.c.area).where(files.c.removed_in.is_(None)).distinct()))


def last_added_in(tx: Transaction, areas: Collection[str]) -> int:
    query = sa.select(sa.func.max(files.c.added_in)).where(files.c.area.in_(areas), files.c.removed_in.is_(None))
    return int(tx.db.scalar(query) or 0)


def note_checked(tx: Transaction, checked: Iterable[DataFile]) -> None:
    """Record each file's size, checksum and change time, in every area that lists it."""
    if rows := [{"checked_path": file.path, **_marks(file)} for file in checked]:
        tx.db.execute(sa.update(files).where(files.c.path == sa.bindparam("checked_path")), rows)


def remove(tx: Transaction, area: str, old_files: Iterable[DataFile]) -> None:
    """Take files off the list. Upkeep deletes them once no reader can need them."""
    if rows := [{"old_path": file.path, "old_part": file.part} for file in old_files]:
        is_old = (files.c.path == sa.bindparam("old_path")) & (files.c.part == sa.bindparam("old_part"))
        tx.db.execute(_removal(tx, area).where(is_old), rows)


def remove_parts(tx: Transaction, area: str, table: str, parts: Collection[str] | None = None) -> None:
    """Take those parts of a table off the list, or all of it."""
    removal = _removal(tx, area).where(files.c.table_name == table)
    if parts is None:
        tx.db.execute(removal)
    elif parts:
        tx.db.execute(removal.where(files.c.part == sa.bindparam("old_part")), [{"old_part": part} for part in parts])


def stored_models(tx: Transaction, area: str) -> dict[str, StoredModel]:
    return {
        m.name: StoredModel(m.name, m.schema_name, m.alias, _layout(tx, m.layout_id), m.view_sql, m.depth, m.built_in)
        for m in tx.db.execute(sa.select(models).where(models.c.area == area).order_by(models.c.name))
    }


def store_model(tx: Transaction, area: str, model: StoredModel) -> None:
    names = {"area": area, "name": model.name, "schema_name": model.schema, "alias": model.alias}
    shape = {"layout_id": _register(tx, model.layout), "view_sql": model.view_sql, "depth": model.depth}
    tx.upsert(models, [{**names, **shape, "built_in": model.built_in or tx.revision}])


def drop_models(tx: Transaction, area: str, names: Collection[str]) -> None:
    tx.db.execute(sa.delete(models).where(models.c.area == area, models.c.name.in_(names)))
    tx.db.execute(_removal(tx, area).where(files.c.table_name.in_(names)))
    builds.forget(tx, area, names)


def drop_area(tx: Transaction, area: str) -> None:
    tx.db.execute(sa.delete(models).where(models.c.area == area))
    tx.db.execute(sa.delete(schema.builds).where(schema.builds.c.target == area))
    tx.db.execute(_removal(tx, area))


def copy_tables(tx: Transaction, source: str, area: str, names: Collection[str], without: Collection[str] = ()) -> None:
    """List one area's tables in another too, `without` some parts. No file is copied."""
    drop_models(tx, area, names)
    stored = tx.db.execute(sa.select(models).where(models.c.area == source, models.c.name.in_(names))).mappings()
    tx.upsert(models, [{**row, "area": area} for row in stored])
    found = live(tx, source)
    add(tx, area, [file for name in names for file in found.get(name, ()) if file.part not in without])
    built = [row for row in builds.rows(tx, source, schema.builds.c.model.in_(names)) if row["part"] not in without]
    tx.upsert(schema.builds, [{**row, "target": area} for row in built])


def _marks(file: DataFile) -> dict[str, object]:
    return {"bytes": file.bytes, "checksum": file.checksum, "changed_ns": file.changed_ns}


def _removal(tx: Transaction, area: str) -> sa.Update:
    still_live = sa.update(files).where(files.c.area == area, files.c.removed_in.is_(None))
    return still_live.values(removed_in=tx.revision, removed_at=tx.now)


def _layout(tx: Transaction, layout_id: str) -> Layout:
    if layout_id not in _layouts:
        _layouts.update({row.id: tuple(map(tuple, row.columns)) for row in tx.db.execute(sa.select(layouts))})
    return _layouts[layout_id]


def _register(tx: Transaction, layout: Layout) -> str:
    layout_id = hashlib.sha256(json.dumps(layout).encode()).hexdigest()[:20]
    tx.upsert(layouts, [{"id": layout_id, "columns": layout}], update=())
    return layout_id
