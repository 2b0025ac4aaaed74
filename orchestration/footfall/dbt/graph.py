"""The dbt project in outline: which stage builds each model. It is small, and needs no dbt to be read back."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import TopologicalSorter
from typing import TYPE_CHECKING, Any

from footfall.ledger import files
from footfall.ledger.database import Transaction
from footfall.ledger.pool import Work
from footfall.settings import Settings
from footfall.storage import sql

if TYPE_CHECKING:
    from dbt.contracts.graph.manifest import Manifest

STAGES = (Work.DAY, Work.INSIGHTS, Work.PROFILES, Work.CUSTOM)
"""In the order in which they run. Each may read what the ones before it stored."""

READ_BY = {
    Work.DAY: (Work.PROFILES, Work.CUSTOM),
    Work.INSIGHTS: (Work.PROFILES, Work.CUSTOM),
    Work.PROFILES: (Work.CUSTOM,),
}

BY_DAY, PINNED_VIEW, WORKING_TABLE, SEED, TEST = "by_day", "pinned_view", "working_table", "seed", "test"
BY_MONTH, BY_BATCH = "by_month", "by_batch"
ON_DEMAND = "footfall_on_demand"
"""The tag of a test that would take longer than the build, and so runs only under dbt in a terminal."""
_NOT_STORED = (WORKING_TABLE, "working_view", "ephemeral", TEST)
_SETTING = re.compile(r"""\bsetting\(\s*['"]([\w.]+)""")
_INSIGHTS_TAG = "footfall_insights"
_STAGE_TAGS = {_INSIGHTS_TAG: Work.INSIGHTS, "footfall_profiles": Work.PROFILES}
_SETTINGS_THAT_SHAPE: dict[Work, Any] = {
    Work.DAY: {"timezone", "own_hosts", "traffic"},
    Work.INSIGHTS: {"timezone", "currency", "insights"},
    Work.PROFILES: {"timezone"},
    Work.CUSTOM: {"timezone", "currency", "own_hosts", "traffic", "paths", "insights"},
}


@dataclass(frozen=True)
class Node:
    id: str
    name: str
    selector: str
    kind: str
    """Its materialization."""
    stage: str | None
    """The stage that stores it, or that a test audits. None for a model that only helps others."""
    schema: str
    alias: str
    day_column: str
    parents: list[str]
    sources: list[str]
    settings: list[str]
    """The names that it, or a macro that it calls, gives to `setting()`."""
    digest: str

    @property
    def relation(self) -> str:
        return f"{sql.name(self.schema)}.{sql.name(self.alias)}"

    @property
    def is_stored(self) -> bool:
        return self.kind not in _NOT_STORED


@dataclass(frozen=True)
class Graph:
    nodes: dict[str, Node]
    """Parents first."""
    broken_files: dict[str, str] = field(default_factory=dict)
    """The user's files that were left out because dbt could not parse them, each with dbt's reason."""

    @cached_property
    def depths(self) -> dict[str, int]:
        return {node_id: position for position, node_id in enumerate(self.nodes)}

    @cached_property
    def views_of_batches(self) -> list[Node]:
        """The views of sales lines that models by batch read."""
        parents = {parent for node in self.of_kind(BY_BATCH) for parent in node.parents}
        return [node for node in self.of_kind(PINNED_VIEW) if node.id in parents]

    def named(self, name: str) -> Node:
        return next(node for node in self.nodes.values() if node.name == name and node.kind != TEST)

    def of_kind(self, kind: str) -> list[Node]:
        return [node for node in self.nodes.values() if node.kind == kind]

    def ancestors(self, models: Iterable[Node]) -> list[Node]:
        """The models, and all that they read."""
        wanted = {node.id for node in models}
        for node in reversed(self.nodes.values()):
            if node.id in wanted:
                wanted.update(node.parents)
        return [node for node in self.nodes.values() if node.id in wanted]

    def stored_by(self, stage: Work) -> list[Node]:
        return [node for node in self.nodes.values() if node.stage == stage and node.is_stored]

    def with_helpers(self, models: Iterable[Node]) -> list[Node]:
        """The models and the ancestors that have to run with them: all but those that another stage stores."""
        wanted = {node.id for node in models}
        for node in reversed(self.nodes.values()):
            if node.id in wanted:
                wanted.update(parent for parent in node.parents if self.nodes[parent].stage in (None, Work.CUSTOM))
        return [node for node in self.nodes.values() if node.id in wanted]

    def with_tests(self, models: list[Node], stage: Work | None) -> list[Node]:
        """The models, and the tests that audit them in that stage."""
        ids = {node.id for node in models}

        def audits(test: Node) -> bool:
            if test.stage is None:
                return ids.issuperset(test.parents)
            own_parents = {parent for parent in test.parents if self.nodes[parent].stage == stage}
            return test.stage == stage and own_parents <= ids

        return models + [node for node in self.nodes.values() if node.kind == TEST and audits(node)]

    def descendants(self, ids: Iterable[str]) -> set[str]:
        found: set[str] = set()
        roots = set(ids)
        for node in self.nodes.values():
            if any(parent in roots or parent in found for parent in node.parents):
                found.add(node.id)
        return found

    def drop_vanished_models(self, tx: Transaction, target: str) -> None:
        """Take out of a target the models that the project no longer has. One that fails to parse has not gone."""
        names = {node.name for node in self.nodes.values() if node.is_stored}
        for name in () if self.broken_files else files.stored_models(tx, target).keys() - names:
            files.drop_model(tx, target, name)

    def version(self, stage: Work, settings: Settings) -> str:
        """Changes with any model, macro or setting that shapes what the stage stores."""
        digests = sorted(node.digest for node in self.with_helpers(self.stored_by(stage)))
        shaping = settings.model_dump_json(include=_SETTINGS_THAT_SHAPE[stage])
        currencies = sorted(
            (name, s.currency) for name, s in settings.sources.items() if s.currency and stage != Work.DAY
        )
        return digest(digests, shaping, currencies, self.broken_files if stage == Work.CUSTOM else "")


def outline(manifest: "Manifest", project_vars: object = None) -> Graph:
    found = {
        node_id: node
        for node_id, node in manifest.nodes.items()
        if node.resource_type in ("model", "snapshot", SEED, TEST) and ON_DEMAND not in node.tags
    }
    parents = {node_id: sorted(set(node.depends_on_nodes) & found.keys()) for node_id, node in sorted(found.items())}
    nodes: dict[str, Node] = {}
    ordered = list(TopologicalSorter(parents).static_order())
    under_views: set[str] = set()
    for node_id in reversed(ordered):
        node: Any = found[node_id]
        if node_id in under_views or (node.config.materialized == PINNED_VIEW and _INSIGHTS_TAG in node.tags):
            under_views.update(parents[node_id])
    for node_id in ordered:
        node = found[node_id]
        # A published view cannot be read without its parents, so a user's model among them is stored with it.
        tags = [*node.tags, _INSIGHTS_TAG] if node_id in under_views else node.tags
        kind = TEST if node.resource_type == TEST else node.config.materialized
        sources = [manifest.sources[each] for each in node.depends_on_nodes if each in manifest.sources]
        macros = _macros_of(manifest, node.depends_on.macros)
        uses_vars = any("var(" in code for code in (node.raw_code, *macros))
        nodes[node_id] = Node(
            id=node_id,
            name=node.name,
            selector=".".join(node.fqn),
            kind=kind,
            stage=_stage_of(kind, tags, [nodes[parent] for parent in parents[node_id]]),
            schema=node.schema,
            alias=node.alias,
            day_column=node.config.meta.get("day_column", "session_date"),
            parents=parents[node_id],
            sources=sorted(source.name for source in sources),
            settings=sorted(set(_SETTING.findall(" ".join([node.raw_code, *macros])))),
            digest=digest(node.relation_name, kind, node.checksum.checksum, macros, uses_vars and project_vars),
        )
    return Graph(nodes)


def _stage_of(kind: str, tags: list[str], parents: list[Node]) -> Work | None:
    if kind == TEST:
        stages = [Work(parent.stage) for parent in parents if parent.stage]
        return max(stages, key=STAGES.index) if stages else None if parents else Work.CUSTOM
    if kind in _NOT_STORED:
        return None
    if kind == BY_DAY:
        return Work.DAY
    return next((stage for tag, stage in _STAGE_TAGS.items() if tag in tags), Work.CUSTOM)


def _macros_of(manifest: "Manifest", used: Iterable[str]) -> list[str]:
    """The text of the macros that a node reaches, apart from dbt's own."""
    reached: dict[str, str] = {}
    waiting = list(used)
    while waiting:
        macro = manifest.macros.get(waiting.pop())
        if macro and macro.unique_id not in reached and macro.package_name not in ("dbt", "dbt_duckdb"):
            reached[macro.unique_id] = macro.macro_sql
            waiting += macro.depends_on.macros
    return [code for _, code in sorted(reached.items())]


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
