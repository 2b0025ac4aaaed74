"""The attributes that customers have, by which they can be segmented and batched."""

from footfall.entities import CONTACTS, DISCOUNT, EVENTS, ORDER_ITEMS, Entity
from footfall.storage.snapshot import Snapshot

_COMPUTED = ("customer_id", "first_order_at", "last_order_at", "lifetime_revenue", "pricing_month", "line_count")
_EVENT_LINKS = {"order_id", "experience_id", "variant"}
_SUMMED = ("list_revenue", "revenue_with_margin")


def sent_columns(collection: Snapshot, entity: Entity) -> list[str]:
    """An event's order, experiment and variant count as such once they are sent, so sessions and exports have them."""
    in_files = {name for layout in {file.layout for file in collection.files(entity.name)} for name, _ in layout}
    native = entity.stored_columns.keys() - (in_files & _EVENT_LINKS if entity is EVENTS else set())
    return [column for column, _ in collection.layout(entity.name) if column not in native]


def customer_attributes(collection: Snapshot) -> dict[str, dict[str, str | None]]:
    """For each attribute, its column on `contacts` and on `lines`. One on lines alone must begin `customer_`.

    Amounts such as revenue cannot be customer attributes.
    """
    on_contacts, on_lines = sent_columns(collection, CONTACTS), sent_columns(collection, ORDER_ITEMS)
    on_lines = [name for name in on_lines if name not in _SUMMED and not DISCOUNT.fullmatch(name)]
    attributes: dict[str, dict[str, str | None]] = {
        "customer_name": {"contacts": "name", "lines": "customer_name"},
        "customer_group": {"contacts": "customer_group", "lines": "customer_group"},
    }
    for name in sorted({*on_contacts, *(column for column in on_lines if column.startswith("customer_"))}):
        if name not in attributes and name not in _COMPUTED:
            attributes[name] = {
                "contacts": name if name in on_contacts else None,
                "lines": name if name in on_lines else None,
            }
    return attributes
