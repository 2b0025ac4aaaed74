"""Finds the sessions that make a model fail, and keeps them out of their days.

Each goes by the row id of its first event, so it stays whole as it grows.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from footfall import days
from footfall.dbt.build import Withheld
from footfall.dbt.builder import Builder
from footfall.dbt.graph import Node
from footfall.dbt.leasing import under_lease
from footfall.dbt.outcome import Outcome
from footfall.dbt.report import Attempt
from footfall.dbt.scope import Scope
from footfall.entities import EVENTS, ROW_ID
from footfall.ledger import pool
from footfall.ledger.pool import Item, Work
from footfall.storage import engine
from footfall.storage.faults import is_machine_fault

NO_EVENTS = Withheld(pa.table({"event_key": pa.nulls(0, pa.int64())}), is_all_but=True)


@dataclass(frozen=True)
class Sessions:
    """The sessions that a scope reads, its margins included."""

    builder: Builder
    scope: Scope
    members: pa.Table

    @classmethod
    def of(cls, builder: Builder, scope: Scope) -> "Sessions | None":
        """None if even telling the sessions apart fails."""
        model = builder.graph.in_role("session_members")
        # Its parents are then mere views, so no column is computed but those that tell sessions apart.
        with builder.run(scope, [model], is_lazy=True) as (build, _):
            try:
                query = f"select event_key, session_key, session_date from {model.relation}"
                return cls(builder, scope, build.db.sql(query).to_arrow_table())
            except duckdb.Error as error:
                if is_machine_fault(error):
                    raise
        return None

    def holding(self, row_ids: Collection[int]) -> dict[int, tuple[int, date]]:
        """For each of these rows that is here, its session and that session's day."""
        found = self.members.filter(pc.is_in(self.members["event_key"], pa.array(row_ids, pa.int64())))
        return {row["event_key"]: (row["session_key"], row["session_date"]) for row in found.to_pylist()}

    def set_aside_keys(self) -> set[int]:
        found = self.holding([item.details["row_id"] for item in set_aside_near(self.scope)])
        return {key for key, _ in found.values()}

    def suspects(self) -> list[int]:
        return sorted(set(pc.unique(self.members["session_key"]).to_pylist()) - self.set_aside_keys())

    def withheld(self, keys: Collection[int], is_all_but: bool = False) -> Withheld:
        chosen = pc.is_in(self.members["session_key"], pa.array(keys, pa.int64()))
        return Withheld(self.members.filter(chosen).select(["event_key"]), is_all_but)

    def try_only(self, keys: Collection[int], nodes: Sequence[Node]) -> Outcome:
        with self.builder.run(self.scope, nodes, self.withheld(keys, is_all_but=True)) as (_, outcome):
            return outcome

    def set_aside(self, errors: Mapping[int, str]) -> None:
        """Put sessions in the pool, each with one failed attempt and enough about it for a person to find it."""
        worker, scope, policy = self.builder.worker, self.scope, self.scope.workspace.settings.processing
        events = scope.collection.select(EVENTS.name, days.parts_to_read(scope.days or (), scope.workspace.zone))
        query = f"select {ROW_ID}, visitor_id, occurred_at::varchar from ({events}) where {ROW_ID} in {list(errors)}"
        with engine.connect(policy, worker.scratch) as db:
            first_events = db.execute(query).fetchall()
        found = self.holding(list(errors))
        with worker.commit() as tx:
            for row_id, visitor_id, at in first_events:
                day = str(found[row_id][1])
                details = {"row_id": row_id, "day": day, "part": at[:10], "visitor_id": visitor_id, "started_at": at}
                pool.queue(tx, Work.SESSION, [f"{day}/{row_id}"], scope.target.area, details)
                pool.fail(tx, scope.target.area, Work.SESSION, [f"{day}/{row_id}"], errors[row_id], policy)


def set_aside_near(scope: Scope) -> list[Item]:
    """As of now, since a build sets more aside as it goes."""
    with scope.workspace.ledger.read() as tx:
        items = pool.items(tx, scope.target.area, Work.SESSION)
    parts = days.parts_to_read(scope.days or (), scope.workspace.zone) if items else ()
    return [item for item in items if item.details["part"] in parts]


def withheld_from(builder: Builder, scope: Scope) -> Withheld | None:
    sessions = Sessions.of(builder, scope) if set_aside_near(scope) else None
    return sessions.withheld(sessions.set_aside_keys()) if sessions else None


def retry(builder: Builder, scope: Scope) -> Attempt:
    """Try a leased session alone. If it passes now, or its events have gone, its day is queued."""
    (item,) = (item for item in scope.queued(Work.SESSION) if item.key in scope.leases[Work.SESSION])
    graph, row_id, day = builder.graph, item.details["row_id"], date.fromisoformat(item.details["day"])
    error, nodes = item.error, graph.to_run(graph.stored_by(Work.DAY), Work.DAY)
    if sessions := Sessions.of(builder, replace(scope, days=[day], leases={Work.DAY: [str(day)]})):
        key, day = sessions.holding([row_id]).get(row_id, (None, day))
        error = sessions.try_only([key], nodes).error if key else None
    if not error:
        with under_lease(scope, builder.worker) as tx:
            pool.remove(tx, item.target, Work.SESSION, [item.key])
            pool.queue(tx, Work.DAY, [str(day)], item.target)
    return Attempt(item.target, Work.SESSION, [item.key], Outcome(), error=error or None)
