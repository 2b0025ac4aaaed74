"""A model's version is a digest of its definition and of its inputs. One that is stored in another is stale."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from footfall import days
from footfall.dbt.graph import TEST, Graph, Node
from footfall.dbt.scope import Scope
from footfall.dbt.stages import month_source_of
from footfall.digests import digest
from footfall.ledger import builds
from footfall.ledger.database import Transaction
from footfall.ledger.files import WHOLE
from footfall.ledger.pool import Work
from footfall.reports.facts import facts_about
from footfall.storage.engine import Connection

DEFINITION, INPUTS = slice(0, 1), slice(1, 2)
"""The two parts of a whole table's version."""


@dataclass(frozen=True)
class Versions:
    graph: Graph
    scope: Scope
    _apart_from_parents: dict[str, tuple[str, object, list[Node]]] = field(default_factory=dict, init=False)

    @cached_property
    def facts(self) -> dict[str, Any]:
        scope, settings = self.scope, self.scope.workspace.settings
        facts = facts_about(settings, scope.collection, scope.workspace.today(), scope.pinned_as_of)
        return {**facts, "settings": settings.model_dump(mode="json")}

    @cached_property
    def of_days(self) -> dict[str, str]:
        """For each model by day. Its inputs have no part in it, since ingest queues the days that they change."""
        return {n.name: self.definition(self.graph.with_helpers([n])) for n in self.graph.stored_by(Work.DAY)}

    def of(self, model: Node, built_in: Mapping[str, int | None]) -> str:
        """For a whole table. `built_in` has the revisions that replace those of the stored parents."""
        if model.id not in self._apart_from_parents:
            nodes = self.graph.with_helpers([model])
            # A mended test has to give the user's model that it held back a fresh start.
            readers = self.graph.where(lambda n: model.id in n.parents) if model.stage == Work.CUSTOM else []
            definition = self.definition(nodes + [node for node in readers if node.kind == TEST])
            self._apart_from_parents[model.id] = definition, self.data(nodes), self.graph.parents_of(nodes)
        (definition, data, parents), stored = self._apart_from_parents[model.id], self.scope.target.models
        read = [built_in.get(n.name, n.name in stored and stored[n.name].built_in) for n in parents]
        return f"{definition} {'none' if self.has_no_input(model) else digest(data, read)}"

    def of_months(self, db: Connection, model: Node, content_of: Callable[[Node], object]) -> dict[str, str]:
        """A month rests on its own files of the model's source, and on the small tables that any row may be joined to.

        Under `month_checksums` a model can name another instead, whose rows are each a month and all that it rests on.
        """
        graph, scope = self.graph, self.scope
        inputs, source = graph.inputs_of(model), month_source_of(graph, model)
        shared = [self.definition(graph.ancestors([model])), [self.facts[name] for n in inputs for name in n.facts]]
        if name := model.meta.get("month_checksums"):
            rows = db.execute(f"from {graph.named(name).relation}").fetchall()
            return {days.month_of(month): digest(shared, rest) for month, *rest in rows}
        joined = self.data(inputs, apart_from=source), [content_of(table) for table in graph.parents_of(inputs)]
        paths: dict[str, list[str]] = {}
        for table in sorted({table for node in inputs for table in node.sources}):
            for file in scope.collection.files(table):
                for month in days.months_covered_by(file.part, scope.workspace.zone) if file.part else ():
                    paths.setdefault(month, []).extend([file.path] if table == source else [])
        return {month: digest(shared, joined, found) for month, found in paths.items()}

    def definition(self, nodes: Iterable[Node]) -> str:
        return digest(sorted((node.digest, repr(list(map(self._setting, node.settings)))) for node in nodes))

    def data(self, nodes: list[Node], apart_from: str | None = None) -> object:
        """Changes with the sources and facts that these read."""
        sources = sorted({name for node in nodes for name in node.sources} - {apart_from})
        facts = sorted({name for node in nodes for name in node.facts})
        declared = [self.scope.collection.layout(name) for name in sources]
        return [self.scope.changed_in.get(name) for name in sources], declared, [self.facts[name] for name in facts]

    def has_no_input(self, model: Node) -> bool:
        return "needs" in model.meta and not any(map(self.scope.collection.files, model.meta["needs"]))

    def differing(self, stage: str, in_part: slice = slice(None)) -> list[Node]:
        """A stage's whole tables that are stored in another version, or in one that differs `in_part`."""
        stored = {name: parts.get(WHOLE, "").split() for name, parts in self.scope.versions.items()}
        models = self.graph.stored_by(stage)
        return [n for n in models if stored.get(n.name, [])[in_part] != self.of(n, {}).split()[in_part]]

    def newly_empty(self, stage: str) -> list[Node]:
        return list(filter(self.has_no_input, self.differing(stage)))

    def stale(self, stage: str) -> list[Node]:
        """The whole tables that a stage has to build: those that differ, and those that read them."""
        if not self.scope.follows_edits:
            # A model of the user's that was never built is an edit, though it differs in its inputs too.
            known = {*self.scope.target.models, *self.scope.versions}
            if not any(stage != Work.CUSTOM or node.name in known for node in self.differing(stage, INPUTS)):
                return []
        return [node for node in self.graph.with_readers(self.differing(stage), stage) if not self.has_no_input(node)]

    def outdated_days(self, tx: Transaction, more_days: Iterable[str] = ()) -> dict[frozenset[str], list[str]]:
        """The built days that other definitions built, grouped by the names of the models that differ."""
        built, groups = builds.versions(tx, self.scope.target.area, of_days=True), dict[frozenset[str], list[str]]()
        for day in set(more_days).union(*built.values()):
            if names := frozenset(n for n, version in self.of_days.items() if built.get(n, {}).get(day) != version):
                groups.setdefault(names, []).append(day)
        return groups

    def lacking(self, tx: Transaction, day_keys: Iterable[str]) -> list[Node]:
        """The models by day that have never built one of these days."""
        built, wanted = builds.versions(tx, self.scope.target.area, of_days=True), set(day_keys)
        return [node for node in self.graph.stored_by(Work.DAY) if wanted - built.get(node.name, {}).keys()]

    def _setting(self, name: str) -> object:
        """No name stands for all that can shape a result."""
        value = self.facts["settings"]
        for key in name.split("."):
            value = value.get(key) if isinstance(value, dict) else value
        return value if name else {**self.facts["settings"], "processing": None}
