"""The dbt project in outline. It is small, and needs no dbt to be read back."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

from footfall.errors import FootfallError
from footfall.ledger.pool import Work
from footfall.storage import sql

STAGES = (Work.DAY, Work.INSIGHTS, Work.TABLES, Work.CUSTOM)
"""In the order in which they run. Each may read what the ones before it stored."""
WHOLE_STAGES = STAGES[1:]

BY_DAY, BY_MONTH, BY_BATCH, PINNED_VIEW = "by_day", "by_month", "by_batch", "pinned_view"
TABLE, WORKING_TABLE, SEED, TEST = "table", "working_table", "seed", "test"
ON_DEMAND = "footfall_on_demand"
"""The tag of a test that would take longer than the build, and so runs only under dbt in a terminal."""
LIST = "footfall_list"
"""The tag, and the kind, of a seed that is never stored: each build reads its file."""
NOT_STORED = (WORKING_TABLE, "working_view", "ephemeral", LIST, TEST)


@dataclass(frozen=True)
class Node:
    id: str
    name: str
    """What it is stored under. No other model has it."""
    kind: str
    """Its materialization, or `table` for one that can only be kept right by storing it whole."""
    schema: str
    alias: str
    parents: list[str]
    sources: list[str]
    settings: list[str]
    facts: list[str]
    contract: dict[str, str]
    """Its columns and their types, if it is held to them."""
    meta: dict[str, Any]
    digest: str
    stage: str | None = None
    """The stage that stores it, or that a test audits. None for a model that only helps others."""

    @property
    def relation(self) -> str:
        return f"{sql.name(self.schema)}.{sql.name(self.alias)}"

    @property
    def is_stored(self) -> bool:
        return self.kind not in NOT_STORED

    @property
    def partition_column(self) -> str | None:
        month = self.meta.get("month_column", "pricing_month")
        return {BY_DAY: self.meta.get("day_column", "session_date"), BY_MONTH: month, BY_BATCH: month}.get(self.kind)


@dataclass(frozen=True)
class Graph:
    nodes: dict[str, Node]
    """Parents first. The methods keep this order, unless they say otherwise."""
    broken_files: dict[str, str] = field(default_factory=dict)
    """The user's files that were left out because dbt could not parse them, each with dbt's reason."""

    def where(self, condition: Callable[[Node], object]) -> list[Node]:
        return list(filter(condition, self.nodes.values()))

    def named(self, name: str) -> Node:
        return self._one(lambda node: node.name == name, name)

    def in_role(self, role: str) -> Node:
        return self._one(lambda node: node.meta.get("role") == role, f"with the role {role}")

    def stored_by(self, stage: str, names: Collection[str] | None = None) -> list[Node]:
        return self.where(lambda n: n.stage == stage and n.is_stored and (names is None or n.name in names))

    def ancestors(self, models: Iterable[Node], through: Callable[[Node], bool] = lambda _: True) -> list[Node]:
        """The models, and all that they read by way of parents that pass `through`."""
        found = {node.id for node in models}
        for node in reversed(self.nodes.values()):
            if node.id in found:
                found.update(parent for parent in node.parents if through(self.nodes[parent]))
        return self.where(lambda node: node.id in found)

    def parents_of(self, nodes: Collection[Node]) -> list[Node]:
        """Those that are not among the nodes. By id, since the graph's order changes when a model is added."""
        ids = {parent for node in nodes for parent in node.parents} - {node.id for node in nodes}
        return [self.nodes[parent] for parent in sorted(ids)]

    def descendants(self, models: Iterable[Node]) -> list[Node]:
        """The models, and all that read them."""
        found = {node.id for node in models}
        for node in self.nodes.values():
            if not found.isdisjoint(node.parents):
                found.add(node.id)
        return self.where(lambda node: node.id in found)

    def with_readers(self, models: Iterable[Node], stage: str) -> list[Node]:
        return [node for node in self.descendants(models) if node.stage == stage and node.is_stored]

    def with_helpers(self, models: Collection[Node]) -> list[Node]:
        """The models and the ancestors that have to run with them: those never stored, or only by a later stage."""
        last = max((STAGES.index(Work(node.stage)) for node in models if node.stage), default=len(STAGES))
        return self.ancestors(models, lambda parent: parent.stage in (None, *STAGES[last + 1 :]))

    def inputs_of(self, model: Node) -> list[Node]:
        """The model, and the views and helpers through which it reads tables and sources.

        A parent that `is_read_by_month` counts as a helper: each month of the model follows from that month of it.
        """
        parents = (self.nodes[parent] for parent in model.parents)
        by_month = [node for node in parents if node.kind == BY_MONTH and node.meta.get("is_read_by_month")]
        return self.ancestors([model], lambda node: not node.is_stored or node.kind == PINNED_VIEW or node in by_month)

    def to_run(self, models: Collection[Node], stage: str | None, unbuilt: Collection[Node] = ()) -> list[Node]:
        """The models, their helpers, and the stage's tests of them. A test of an `unbuilt` model has to wait."""
        nodes = self.with_helpers(models)
        ids = {node.id for node in nodes}

        def audits(test: Node) -> bool:
            if test.stage is None:
                return ids.issuperset(test.parents)
            own = {parent for parent in test.parents if self.nodes[parent].stage == stage}
            return test.stage == stage and bool(own & ids or not own) and own.isdisjoint(n.id for n in unbuilt)

        return nodes + self.where(lambda node: node.kind == TEST and audits(node))

    def _one(self, condition: Callable[[Node], bool], description: str) -> Node:
        if found := self.where(lambda node: node.kind != TEST and condition(node)):
            return found[0]
        raise FootfallError(f"The dbt project has no model {description}. If you have disabled it, add your own.")
