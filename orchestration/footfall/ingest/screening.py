"""Keeps erased people out of what arrives."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from footfall.entities import (
    EVENTS,
    FIRST_EVENTS,
    INTERNAL_COLUMNS,
    ORDER_ITEMS,
    ORDERS,
    REJECTS,
    SUPPRESSED,
    Entity,
    OnForget,
)
from footfall.ingest.erasures import Erasure
from footfall.ingest.reading.raw import DELIVERY
from footfall.ingest.suppression import Suppression, added_to, hashed, salt_of
from footfall.ingest.traits import have_order_ids, is_anonymous
from footfall.ingest.values.typed import PROBLEM, TypedRows
from footfall.storage.edit import CollectionEdit


@dataclass
class Screened:
    groups: list[TypedRows]
    dropped: Counter[int] = field(default_factory=Counter)
    """Rows by delivery."""
    erasures: list[Erasure] = field(default_factory=list)


def screen(edit: CollectionEdit, declared: Entity, groups: Sequence[TypedRows]) -> Screened:
    """Rows with a problem go on, to become rejects."""
    screened, entity = Screened(list(groups)), declared.name
    if not groups or declared.on_forget is OnForget.IGNORE or not (suppression := _suppression(edit, declared)):
        return screened
    for group in groups:
        suppression.spare_names(entity, group.query, group.layout)
    matching = [n for n, group in enumerate(groups) if suppression.recognise(entity, group.query, group.layout)]
    if entity == EVENTS.name and matching:
        suppression.spare_devices(f"select visitor_id from ({edit.before.select(FIRST_EVENTS)})")
        for group in groups:
            is_another = (
                f"not {is_anonymous(entity, group.layout)} and not {suppression.is_named(entity, group.layout)}"
            )
            suppression.spare_devices(f"select visitor_id from ({group.query}) where {is_another}")
    for position in matching:
        group = groups[position]
        is_lost = f"{PROBLEM} is null and {suppression.is_dropped(entity, group.layout)}"
        lost = f"select {DELIVERY}, count(*) from ({group.query}) where {is_lost} group by all"
        screened.dropped.update(dict(edit.db.execute(lost).fetchall()))
        query, *slices = (
            suppression.cleared(entity, rows, group.layout, spared=f"{PROBLEM} is not null")
            for rows in (group.query, *group.slices)
        )
        screened.groups[position] = replace(group, query=query, slices=slices, layout=added_to(entity, group.layout))
        if entity == ORDERS.name or (entity == ORDER_ITEMS.name and _may_lead_to_events(edit, group)):
            screened.erasures += _new_orders(edit, suppression, entity, group)
    return screened


def screened_rejects(edit: CollectionEdit, rows: str) -> str:
    suppression, layout = _suppression(edit), tuple(INTERNAL_COLUMNS[REJECTS].items())
    if suppression and suppression.recognise(REJECTS, rows, layout):
        return suppression.cleared(REJECTS, rows, layout)
    return rows


def _may_lead_to_events(edit: CollectionEdit, lines: TypedRows) -> bool:
    return "order_id" in dict(lines.layout) and have_order_ids(edit.before)


def _new_orders(edit: CollectionEdit, suppression: Suppression, entity: str, orders: TypedRows) -> list[Erasure]:
    """Their lines and events may have nothing but the order's id, and be stored already or come later."""
    is_listed = f"{hashed(salt_of(edit), 'order_id')} in (select digest from ({edit.before.select(SUPPRESSED)}))"
    query = (
        f"select list(distinct order_id), {suppression.is_dropped(entity, orders.layout)} from ({orders.query}) "
        f"where {suppression.is_named(entity, orders.layout)} and order_id is not null and not {is_listed} group by all"
    )
    return [Erasure(order_ids=ids, with_orders=is_dropped) for ids, is_dropped in edit.db.execute(query).fetchall()]


def _suppression(edit: CollectionEdit, entity: Entity | None = None) -> Suppression | None:
    return Suppression(edit, edit.before.select(SUPPRESSED), entity) if edit.before.files(SUPPRESSED) else None
