"""One entity of several exports as tables that can be edited, and the files that an edit changes."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import pyarrow as pa

from footfall.ingest.traits import cells_of, id_cells_of
from footfall.lake.manifest import ExportedFile, Manifest
from footfall.lake.place import Place
from footfall.storage import engine, sql
from footfall.storage.engine import Connection
from footfall.storage.snapshot import conform

_ROW_BITS = 40
_MAP = "MAP(VARCHAR, VARCHAR)"
_DOWNLOADS_AT_ONCE = 8
_PRODUCT = "core_product_id"
"""It is searched as a text, since a product without an id goes by its name."""
_SENT_IDS = {
    "sessions": ("source_session_id",),
    "events": ("meta_ref", "source_session_id"),
    "orders": ("meta_ref", "core_reference_id"),
    "order_items": ("meta_order_ref", "core_item_id", "core_reference_id"),
}


@dataclass(frozen=True)
class Change:
    export_date: date
    file: ExportedFile
    query: str
    """The file's new rows."""
    key: tuple[str, int, str]
    """The same in all exports that share the file and change it alike."""

    @property
    def number(self) -> int:
        return self.key[1]


class ExportedRows:
    """A view of the entity's name reads each distinct file once. In it, `_key` tells a row's file and place."""

    def __init__(self, db: Connection, entity: str, place: Place, manifests: Sequence[Manifest], scratch: Path) -> None:
        self.entity, self._db = entity, db
        held = [(each.export_date, file) for each in manifests for file in each.files if file.entity == entity]
        names = {file.sha256: f"{export_date}/{file.path}" for export_date, file in held}
        with ThreadPoolExecutor(_DOWNLOADS_AT_ONCE) as threads:
            self._paths = list(threads.map(lambda name: place.local_file(name, scratch), names.values()))
        numbers = {digest: number for number, digest in enumerate(names)}
        self._files = {(export_date, numbers[file.sha256]): file for export_date, file in held}
        db.register(f"files_of_{entity}", pa.table(list(zip(*self._files, strict=True)), ["_export", "number"]))
        db.execute(f"create view {entity} as {self._read(range(len(self._paths)))}")
        self._layout = engine.layout_of(db, f"from {entity}")
        self._texts = {
            name: f"unnest(map_values({sql.name(name)}))" if type_ == _MAP else sql.name(name)
            for name, type_ in self._layout
            if type_ in ("VARCHAR", _MAP) and (name == _PRODUCT or not name.endswith(("_ref", "_id")))
        }
        self._ids = [name for name in _SENT_IDS.get(entity, ()) if name in dict(self._layout)]
        self._mentioning: list[str] = []

    def distinct_cells(self) -> str:
        maps = [name for name in self._texts if dict(self._layout)[name] == _MAP]
        plain, rows = [name for name in self._texts if name not in maps], f"from {self.entity}"
        return " union all ".join(
            [cells_of(plain, rows)]
            + [f"select distinct {sql.text(name)}, {self._texts[name]} {rows}" for name in maps]
            + ([id_cells_of(self._ids, rows)] if self._ids else [])
        )

    def mark_mentions(self, cells: str) -> None:
        """Fills `mentions_in_<entity>` with the rows that have one of these cells."""
        table = f"mentions_in_{self.entity}"
        self._db.execute(
            f"create temp table {table} (_key bigint, value varchar, with_orders boolean, is_an_id boolean)"
        )
        self._mentioning = engine.values_of(self._db, f"select distinct column_name from ({cells})")
        for name in self._mentioning:
            self._db.execute(
                f"""insert into {table} select _key, value, with_orders, {name in self._ids}
                from (select _key, {self._texts.get(name, name)} as value from {self.entity})
                inner join (from ({cells}) where column_name = {sql.text(name)}) using (value)"""
            )

    @property
    def has_a_mention(self) -> str:
        return f"_key in (select _key from mentions_in_{self.entity})" if self._mentioning else "false"

    def load(self, *conditions: str) -> None:
        """Puts the rows that meet any of these, or have a mention, into `old_<entity>` and `new_<entity>`.

        Each comes once for each `_export` that has it.
        """
        # Apart, each is tested as its column is read, and can rule out whole files.
        found = [f"select _key from {self.entity} where {condition}" for condition in conditions]
        found.append(f"select _key from mentions_in_{self.entity}")
        self._db.execute(f"create or replace temp table chosen as {' union '.join(found)}")
        numbers = engine.values_of(self._db, f"select distinct _key >> {_ROW_BITS} from chosen")
        rows = f"from {self.entity} where false"
        rows += f" union all by name {self._read(numbers)}" if numbers else ""
        self._db.execute(
            f"""create table old_{self.entity} as
            select rows.*, _export from ({rows}) as rows
            semi join chosen using (_key)
            inner join files_of_{self.entity} on _key >> {_ROW_BITS} = number;
            create table new_{self.entity} as from old_{self.entity}"""
        )

    def blank_mentions(self, stand_in: Callable[[str], str]) -> None:
        found = f"select _key, list(value) as _found from mentions_in_{self.entity} group by _key"
        for name in self._mentioning:
            cell = sql.name(name)
            cleared = f"if({cell} in _found, {stand_in(cell) if name in self._ids else 'null'}, {cell})"
            if dict(self._layout)[name] == _MAP:
                cleared = f"map_from_entries([e for e in map_entries({cell}) if (e.value in _found) is not true])"
            self._db.execute(
                f"update new_{self.entity} as rows set {cell} = {cleared} from ({found}) as f where rows._key = f._key"
            )

    def changes(self) -> Iterator[Change]:
        old, new, differences = (f"{prefix}_{self.entity}" for prefix in ("old", "new", "changed"))
        self._db.execute(
            f"""create table {differences} as
            select *, _key >> {_ROW_BITS} as _number from (
                select *, false as _is_new from (from {old} except all from {new})
                union all select *, true from (from {new} except all from {old}))"""
        )
        columns = sql.names(["_is_new", *dict(self._layout)])
        found = f"""select _export, _number, sum(hash({columns}))::varchar, list(_key) filter (not _is_new)
            from {differences} group by all order by all"""
        queries: dict[tuple[str, int, str], str] = {}
        for export_date, number, signature, keys in self._db.execute(found).fetchall():
            if (key := (self.entity, number, signature)) not in queries:
                file = f"read_parquet({sql.path(self._paths[number])}, hive_partitioning = false)"
                places = ", ".join(str(each % (1 << _ROW_BITS)) for each in keys or ()) or "-1"
                own = conform(self._layout, engine.layout_of(self._db, f"from {file}"))
                queries[key] = f"""from {file} where file_row_number not in ({places})
                    union all select {own}
                    from {differences} where _export = {sql.text(export_date)} and _number = {number} and _is_new"""
            yield Change(export_date, self._files[export_date, number], queries[key], key)

    def _read(self, numbers: Sequence[int]) -> str:
        paths = ", ".join(sql.path(self._paths[number]) for number in numbers)
        key = f"({list(numbers)}[file_index::bigint + 1]::bigint << {_ROW_BITS}) + file_row_number"
        return f"select *, {key} as _key from read_parquet([{paths}], union_by_name = true, hive_partitioning = false)"
