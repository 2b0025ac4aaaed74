"""Makes columns of the free-form keys that a tracker sends with a record."""

from collections.abc import Mapping
from dataclasses import dataclass

from footfall.entities import CONTACTS, EVENTS, Entity, column_name, heading_key
from footfall.ingest.inputs import RefusedFileError
from footfall.ingest.limits import MAX_COLUMNS
from footfall.ingest.reading.json_records import pointer_to
from footfall.ingest.suggesting.headings import rank
from footfall.storage import engine, sql
from footfall.storage.engine import Connection

EXTRA = "_extra"
_OPEN_TO_EXTRAS = {"customer_group", "experience_id", "variant"}


@dataclass(frozen=True)
class Extras:
    rows: str
    """The entity's mapped rows, with their JSON taken apart once for all keys."""
    values: dict[str, str]


def extras_of(db: Connection, entity: Entity, values: Mapping[str, str]) -> Extras:
    """A free-form key must not pass for a native column, and so change what is counted."""
    rows = f"mapped.{entity.name}"
    query = f"select distinct unnest(json_keys({EXTRA})) as key from {rows} order by key"
    keys = engine.values_of(db, f"{query} limit {MAX_COLUMNS + 1}")
    if len(keys) > MAX_COLUMNS:
        raise RefusedFileError(f"has more different attributes than the limit of {MAX_COLUMNS:,}.")
    if not keys:
        return Extras(rows, {})
    cells = {key: f"_cells[{position}]" for position, key in enumerate(keys, start=1)}
    native = {heading_key(column): column for column in entity.columns}
    extras: dict[str, str] = {}
    for key, cell in cells.items():
        name = native.get(heading_key(key), column_name(key))
        if name in entity.columns and name not in _OPEN_TO_EXTRAS:
            if name in ("name", "email") and entity is CONTACTS:
                continue
            name = f"ext_{name}"
        if name:
            extras[name] = _first(extras.get(name) or values.get(name), cell)
    if entity is EVENTS:
        extras |= _links(cells, {**values, **extras})
    pointers = ", ".join(sql.text(pointer_to(key)) for key in keys)
    return Extras(f"(select *, json_extract_string({EXTRA}, [{pointers}]) as _cells from {rows})", extras)


def _links(cells: Mapping[str, str], values: Mapping[str, str]) -> dict[str, str]:
    """Each testing tool has its own names for an experiment and a variant."""

    def under_any_name(column: str) -> str | None:
        ranked = [(found, cell) for key, cell in cells.items() if (found := rank(key, EVENTS.name, column)) is not None]
        return _first(*(f"given({cell})" for _, cell in sorted(ranked))) if ranked else None

    links = {}
    if experiment := under_any_name("experience_id"):
        links["experience_id"] = _first(values.get("experience_id"), experiment)
        # Elsewhere it is a product's.
        if variant := under_any_name("variant"):
            links["variant"] = _first(values.get("variant"), f"if({links['experience_id']} is null, null, {variant})")
    # A refund or a look at an old order names one too, and it was not placed in that visit.
    if order := under_any_name("order_id"):
        links["order_id"] = _first(values.get("order_id"), f"if(type = 'outcome', {order}, null)")
    return links


def _first(*values: str | None) -> str:
    return f"coalesce({', '.join(filter(None, values))})"
