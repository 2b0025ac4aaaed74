"""What the ledger learns from a build's own tables. A model asks for this under `meta` in its config.

`notes` is a query over the model's rows, which it calls `this`, for things that wait for the user. It gives a subject,
a message and the number of amounts that lack a rate. In a model by day, the subject is the day.

`rebuild_on` names a column of an insights model. On the earliest date in it, the insights are built again.
"""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

from footfall.dbt.build import Build, staged_relation_of
from footfall.dbt.graph import BY_DAY, Graph, Node
from footfall.ledger import pool
from footfall.ledger.database import Transaction
from footfall.ledger.pool import Item, Work
from footfall.storage import engine, sql

_NOTES, _REBUILD_ON = "notes", "rebuild_on"
_ALL_DAYS = ""


def next_sale_key(target: str) -> str:
    """Holds the date of the first sale that still lay in the future when the insights were built."""
    return f"next_sale_date:{target}"


@dataclass(frozen=True)
class Note:
    model: str
    message: str
    amounts_without_rate: int


@dataclass
class Notes:
    target: str
    noting_models: set[str]
    reviewed: set[tuple[str, str]] = field(default_factory=set)
    """The models, each with a day or `_ALL_DAYS`, whose earlier notes `waiting` takes the place of."""
    waiting: dict[str, Note] = field(default_factory=dict)
    state: dict[str, str | None] = field(default_factory=dict)

    @classmethod
    def read(cls, build: Build, nodes: Sequence[Node]) -> "Notes":
        queries, date_columns = _declared(build.graph, _NOTES), _declared(build.graph, _REBUILD_ON)
        notes = cls(build.scope.target.area, set(queries))
        for node in nodes:
            if node.name in queries:
                notes._add(build, node, queries[node.name])
        if dated := [node for node in nodes if node.name in date_columns]:
            dates = " union all ".join(f"select {sql.name(date_columns[n.name])} from {n.relation}" for n in dated)
            query = f"select min(due)::varchar from ({dates}) as dates (due)"
            notes.state[next_sale_key(notes.target)] = engine.value_of(build.db, query)
        return notes

    def record(self, tx: Transaction) -> None:
        for key, value in self.state.items():
            tx.set(key, value)
        outdated = {item.key for item in pool.items(tx, self.target, Work.RATE) if self._replaces(item)}
        pool.remove(tx, self.target, Work.RATE, outdated - self.waiting.keys())
        for key, note in self.waiting.items():
            details = {"count": note.amounts_without_rate, "model": note.model}
            pool.set_aside(tx, self.target, Work.RATE, {key: note.message}, details=details)

    def _add(self, build: Build, node: Node, query: str) -> None:
        is_by_day = node.kind == BY_DAY
        self.reviewed.update((node.name, day) for day in (build.scope.leases[Work.DAY] if is_by_day else [_ALL_DAYS]))
        rows = staged_relation_of(node) if is_by_day else node.relation
        for subject, message, count in build.db.execute(f"with this as (from {rows}) from ({query})").fetchall():
            # The pool finds a day's items by the start of their keys.
            key = f"{subject} {node.name}" if is_by_day else f"{node.stage} {node.name} {subject}"
            self.waiting[key] = Note(node.name, message, int(count))

    def _replaces(self, item: Item) -> bool:
        day = item.key.split()[0] if item.key[0].isdigit() else _ALL_DAYS
        if (model := item.details.get("model")) in self.noting_models:
            return (model, day) in self.reviewed
        # Its model has gone, or it was stored by 0.2.0, which kept none.
        return any(day == reviewed_day for _, reviewed_day in self.reviewed)


def _declared(graph: Graph, key: str) -> dict[str, str]:
    """Each model's value for a key of `meta`. A stage in which none has one was copied from 0.2.0."""
    models = [node for node in graph.nodes.values() if node.is_stored]
    declared = {node.name: node.meta[key] for node in models if key in node.meta}
    stages = {node.stage for node in models if node.name in declared}
    older = _meta_of_0_2_0()[key]
    return declared | {n.name: older[n.name] for n in models if n.name in older and n.stage not in stages}


@cache
def _meta_of_0_2_0() -> Mapping[str, Any]:
    return tomllib.loads(files(__package__).joinpath("meta_of_0_2_0.toml").read_text(encoding="utf-8"))
