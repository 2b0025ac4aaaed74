"""Everything that models may know beyond their inputs. They read it with `fact()` and `setting()`, never a clock."""

from datetime import date
from typing import Any

from footfall import days
from footfall.dbt.attributes import customer_attributes, sent_columns
from footfall.dbt.scope import Scope
from footfall.entities import DISCOUNT, ENTITIES, EVENTS, ORDER_ITEMS, ORDERS
from footfall.ledger.pool import Work
from footfall.settings import SETTINGS_FILE, Settings
from footfall.storage.snapshot import Snapshot


def facts_for(settings: Settings, scope: Scope, today: date) -> dict[str, Any]:
    collection = scope.collection
    sent = {name: sent_columns(collection, name) for name in ENTITIES}
    return {
        "settings": settings.model_dump(mode="json"),
        "longest_run_seconds": int(days.LONGEST_RUN_AT_MIDNIGHT.total_seconds()),
        "day_ranges": None if scope.days is None else _ranges(sorted(scope.days)),
        "waiting_days": sorted({key[:10] for kind in (Work.DAY, Work.SESSION) for key in scope.waiting.get(kind, ())}),
        "waiting_stages": [str(kind) for kind in scope.waiting],
        "sent_columns": sent,
        "columns_in_use": {name: _columns_in_use(collection, name) for name in ENTITIES},
        "customer_attributes": customer_attributes(collection),
        "discount_columns": list(filter(DISCOUNT.fullmatch, sent[ORDER_ITEMS.name])),
        "event_money": money_of(settings, collection, EVENTS.name),
        "sales_money": money_of(settings, collection, ORDER_ITEMS.name, ORDERS.name),
        "tracker_sources": settings.tracker_sources,
        "pinned_as_of": scope.pinned_as_of and str(scope.pinned_as_of),
        "today": str(today),
        "salt": scope.salt,
        "cutoff": scope.cutoff and scope.cutoff.isoformat(),
    }


def money_of(settings: Settings, collection: Snapshot, *tables: str) -> dict[str, Any]:
    """The currencies that some entities' amounts carry, and the one that they are reported in, if that is clear."""
    feeding = {name: source for name, source in settings.sources.items() if set(source.feeds) & set(tables)}
    by_source = {name: source.currency for name, source in sorted(feeding.items()) if source.currency}
    carried = sorted(collection.currencies(*tables) | set(by_source.values()))
    report = settings.currency or (carried[0] if len(carried) == 1 else None)
    return {"carried": carried, "by_source": by_source, "report": report}


def obstacle_to_insights(settings: Settings, collection: Snapshot) -> str | None:
    """What the settings leave open or name wrongly, given the sales that there are."""
    money = money_of(settings, collection, ORDER_ITEMS.name, ORDERS.name)
    if money["carried"] and not money["report"]:
        return f"Sales are in {', '.join(money['carried'])}. Set the reports' `currency` in {SETTINGS_FILE}."
    return misnamed_attribute(settings, collection)


def misnamed_attribute(settings: Settings, collection: Snapshot) -> str | None:
    choices = ["customer_id", *customer_attributes(collection)]
    for key in ("batch_by", "segment"):
        if (chosen := getattr(settings.insights, key)) not in choices:
            return f'insights.{key}: "{chosen}" is not an attribute of customers. Choose from: {", ".join(choices)}.'
    return None


def _columns_in_use(collection: Snapshot, entity: str) -> list[str]:
    return sorted({name for layout in {file.layout for file in collection.files(entity)} for name, _ in layout})


def _ranges(ordered_days: list[date]) -> list[tuple[str, str]]:
    """Runs of neighbouring days, each as its first day and the day after its last."""
    ranges: list[list[date]] = []
    for day in ordered_days:
        if ranges and ranges[-1][1] == day:
            ranges[-1][1] = day + days.ONE_DAY
        else:
            ranges.append([day, day + days.ONE_DAY])
    return [(str(start), str(end)) for start, end in ranges]
