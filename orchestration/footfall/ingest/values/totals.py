"""Finds the rows of totals that have all that a row needs, and so would be added to the rows that they sum up."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, replace

from footfall.entities import EVENTS, ORDER_ITEMS, ORDERS, ROW_ID, Entity, Kind
from footfall.ingest.mapping import Cell
from footfall.ingest.reading.raw import DELIVERY, RawTable
from footfall.ingest.values.typed import (
    NO_DATA,
    PROBLEM,
    TOTALS_LABEL,
    TOTALS_WORDS,
    TypedRows,
    lacks_time,
    rejects_query,
)
from footfall.settings.sources import Source
from footfall.storage import engine, sql
from footfall.storage.engine import Connection

_MAY_BE_A_LABEL = rf"{TOTALS_LABEL}|(^|\s)(sub-?)?({TOTALS_WORDS}|ergebnis)($|[\s:])"
_FILLERS = ("", " ", "-", "--", "*", "\N{EN DASH}", "\N{EM DASH}", "NA", "N/A", "n/a", "NULL", "null", "NaN", "None")
"""What a row of totals has in a cell that does not apply to it."""
_LONGEST_FILLER = max(len(filler.encode()) for filler in _FILLERS)


def without_totals(
    db: Connection, raw: RawTable, cells: Mapping[str, Cell], groups: list[TypedRows], source: Source, entity: Entity
) -> list[TypedRows]:
    texts = [name for name, cell in cells.items() if cell.is_text and entity.kind_of(name) in (Kind.ID, Kind.TEXT)]
    if entity in (ORDER_ITEMS, ORDERS) and (texts or "order_id" in cells):
        search = _search_of_sales(db, raw, cells, texts, source, entity)
    elif (entity.is_own or entity.amount) and entity is not EVENTS and texts:
        search = _search_of_other_rows(db, raw, cells, texts, source, entity)
    else:
        search = None
    return [_marked(db, raw, group, entity, search) for group in groups] if search else groups


@dataclass(frozen=True)
class _Search:
    """The deliveries that may have totals, and the SQL by which `totals.sql` tells them."""

    deliveries: list[int]
    amount: str
    label: str
    has_order_id: str = "false"
    remedy: str = "Remove it, or move it above another row"


def _search_of_sales(
    db: Connection, raw: RawTable, cells: Mapping[str, Cell], texts: list[str], source: Source, entity: Entity
) -> _Search | None:
    assert entity.amount
    assert entity.time_column
    if not (labelled := engine.values_of(db, _with_candidates(raw, cells, texts, entity.time_column))):
        return None
    values = {name: _without_prefix(name, source.id_prefix) for name in (*texts, "order_id")}
    order_id = values["order_id"] if "order_id" in cells else "null::varchar"
    label, remedy = _label(values | {"order_id": order_id}, texts), "Remove it, or give it an order_id"
    return _Search(labelled, entity.amount[1], label, f"not {_is_no_id(order_id)}", remedy)


def _search_of_other_rows(
    db: Connection, raw: RawTable, cells: Mapping[str, Cell], texts: list[str], source: Source, entity: Entity
) -> _Search | None:
    """Free text can say anything, so only a row with a plain label and no other text is in doubt."""
    numbers = [name for name in cells if entity.kind_of(name).is_number and name not in entity.key]
    numbers.sort(key=lambda name: (not entity.amount or name != entity.amount[0], entity.kind_of(name) is Kind.INTEGER))
    if not numbers:
        return None
    is_filled = ", ".join(f"bool_or(not {_is_no_id(cells[name].expression)})" for name in numbers)
    is_labelled = f"{_only_label([cells[name].expression for name in texts])} is not null"
    query = f"select list(distinct {DELIVERY}), {is_filled} from ({raw.query}) where {is_labelled}"
    ((labelled, *filled),) = db.execute(query).fetchall()
    if not any(filled):
        return None
    typed = [_without_prefix(name, source.id_prefix) for name in texts if name not in entity.defaults]
    # A key that is a number is as good as other text.
    typed += [f"{sql.name(name)}::varchar" for name in entity.key if entity.kind_of(name).is_number]
    return _Search(labelled, sql.name(numbers[filled.index(True)]), _only_label(typed))


def _only_label(texts: list[str]) -> str:
    filled = ", ".join(f"if({_is_no_id(text)}, null, {text})" for text in texts) or "null::varchar"
    is_a_label = f"regexp_matches(coalesce({filled}), {sql.text(TOTALS_LABEL)})"
    return f"case when {is_a_label} then if(list_count([{filled}]) = 1, coalesce({filled}), null) end"


def _marked(db: Connection, raw: RawTable, group: TypedRows, entity: Entity, search: _Search) -> TypedRows:
    table, sent = f"totals_{uuid.uuid4().hex}", dict(group.layout)
    unsent = "".join(f", null as {sql.name(name)}" for name in entity.columns if name not in sent)
    found = sql.script(
        __package__,
        "totals.sql",
        rows=f"select * {unsent} from ({group.query}) where {DELIVERY} in {search.deliveries}",
        amount=search.amount,
        label=search.label,
        has_order_id=search.has_order_id,
        remedy=sql.text(search.remedy),
        totals_label=sql.text(TOTALS_LABEL),
        no_data=sql.text(NO_DATA),
    )
    db.execute(f"create table {table} as {found}")
    return with_verdicts(raw, group, entity, table)


def with_verdicts(raw: RawTable, group: TypedRows, entity: Entity, table: str) -> TypedRows:
    """A row's `_verdict` in the table takes the place of its problem."""
    problem = f"coalesce(_verdict, {PROBLEM}) as {PROBLEM}"
    query, *slices = (
        f"select * exclude (_verdict) replace ({problem}) from ({rows}) left join {table} using ({ROW_ID})"
        for rows in (group.query, *group.slices)
    )
    rejects = rejects_query(raw, query, lacks_time(entity, group.layout) if entity.amount else "false")
    return replace(group, query=query, slices=slices, rejects_query=rejects)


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
