"""One dbt invocation's database: the sources and stored models that it sees, and the rows that it has built."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from footfall import days
from footfall.dbt.graph import BY_DAY, Graph, Node
from footfall.dbt.scope import Scope
from footfall.dbt.versions import Versions
from footfall.entities import EVENTS, FIRST_EVENTS, ROW_ID
from footfall.ledger.builds import DAY_LENGTH
from footfall.ledger.files import DataFile
from footfall.ledger.pool import Work
from footfall.reports.identity import define_identity
from footfall.reports.user_agents import define_user_agent_reader
from footfall.storage import engine, sql
from footfall.storage.engine import Connection
from footfall.storage.snapshot import PINNED, select_files
from footfall.storage.views import SOURCE_SCHEMA, source_name

if TYPE_CHECKING:
    import pyarrow

NEW_ROWS_SCHEMA = "new_rows"
BY_BATCH_KEY = "batches."
"""In a staging area, the prefix of a view's rows partitioned by batch."""


@dataclass(frozen=True)
class Withheld:
    """Events that the models are not to see: these, or all but these."""

    event_keys: "pyarrow.Table"
    is_all_but: bool


@dataclass
class Build:
    graph: Graph
    scope: Scope
    scratch: Path
    withheld: Withheld | None = None
    is_lazy: bool = False
    """Show the working tables that are not selected as views, and keep the sessions in the margins."""
    view_queries: dict[str, str] = field(default_factory=dict)
    built_in_parts: set[str] = field(default_factory=set)
    months: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each model by month that has been asked about, the version of each month."""
    month_files: dict[str, list[DataFile]] = field(default_factory=dict)
    """The scratch files of the models that were written as they were built."""
    db: Connection = field(init=False)

    @cached_property
    def versions(self) -> Versions:
        return Versions(self.graph, self.scope)

    @cached_property
    def facts(self) -> dict[str, Any]:
        scope = self.scope
        ranges = None if scope.days is None or self.is_lazy else days.ranges_of(map(str, scope.days))
        cutoff = scope.cutoff and scope.cutoff.isoformat()
        return {**self.versions.facts, "day_ranges": ranges, "salt": scope.salt, "cutoff": cutoff}

    def due_parts(self, model: Node) -> Collection[str] | None:
        """The days or months of a model that this build makes, or None for all."""
        scope = self.scope
        if model.kind == BY_DAY:
            return None if scope.days is None else list(map(str, scope.days))
        if scope.due_months is None or not model.partition_column:
            return None
        if model.name in scope.due_months:
            return scope.due_months[model.name]
        if model.name not in self.months:
            self.months.setdefault(model.name, self._month_versions(model, self.graph.ancestors([model])))
        stored = scope.versions.get(model.name, {})
        return [month for month, version in self.months[model.name].items() if stored.get(month) != version]

    def replaced_parts(self, model: Node) -> Collection[str] | None:
        """The stored parts that give way: the due ones, and those that it no longer has. None for all."""
        due = self.due_parts(model)
        stored = {*self.scope.target.parts(model.name), *self.scope.versions.get(model.name, ())}
        if model.kind == BY_DAY and (due := self.scope.leases.get(Work.DAY, due)) is not None:
            return {*due, *(part for part in stored if len(part) != DAY_LENGTH)}
        if due is not None and model.name not in self.months:
            # A batch only adds to what the plan has kept.
            return ()
        return None if due is None else {*due, *(stored - self.months[model.name].keys())}

    def open(self, db: Connection) -> None:
        self.db = db
        engine.prepare(db)
        define_identity(db)
        define_user_agent_reader(db)
        db.execute(f"create schema {NEW_ROWS_SCHEMA}")

    def show_sources(self, names: Collection[str]) -> None:
        scope = self.scope
        for name in {*scope.collection.entities, FIRST_EVENTS}.intersection(names) - {EVENTS.name}:
            engine.create_view(self.db, SOURCE_SCHEMA, name, scope.collection.select(name))
        if EVENTS.name in names:
            self.show_events(None if scope.days is None else days.parts_to_read(scope.days, scope.workspace.zone))

    def show_events(self, parts: Collection[str] | None) -> None:
        query = self.scope.collection.select(EVENTS.name, parts)
        if self.scope.visitors:
            query = f"from ({query}) semi join ({self.scope.visitors}) using (visitor_id)"
        if self.withheld:
            self.db.register("withheld", self.withheld.event_keys)
            join = f"{'semi' if self.withheld.is_all_but else 'anti'} join withheld on {ROW_ID} = event_key"
            # A table of its own, or DuckDB may run a model's failing cast before this filter.
            self.db.execute(f"create or replace table admitted_events as from ({query}) {join}")
            query = "from admitted_events"
        engine.create_view(self.db, SOURCE_SCHEMA, EVENTS.name, query)

    def is_stored(self, node: Node) -> bool:
        return node.is_stored and node.name in self.scope.target.models

    def show_stored(self, node: Node) -> None:
        """A pinned view reads the lines as they were when it was built, so it agrees with the tables beside it."""
        target, batches = self.scope.target, self.scope.batches
        model = target.models[node.name]
        query = model.view_sql or target.select(node.name)
        if batches is not None and any(node.id in reader.parents for reader in self.scope.models):
            query = select_files(target.store, target.files(BY_BATCH_KEY + node.name, batches), model.layout)
        for table in node.sources if model.view_sql else ():
            engine.create_view(self.db, "pinned", table, target.select(PINNED + table))
            query = query.replace(source_name(table), f"pinned.{sql.name(table)}")
        engine.create_view(self.db, node.schema, node.alias, query)

    def show_new_rows(self, node: Node) -> None:
        """Show a model that is built in parts as its new parts beside the stored ones that stay."""
        replaced, target = self.replaced_parts(node), self.scope.target
        with self.db.cursor() as db:
            query = f"from {new_rows_of(node)}"
            if kept := [file for file in target.files(node.name) if replaced is not None and file.part not in replaced]:
                query += f" union all {select_files(target.store, kept, engine.layout_of(db, query))}"
            engine.create_view(db, node.schema, node.alias, query)
        self.built_in_parts.add(node.id)

    def rows_of(self, node: Node) -> str:
        """The relation that has what this build made of a model."""
        return new_rows_of(node) if node.id in self.built_in_parts else node.relation

    def _month_versions(self, model: Node, built: list[Node]) -> dict[str, str]:
        with self.db.cursor() as db:

            def content_of(table: Node) -> object:
                query = f"select sum(hash(rows)) from {table.relation} as rows"
                return engine.value_of(db, query) if table in built else self.scope.target.revision

            return self.versions.of_months(db, model, content_of)


def new_rows_of(node: Node) -> str:
    return f"{NEW_ROWS_SCHEMA}.{sql.name(node.name)}"
