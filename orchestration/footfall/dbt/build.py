"""One dbt invocation's database: the sources and stored models that it sees, and what it has staged."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from footfall import days
from footfall.dbt.facts import facts_for
from footfall.dbt.graph import Graph, Node
from footfall.dbt.scope import Scope
from footfall.entities import ENTITIES, EVENTS, FIRST_EVENTS, ROW_ID
from footfall.storage import engine, sql
from footfall.storage.engine import Connection
from footfall.storage.publish import SOURCE_SCHEMA
from footfall.storage.snapshot import select_files
from footfall.workspace import Workspace

if TYPE_CHECKING:
    import pyarrow

STAGED_SCHEMA = "staged"
SOURCES = (*ENTITIES, FIRST_EVENTS)


@dataclass(frozen=True)
class Withheld:
    """Events that the models are not to see: these, or all but these."""

    event_keys: "pyarrow.Table"
    is_all_but: bool


@dataclass
class Build:
    workspace: Workspace
    graph: Graph
    scope: Scope
    scratch: Path
    cutoff: datetime | None = None
    """For an export: the instant from which nothing is to be seen."""
    withheld: Withheld | None = None
    view_queries: dict[str, str] = field(default_factory=dict)
    db: Connection = field(init=False)

    @cached_property
    def facts(self) -> dict[str, Any]:
        return facts_for(self.workspace.settings, self.scope, self.workspace.today(), self.cutoff)

    def open(self, db: Connection) -> None:
        self.db = db
        engine.prepare(db)
        db.execute(f"create schema {STAGED_SCHEMA}")

    def show_sources(self, names: Collection[str]) -> None:
        collection, scope_days = self.scope.collection, self.scope.days
        for name in set(names) & set(SOURCES):
            is_cut = name == EVENTS.name and scope_days is not None
            parts = days.parts_to_read(scope_days or (), self.workspace.zone) if is_cut else None
            query = collection.select(name, parts)
            if name == EVENTS.name and self.withheld:
                self.db.from_arrow(self.withheld.event_keys).create("withheld")
                # A table of its own, or DuckDB may run a model's failing cast before this filter.
                join = f"{'semi' if self.withheld.is_all_but else 'anti'} join withheld on {ROW_ID} = event_key"
                self.db.execute(f"create table admitted_events as from ({query}) {join}")
                query = "from admitted_events"
            engine.create_view(self.db, SOURCE_SCHEMA, name, query)

    def is_stored(self, node: Node) -> bool:
        return node.is_stored and node.name in self.scope.target.models

    def show_stored(self, node: Node) -> None:
        """A pinned view reads the lines as they were when it was built, so it agrees with the tables beside it."""
        target = self.scope.target
        model = target.models[node.name]
        query = model.view_sql or target.select(node.name)
        for table in node.sources if model.view_sql else ():
            engine.create_view(self.db, "pinned", table, target.select(table))
            query = query.replace(_source_name(table), f"pinned.{sql.name(table)}")
        engine.create_view(self.db, node.schema, node.alias, query)

    def make_room(self, node: Node) -> None:
        """Drop whatever stands under the model's name."""
        with self.db.cursor() as db:
            query = "select table_type from information_schema.tables where table_schema = ? and table_name = ?"
            for (kind,) in db.execute(query, [node.schema, node.alias]).fetchall():
                db.execute(f"drop {'view' if kind == 'VIEW' else 'table'} {relation_of(node)}")

    def show_staged(self, node: Node) -> None:
        """Show a model that is built by day as its staged days beside its other stored ones."""
        with self.db.cursor() as db:
            query = f"from {staged_relation_of(node)}"
            if self.scope.days is not None:
                replaced = set(map(str, self.scope.days))
                others = [file for file in self.scope.target.files(node.name) if file.part not in replaced]
                query += f" union all {select_files(self.workspace.store, others, engine.layout_of(db, query))}"
            engine.create_view(db, node.schema, node.alias, query)


def relation_of(node: Node) -> str:
    return f"{sql.name(node.schema)}.{sql.name(node.alias)}"


def staged_relation_of(node: Node) -> str:
    return f"{STAGED_SCHEMA}.{sql.name(node.name)}"


def _source_name(table: str) -> str:
    return f"{sql.name(SOURCE_SCHEMA)}.{sql.name(table)}"
