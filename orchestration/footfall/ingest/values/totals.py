"""Finds the rows of totals that have a date, and so would pass for sales."""

import uuid
from collections.abc import Mapping
from dataclasses import replace

from footfall.entities import ENTITIES, EVENTS, ROW_ID, Kind
from footfall.ingest.mapping import Cell
from footfall.ingest.reading.raw import DELIVERY, RawTable
from footfall.ingest.values.typed import NO_DATA, PROBLEM, TOTALS_LABEL, TOTALS_WORDS, TypedRows, rejects_query
from footfall.settings.sources import Source
from footfall.storage import engine, sql
from footfall.storage.engine import Connection

_MAY_BE_A_LABEL = rf"{TOTALS_LABEL}|(^|\s)(sub-?)?({TOTALS_WORDS}|ergebnis)($|[\s:])"
_FILLERS = ("", " ", "-", "--", "*", "\N{EN DASH}", "\N{EM DASH}", "NA", "N/A", "n/a", "NULL", "null", "NaN", "None")
"""What a row of totals has in a cell that does not apply to it."""
_LONGEST_FILLER = max(len(filler.encode()) for filler in _FILLERS)


def without_totals(
    db: Connection, raw: RawTable, cells: Mapping[str, Cell], groups: list[TypedRows], source: Source
) -> list[TypedRows]:
    entity = ENTITIES[source.entity]
    texts = [name for name, cell in cells.items() if cell.is_text and entity.kind_of(name) in (Kind.ID, Kind.TEXT)]
    if entity is EVENTS or not entity.amount or not entity.time_column or not (texts or "order_id" in cells):
        return groups
    labelled = engine.values_of(db, _with_candidates(raw, cells, texts, entity.time_column))
    if not labelled:
        return groups
    unsent = "".join(f", null as {name}" for name in entity.columns if name not in cells)
    values = {name: _without_prefix(name, source.id_prefix) for name in (*texts, "order_id")}
    order_id = values["order_id"] if "order_id" in cells else "null::varchar"
    marked = []
    for group in groups:
        table = f"totals_{uuid.uuid4().hex}"
        found = sql.script(
            __package__,
            "totals.sql",
            rows=f"select * {unsent} from ({group.query}) where {DELIVERY} in {labelled}",
            amount=entity.amount[1],
            label=_label(values | {"order_id": order_id}, texts),
            has_order_id=f"not {_is_no_id(order_id)}",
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


def _with_candidates(raw: RawTable, cells: Mapping[str, Cell], texts: list[str], time_column: str) -> str:
    """A query for the deliveries that have a label, or whose orders are followed by a dated row that is none."""
    values = {name: cell.expression for name, cell in cells.items()}
    conditions = [f"bool_or({_label(values, texts)} is not null)"]
    if "order_id" in cells:
        is_dated, is_no_order = f"nullif({values[time_column]}::varchar, '') is not null", _is_no_id(values["order_id"])
        last_order = f"max({ROW_ID}) filter (not {is_no_order})"
        conditions.append(f"max({ROW_ID}) filter (if({is_no_order}, {is_dated}, false)) > {last_order}")
    return f"select {DELIVERY} from ({raw.query}) group by 1 having {' or '.join(conditions)}"


def _label(values: Mapping[str, str], texts: list[str]) -> str:
    """SQL for the first text of a row that may name it as a total. A row with a real order id has none."""

    def if_a_label(name: str) -> str:
        return f"case when regexp_matches({values[name]}, {sql.text(_MAY_BE_A_LABEL)}) then {values[name]} end"

    first = f"coalesce({', '.join(['null::varchar', *map(if_a_label, texts)])})"
    if "order_id" not in values:
        return first
    return f"if({_is_no_id(values['order_id'])}, {first}, {if_a_label('order_id') if 'order_id' in texts else 'null'})"


def _is_no_id(value: str) -> str:
    text = f"coalesce({value}::varchar, '')"
    return f"if(strlen({text}) > {_LONGEST_FILLER}, false, list_contains({sql.texts(_FILLERS)}, {text}))"


def _without_prefix(column: str, prefix: str) -> str:
    name = sql.name(column)
    return f"if(starts_with({name}, {sql.text(prefix)}), {name}[{len(prefix) + 1}:], {name})" if prefix else name
