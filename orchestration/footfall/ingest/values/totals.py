"""Finds the rows of totals that have a date, and so would pass for sales."""

import uuid
from collections.abc import Mapping
from dataclasses import replace

from footfall.entities import ENTITIES, EVENTS, ROW_ID, Kind
from footfall.ingest.mapping import Cell
from footfall.ingest.reading.raw import DELIVERY, RawTable
from footfall.ingest.values.typed import NO_DATA, PROBLEM, TOTALS_LABEL, TypedRows, rejects_query
from footfall.settings.sources import Source
from footfall.storage import engine, sql
from footfall.storage.engine import Connection

_MAY_BE_A_LABEL = rf"{TOTALS_LABEL}|(^|\s)(sub-?)?(totals?|totaal|totale|summe|gesamt|ergebnis)($|[\s:])"


def without_totals(
    db: Connection, raw: RawTable, cells: Mapping[str, Cell], groups: list[TypedRows], source: Source
) -> list[TypedRows]:
    entity = ENTITIES[source.entity]
    texts = [name for name, cell in cells.items() if cell.is_text and entity.kind_of(name) in (Kind.ID, Kind.TEXT)]
    if entity is EVENTS or not entity.amount or not texts:
        return groups
    label = _label({name: cell.expression for name, cell in cells.items()}, texts)
    labelled = engine.values_of(db, f"select distinct {DELIVERY} from ({raw.query}) where {label} is not null")
    if not labelled:
        return groups
    unsent = "".join(f", null as {name}" for name in entity.columns if name not in cells)
    marked = []
    for group in groups:
        table = f"totals_{uuid.uuid4().hex}"
        found = sql.script(
            __package__,
            "totals.sql",
            rows=f"select * {unsent} from ({group.query}) where {DELIVERY} in {labelled}",
            amount=entity.amount[1],
            label=_label({name: sql.name(name) for name in cells}, texts, source.id_prefix),
            totals_label=sql.text(TOTALS_LABEL),
            no_data=sql.text(NO_DATA),
        )
        db.execute(f"create table {table} as {found}")
        problem = f"coalesce(_verdict, {PROBLEM}) as {PROBLEM}"
        query, *slices = (
            f"select * exclude (_verdict) replace ({problem}) from ({rows}) left join {table} using ({ROW_ID})"
            for rows in (group.query, *group.slices)
        )
        rejects = rejects_query(raw, query, f"typed.{entity.time_column} is null")
        marked.append(replace(group, query=query, slices=slices, rejects_query=rejects))
    return marked


def _label(values: Mapping[str, str], texts: list[str], id_prefix: str = "") -> str:
    """SQL for the first text of a row that may name it as a total. A row with a real order id has none."""

    def if_a_label(name: str) -> str:
        value = values[name]
        if id_prefix:
            value = f"if(starts_with({value}, {sql.text(id_prefix)}), {value}[{len(id_prefix) + 1}:], {value})"
        return f"case when regexp_matches({value}, {sql.text(_MAY_BE_A_LABEL)}) then {value} end"

    first = f"coalesce({', '.join(map(if_a_label, texts))})"
    if "order_id" not in values:
        return first
    in_order_id = if_a_label("order_id") if "order_id" in texts else "null"
    return f"if(nullif({values['order_id']}::varchar, '') is null, {first}, {in_order_id})"
