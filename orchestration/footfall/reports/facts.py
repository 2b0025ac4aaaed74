"""What models may know of the workspace beyond their inputs. They read it with `fact()`, and never read a clock."""

from collections.abc import Collection
from datetime import date
from typing import Any

from footfall import days
from footfall.entities import AD_SPEND, DISCOUNT, EVENTS, ORDER_ITEMS, ORDERS
from footfall.reports.attributes import customer_attributes, sent_columns
from footfall.settings import SETTINGS_FILE, Settings
from footfall.storage.snapshot import Snapshot

SHAPING_FACTS = frozenset(
    (
        "customer_attributes",
        "discount_columns",
        "event_money",
        "sales_money",
        "sales_zones",
        "spend_money",
        "tracker_sources",
        "pinned_as_of",
        "today",
    )
)
"""A change to one of these rebuilds the models that read it. The others only tell which columns there are."""
_SALES = (ORDER_ITEMS.name, ORDERS.name)


def facts_about(settings: Settings, collection: Snapshot, today: date, pinned_as_of: date | None) -> dict[str, Any]:
    sent = {name: sent_columns(collection, entity) for name, entity in settings.all_entities.items()}
    event_money = _money_of(settings, collection, EVENTS.name)
    sales_money = _money_of(settings, collection, *_SALES)
    spend_money = _money_of(settings, collection, AD_SPEND.name)
    return {
        "longest_run_seconds": int(days.LONGEST_RUN_AT_MIDNIGHT.total_seconds()),
        "sent_columns": sent,
        "columns_in_use": {name: _columns_in_use(collection, name) for name in sent},
        "customer_attributes": customer_attributes(collection),
        "discount_columns": list(filter(DISCOUNT.fullmatch, sent[ORDER_ITEMS.name])),
        # While no event names a currency, that of the reports changes no day.
        "event_money": event_money if event_money["carried"] else {**event_money, "report": None},
        "sales_money": sales_money,
        "sales_zones": sorted({s.timezone for s in settings.sources.values() if s.timezone and {*s.feeds} & {*_SALES}}),
        # Spend is compared with revenue, so it is reported in the currency of the sales.
        "spend_money": {**spend_money, "report": sales_money["report"] or spend_money["report"]},
        "tracker_sources": settings.tracker_sources,
        "pinned_as_of": pinned_as_of and str(pinned_as_of),
        "today": str(min(today, _after_all_sales(collection))),
    }


def obstacle_to_insights(settings: Settings, collection: Snapshot) -> str | None:
    """What the settings leave open or name wrongly, given the sales that there are."""
    carried = _currencies(settings, collection, *_SALES)
    if len(carried) > 1 and not settings.currency:
        return f"Sales are in {', '.join(carried)}. Set the reports' `currency` in {SETTINGS_FILE}."
    return misnamed_attribute(settings, collection)


def misnamed_attribute(settings: Settings, collection: Snapshot) -> str | None:
    choices = ["customer_id", *customer_attributes(collection)]
    for key in ("batch_by", "segment"):
        if (chosen := getattr(settings.insights, key)) not in choices:
            return f'insights.{key}: "{chosen}" is not an attribute of customers. Choose from: {", ".join(choices)}.'
    return None


def hint_at_settings(settings: Settings, read: Collection[str]) -> str:
    """Names the user's own SQL among the settings that a failed model has read."""
    names = [f"traffic.dimensions.{name}" for name in settings.traffic.dimensions if "traffic.dimensions" in read]
    return f" That model holds the SQL of {', '.join(names)}." if names else ""


def _money_of(settings: Settings, collection: Snapshot, *tables: str) -> dict[str, Any]:
    """Whether some entities' amounts carry a currency, and the one that they are reported in, if that is clear."""
    carried = _currencies(settings, collection, *tables)
    report = settings.currency or (carried[0] if len(carried) == 1 else None)
    return {"carried": bool(carried), "by_source": _currencies_by_source(settings, *tables), "report": report}


def _currencies(settings: Settings, collection: Snapshot, *tables: str) -> list[str]:
    return sorted(collection.currencies(*tables) | set(_currencies_by_source(settings, *tables).values()))


def _currencies_by_source(settings: Settings, *tables: str) -> dict[str, str]:
    sources = sorted(settings.sources.items())
    return {name: source.currency for name, source in sources if source.currency and set(source.feeds) & set(tables)}


def _columns_in_use(collection: Snapshot, entity: str) -> list[str]:
    return sorted({name for layout in {file.layout for file in collection.files(entity)} for name, _ in layout})


def _after_all_sales(collection: Snapshot) -> date:
    """`today` only tells which sales lie in the future. It stops here, so that old sales are not built again daily."""
    newest = max((part for table in _SALES for part in collection.parts(table)), default="1970-01")
    return days.bounds_of(min(newest[:7], "9998-12"))[1]
