"""Sessions that have been set aside. Each is known by the row of its first event, so it stays whole as it grows."""

from dataclasses import dataclass

from footfall import days
from footfall.dbt.build import Withheld
from footfall.dbt.scope import Scope
from footfall.entities import EVENTS, ROW_ID
from footfall.ledger import pool
from footfall.ledger.pool import Item, Work
from footfall.processing.builder import Builder
from footfall.processing.suspects import Sessions
from footfall.storage import engine


@dataclass(frozen=True)
class Isolated:
    """Those that a scope reads."""

    keys: set[int]
    withheld: Withheld | None
    vanished: list[Item]
    """Items of the scope's days whose events have been taken back or replaced."""

    @classmethod
    def near(cls, builder: Builder, scope: Scope, sessions: Sessions | None = None) -> "Isolated":
        workspace = builder.worker.workspace
        with workspace.ledger.read() as tx:
            items = pool.items(tx, scope.target.area, Work.SESSION)
        parts = days.parts_to_read(scope.days or (), workspace.zone) if items else set()
        items = [item for item in items if item.details["part"] in parts]
        sessions = (sessions or Sessions.of(builder, scope)) if items else None
        if sessions is None:
            return cls(set(), None, [])
        found = sessions.holding([item.details["row_id"] for item in items])
        keys = {key for key, _ in found.values()}
        return cls(keys, sessions.without(keys), [item for item in items if item.details["row_id"] not in found])


def withheld_from(builder: Builder, scope: Scope) -> Withheld | None:
    return Isolated.near(builder, scope).withheld


def set_aside(sessions: Sessions, errors: dict[int, str]) -> None:
    """Put sessions in the pool, each with one failed attempt and enough about it for a person to find it."""
    worker, scope = sessions.builder.worker, sessions.scope
    policy = worker.workspace.settings.processing
    events = scope.collection.select(EVENTS.name, days.parts_to_read(scope.days or (), worker.workspace.zone))
    query = f"select {ROW_ID}, visitor_id, occurred_at::varchar from ({events}) where {ROW_ID} in {list(errors)}"
    with engine.connect(policy, worker.scratch) as db:
        first_events = db.execute(query).fetchall()
    found = sessions.holding(list(errors))
    with worker.commit() as tx:
        for row_id, visitor_id, started_at in first_events:
            day = str(found[row_id][1])
            details = {
                "row_id": row_id,
                "day": day,
                "part": started_at[:10],
                "visitor_id": visitor_id,
                "started_at": started_at,
            }
            pool.queue(tx, Work.SESSION, [f"{day}/{row_id}"], scope.target.area, details)
            pool.fail(tx, scope.target.area, Work.SESSION, [f"{day}/{row_id}"], errors[row_id], policy)
