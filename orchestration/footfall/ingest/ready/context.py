"""What a ready source's script sees beside its records: its files, its settings, and what was loaded before."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from footfall.entities import (
    CONTACTS,
    EVENTS,
    GUEST_ID,
    ORDER_ITEMS,
    ORDERS,
    PLACEHOLDER_IDS,
    PRODUCTS,
    READY_FORMATS,
    ROW_ID,
    SOURCE,
    Entity,
)
from footfall.ingest.inputs import RefusedFileError, files_under, is_data
from footfall.ingest.reading import parquet
from footfall.ingest.reading.raw import DELIVERY
from footfall.ingest.ready import export_folder
from footfall.ingest.ready.formats import FORMATS
from footfall.ingest.ready.records import records_query
from footfall.ingest.values.typed import NO_ID
from footfall.ledger.files import Layout
from footfall.settings import Settings
from footfall.storage import sql
from footfall.storage.engine import Connection
from footfall.storage.snapshot import Snapshot, select_files

# For each entity that scripts look back at: the id to find rows by, and the other columns that they read.
_KNOWN = (
    (CONTACTS, "contact_id", "identifiers email first_name last_name"),
    (PRODUCTS, "product_id", "category updated_at"),
    (ORDERS, "order_id", f"{ROW_ID} ordered_at updated_at price"),
    (ORDER_ITEMS, "order_id", f"{ROW_ID} line_id ordered_at updated_at quantity unit_price revenue status"),
    (EVENTS, "visitor_id", f"{ROW_ID} event_id occurred_at type name email identifiers product"),
)


@dataclass(frozen=True)
class Known:
    """The collection, without the deliveries that are being taken back."""

    snapshot: Snapshot
    retracted: Collection[int] = ()


def prepare(db: Connection, settings: Settings, source_name: str, paths: Mapping[int, Path], known: Known) -> None:
    source = settings.source(source_name)
    # NA is no id, but it is also Namibia. The rules for ids see to it later.
    no_value = [*(word for word in NO_ID if word != "NA"), *source.null_values]
    db.execute(
        sql.script(
            __package__,
            "common.sql",
            no_value=sql.texts(no_value),
            placeholders=sql.texts(PLACEHOLDER_IDS),
            guest_id=sql.text(GUEST_ID),
            source_name=sql.text(source_name),
            lacks_goals=EVENTS.name in source.feeds and not source.goals,
            id_prefix=sql.text(source.id_prefix),
            item_price=_text_or_null(source.item_price),
            report_currency=_text_or_null(source.currency or settings.currency),
        )
    )
    # As JSON, because Arrow would take a fifth of a second to import pandas.
    files = [
        [delivery, path.stat().st_mtime_ns // 1000, (folder := export_folder.folder_of(path)) and folder.name]
        for delivery, path in paths.items()
    ]
    db.execute(
        "create table files as select file[1]::bigint as delivery, make_timestamptz(file[2]::bigint) as received_at, "
        f"""file[3] as folder from unnest(from_json({sql.text(json.dumps(files))}, '[["varchar"]]')) as files (file)"""
    )
    for entity, key, others in _KNOWN:
        if entity.name in READY_FORMATS[source.format]:
            rows = _known_rows(known, entity, key, others, source_name, source.id_prefix)
            db.execute(f"create view known_{entity.name} as {rows}")
    if source.format == export_folder.FORMAT:
        _show_export(db, export_folder.roots_of(paths.values()))


def _text_or_null(value: str | None) -> str:
    return sql.text(value) if value else "null::varchar"


def _known_rows(known: Known, entity: Entity, key: str, others: str, source_name: str, id_prefix: str) -> str:
    """Replaced versions are among them, since one comes back when the delivery that replaced it is taken back."""
    # A contact's name is put together from the current row.
    tables = [entity.name] if entity is CONTACTS else [entity.name, entity.versions_table]
    files = [file for table in tables for file in known.snapshot.files(table)]
    types = dict(known.snapshot.layout(entity.name))
    layout = tuple((name, types.get(name, "VARCHAR")) for name in dict.fromkeys([key, *others.split(), ROW_ID, SOURCE]))
    columns = [
        f"{name}[{len(id_prefix) + 1}:] as {name}" if name.endswith("_id") and name != ROW_ID and id_prefix else name
        for name in (key, *others.split())
    ]
    return (
        f"select {', '.join(columns)}, {SOURCE} = {sql.text(source_name)} as is_from_this_source "
        f"from ({select_files(known.snapshot.store, files, layout)}) "
        f"where starts_with({key}, {sql.text(id_prefix)}) is not false and {DELIVERY} not in {[0, *known.retracted]}"
    )


def _show_export(db: Connection, roots: list[Path]) -> None:
    for name in ("guests", "sessions", "orders", "order_items"):
        found = [file for root in roots if (root / name).is_dir() for file in files_under(root / name) if is_data(file)]
        by_layout: dict[Layout, dict[int, Path]] = defaultdict(dict)
        for number, file in enumerate(found):
            try:
                by_layout[parquet.layout_of(db, file)][number] = file
            except RefusedFileError as error:
                raise RefusedFileError(f"is part of a broken export: {name}/{file.name} {error}") from None
        tables = [parquet.raw_table(db, layout, files) for layout, files in by_layout.items()]
        db.execute(f"create view export_{name} as {records_query(db, tables, FORMATS[export_folder.FORMAT])}")
