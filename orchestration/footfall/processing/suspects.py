"""Finds the sessions that make a model fail, by building with some sessions and without others."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from footfall.dbt.build import Withheld
from footfall.dbt.graph import Node
from footfall.dbt.outcome import Outcome
from footfall.dbt.scope import Scope
from footfall.processing.builder import Builder
from footfall.storage.faults import is_machine_fault

_MEMBERSHIP_MODEL = "int_session_events"


@dataclass(frozen=True)
class Sessions:
    """The sessions that a scope reads, its margins included. Each goes by the row id of its first event."""

    builder: Builder
    scope: Scope
    members: pa.Table

    @classmethod
    def of(cls, builder: Builder, scope: Scope) -> "Sessions | None":
        """None if even telling the sessions apart fails."""
        model = builder.parsed.graph.named(_MEMBERSHIP_MODEL)
        # Its parents are then mere views, so no column is computed but those that tell sessions apart.
        with builder.run(scope, [model], is_lazy=True) as (build, _):
            try:
                query = f"select event_key, session_key, session_date from {model.relation}"
                return cls(builder, scope, build.db.sql(query).to_arrow_table())
            except duckdb.Error as error:
                if is_machine_fault(error):
                    raise
        return None

    def keys(self) -> list[int]:
        return sorted(pc.unique(self.members["session_key"]).to_pylist())

    def holding(self, row_ids: Collection[int]) -> dict[int, tuple[int, date]]:
        """For each of these rows that is here, its session and that session's day."""
        found = self.members.filter(pc.is_in(self.members["event_key"], pa.array(row_ids, pa.int64())))
        return {row["event_key"]: (row["session_key"], row["session_date"]) for row in found.to_pylist()}

    def without(self, keys: Collection[int]) -> Withheld:
        return Withheld(self._rows_of(keys), is_all_but=False)

    def try_only(self, keys: Collection[int], nodes: Sequence[Node]) -> Outcome:
        with self.builder.run(self.scope, nodes, Withheld(self._rows_of(keys), is_all_but=True)) as (_, outcome):
            return outcome

    def find_one(self, failing: Sequence[int], nodes: Sequence[Node]) -> tuple[int, str] | None:
        """A session that fails by itself, with its error. None if they only fail together."""
        while len(failing) > 1:
            half = failing[: len(failing) // 2]
            failing = half if self.try_only(half, nodes).failures else failing[len(half) :]
        error = self.try_only(failing, nodes).error
        return (failing[0], error) if error else None

    def _rows_of(self, keys: Collection[int]) -> pa.Table:
        chosen = pc.is_in(self.members["session_key"], pa.array(keys, pa.int64()))
        return self.members.filter(chosen).select(["event_key"])


def fails_on_nothing(builder: Builder, scope: Scope, nodes: Sequence[Node]) -> bool:
    """A model that fails without a single event is broken, whatever the data."""
    nothing = Withheld(pa.table({"event_key": pa.array([], pa.int64())}), is_all_but=True)
    with builder.run(scope, nodes, nothing) as (_, outcome):
        return bool(outcome.failures)


def nodes_to_blame(builder: Builder, outcome: Outcome) -> list[Node]:
    """The least that has to run to see the same failure again."""
    graph = builder.parsed.graph
    wanted = set(outcome.failures)
    for node in reversed(graph.nodes.values()):
        if node.id in wanted:
            wanted.update(parent for parent in node.parents if parent in outcome.passed)
    return [node for node in graph.nodes.values() if node.id in wanted]
