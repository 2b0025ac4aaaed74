"""One dbt invocation's database: the sources and stored models that it sees, and what it has staged."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from footfall import days
from footfall.dbt import months
from footfall.dbt.facts import facts_for
from footfall.dbt.graph import BY_DAY, BY_MONTH, Graph, Node
from footfall.dbt.scope import Scope
from footfall.dbt.user_agents import define_user_agent_reader
from footfall.entities import ENTITIES, EVENTS, FIRST_EVENTS, ROW_ID
from footfall.ledger.files import DataFile
from footfall.ledger.rounds import Signatures
from footfall.storage import engine, sql
from footfall.storage.engine import Connection
from footfall.storage.snapshot import PINNED, select_files
from footfall.storage.views import SOURCE_SCHEMA, source_name
from footfall.workspace import Workspace

if TYPE_CHECKING:
    import pyarrow

STAGED_SCHEMA = "staged"
DEALT = "_dealt_"
"""In a draft, the prefix of a view's rows as they were dealt out to the batches."""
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
    withheld: Withheld | None = None
    is_lazy: bool = False
    """Show the working tables that are not selected as views, and keep the sessions in the margins."""
    view_queries: dict[str, str] = field(default_factory=dict)
    staged: set[str] = field(default_factory=set)
    db: Connection = field(init=False)

    @cached_property
    def facts(self) -> dict[str, Any]:
        facts = facts_for(self.workspace.settings, self.scope, self.workspace.today())
        return {**facts, "day_ranges": None} if self.is_lazy else facts

    @cached_property
    def month_signatures(self) -> Signatures:
        """Known only once the tables that lines are joined to have been built."""
        return months.signatures_by_month(self)

    @property
    def due_months(self) -> Collection[str] | None:
        """None for all."""
        if (refresh := self.scope.refresh) is None:
            return None
        if refresh.due_months is None:
            return months.changed(self.month_signatures, refresh.stored_months)
        return refresh.due_months

    def kept_files(self, node: Node) -> list[DataFile]:
        """The stored parts of a model that this build leaves as they are."""
        stored = self.scope.target.files(node.name)
        if node.kind == BY_DAY and self.scope.days is not None:
            replaced = set(map(str, self.scope.days))
            return [file for file in stored if file.part not in replaced]
        if node.kind == BY_MONTH and (due := self.due_months) is not None:
            return [file for file in stored if file.part in self.month_signatures and file.part not in due]
        return []

    def open(self, db: Connection) -> None:
        self.db = db
        engine.prepare(db)
        engine.define_identity(db)
        define_user_agent_reader(db)
        db.execute(f"create schema {STAGED_SCHEMA}")

    def show_sources(self, names: Collection[str]) -> None:
        for name in set(names) & set(SOURCES) - {EVENTS.name}:
            engine.create_view(self.db, SOURCE_SCHEMA, name, self.scope.collection.select(name))
        if EVENTS.name in names:
            self.show_events(
                None if self.scope.days is None else days.parts_to_read(self.scope.days, self.workspace.zone)
            )

    def show_events(self, parts: Collection[str] | None) -> None:
        query = self.scope.collection.select(EVENTS.name, parts)
        if self.scope.visitors:
            query = f"from ({query}) semi join ({self.scope.visitors}) using (visitor_id)"
        if self.withheld:
            self.db.register("withheld", self.withheld.event_keys)
            query = (
                f"from ({query}) {'semi' if self.withheld.is_all_but else 'anti'} join withheld on {ROW_ID} = event_key"
            )
            # A table of its own, or DuckDB may run a model's failing cast before this filter.
            self.db.execute(f"create or replace table admitted_events as {query}")
            query = "from admitted_events"
        engine.create_view(self.db, SOURCE_SCHEMA, EVENTS.name, query)

    def is_stored(self, node: Node) -> bool:
        return node.is_stored and node.name in self.scope.target.models

    def show_stored(self, node: Node) -> None:
        """A pinned view reads the lines as they were when it was built, so it agrees with the tables beside it."""
        target = self.scope.target
        batches = self.scope.refresh.batches if self.scope.refresh else None
        if batches is not None and node in self.graph.views_of_batches:
            engine.create_view(self.db, node.schema, node.alias, target.select(DEALT + node.name, set(batches)))
            return
        model = target.models[node.name]
        query = model.view_sql or target.select(node.name)
        for table in node.sources if model.view_sql else ():
            engine.create_view(self.db, "pinned", table, target.select(PINNED + table))
            query = query.replace(source_name(table), f"pinned.{sql.name(table)}")
        engine.create_view(self.db, node.schema, node.alias, query)

    def make_room(self, node: Node) -> None:
        """Drop whatever stands under the model's name."""
        with self.db.cursor() as db:
            query = "select table_type from information_schema.tables where table_schema = ? and table_name = ?"
            for (kind,) in db.execute(query, [node.schema, node.alias]).fetchall():
                db.execute(f"drop {'view' if kind == 'VIEW' else 'table'} {node.relation}")

    def show_staged(self, node: Node) -> None:
        """Show a model that is built in parts as its staged parts beside its other stored ones."""
        with self.db.cursor() as db:
            query = f"from {staged_relation_of(node)}"
            if others := self.kept_files(node):
                query += f" union all {select_files(self.workspace.store, others, engine.layout_of(db, query))}"
            engine.create_view(db, node.schema, node.alias, query)
        self.staged.add(node.id)


def staged_relation_of(node: Node) -> str:
    return f"{STAGED_SCHEMA}.{sql.name(node.name)}"
