"""A model's version is a digest of its definition and of its inputs. One that is stored in another is stale."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

from footfall.dbt.graph import TEST, Graph, Node, digest
from footfall.dbt.scope import Scope
from footfall.ledger import builds
from footfall.ledger.database import Transaction
from footfall.ledger.files import WHOLE
from footfall.ledger.pool import Work
from footfall.reports.facts import facts_about


@dataclass(frozen=True)
class Versions:
    graph: Graph
    scope: Scope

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
        nodes = self.graph.with_helpers([model])
        parents = {self.graph.nodes[parent].name for node in nodes for parent in node.parents} - {n.name for n in nodes}
        stored = self.scope.target.models
        read = [built_in.get(name, name in stored and stored[name].built_in) for name in sorted(parents)]
        # A mended test has to give the user's model that it held back a fresh start.
        tests = self.graph.where(lambda n: n.kind == TEST and model.id in n.parents) * (model.stage == Work.CUSTOM)
        inputs = "none" if self.has_no_input(model) else digest(self.data(nodes), read)
        return f"{self.definition(nodes + tests)} {inputs}"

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

    def stale(self, stage: str) -> list[Node]:
        """The whole tables that a stage has to build: those that differ, and those that read them."""
        if not self.scope.follows_edits and not self.differing(stage, INPUTS):
            return []
        return [node for node in self.graph.with_readers(self.differing(stage), stage) if not self.has_no_input(node)]

    def outdated_days(self, tx: Transaction, more_days: Iterable[str] = ()) -> dict[frozenset[str], list[str]]:
        """The built days that other definitions built, grouped by the names of the models that differ."""
        built, groups = builds.versions(tx, self.scope.target.area, of_days=True), dict[frozenset[str], list[str]]()
        for day in set(more_days).union(*built.values()):
            if names := frozenset(n for n, version in self.of_days.items() if built.get(n, {}).get(day) != version):
                groups.setdefault(names, []).append(day)
        return groups

    def _setting(self, name: str) -> object:
        if not name:
            return {**self.facts["settings"], "processing": None}
        return reduce(
            lambda at, key: at.get(key) if isinstance(at, dict) else at, name.split("."), self.facts["settings"]
        )


DEFINITION, INPUTS = slice(0, 1), slice(1, 2)
"""The two parts of a whole table's version."""
