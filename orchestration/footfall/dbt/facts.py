"""Everything that models may know beyond their inputs. They read it with `fact()` and `setting()`, never a clock."""

from datetime import date, datetime
from typing import Any

from footfall import days
from footfall.dbt.scope import Scope
from footfall.entities import DISCOUNT, ENTITIES, EVENTS, ORDER_ITEMS, ORDERS
from footfall.ledger.pool import Work
from footfall.settings import Settings
from footfall.storage.snapshot import Snapshot


def facts_for(settings: Settings, scope: Scope, today: date, cutoff: datetime | None = None) -> dict[str, Any]:
    collection = scope.collection
    sent = {
        name: [column for column, _ in collection.layout(name) if column not in entity.stored_columns]
        for name, entity in ENTITIES.items()
    }
    return {
        "settings": settings.model_dump(mode="json"),
        "longest_run_seconds": int(days.LONGEST_RUN_AT_MIDNIGHT.total_seconds()),
        "day_ranges": None if scope.days is None else _ranges(sorted(scope.days)),
        "waiting_days": sorted(scope.waiting.get(Work.DAY, ())),
        "waiting_stages": [str(kind) for kind in scope.waiting],
        "sent_columns": sent,
        "discount_columns": [column for column in sent[ORDER_ITEMS.name] if DISCOUNT.fullmatch(column)],
        "event_money": money_of(settings, collection, EVENTS.name),
        "sales_money": money_of(settings, collection, ORDER_ITEMS.name, ORDERS.name),
        "pinned_as_of": scope.pinned_as_of and str(scope.pinned_as_of),
        "today": str(today),
        "cutoff": cutoff and cutoff.isoformat(),
    }


def money_of(settings: Settings, collection: Snapshot, *tables: str) -> dict[str, Any]:
    """The currencies that some entities' amounts carry, and the one that they are reported in, if that is clear."""
    by_source = {name: s.currency for name, s in sorted(settings.sources.items()) if s.currency and s.entity in tables}
    carried = sorted(collection.currencies(*tables) | set(by_source.values()))
    report = settings.currency or (carried[0] if len(carried) == 1 else None)
    return {"carried": carried, "by_source": by_source, "report": report}


def _ranges(ordered_days: list[date]) -> list[tuple[str, str]]:
    """Runs of neighbouring days, each as its first day and the day after its last."""
    ranges: list[list[date]] = []
    for day in ordered_days:
        if ranges and ranges[-1][1] == day:
            ranges[-1][1] = day + days.ONE_DAY
        else:
            ranges.append([day, day + days.ONE_DAY])
    return [(str(start), str(end)) for start, end in ranges]
