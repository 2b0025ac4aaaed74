"""The dbt project in outline: which stage builds each model. It is small, and needs no dbt to be read back."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from footfall.ledger import files
from footfall.ledger.database import Transaction
from footfall.ledger.pool import Work
from footfall.settings import Settings
from footfall.storage import sql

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
LIST = "footfall_list"
"""The tag, and the kind, of a seed that is never stored: each build reads its file."""
NOT_STORED = (WORKING_TABLE, "working_view", "ephemeral", LIST, TEST)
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
    """What it is stored under. No other model has it."""
    selector: str
    kind: str
    """Its materialization, or `table` for one that can only be kept right by storing it whole."""
    stage: str | None
    """The stage that stores it, or that a test audits. None for a model that only helps others."""
    schema: str
    alias: str
    day_column: str
    parents: list[str]
    sources: list[str]
    settings: list[str]
    """The names that it, or a macro that it calls, gives to `setting()`."""
    meta: dict[str, Any]
    digest: str

    @property
    def relation(self) -> str:
        return f"{sql.name(self.schema)}.{sql.name(self.alias)}"

    @property
    def is_stored(self) -> bool:
        return self.kind not in NOT_STORED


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
        """The models and the ancestors that have to run with them: all but those that an earlier stage stores."""
        wanted = {node.id for node in models}
        stages = {self.nodes[each].stage for each in wanted}
        last = max((position for position, stage in enumerate(STAGES) if stage in stages), default=len(STAGES))
        helping = (None, Work.CUSTOM, *STAGES[last + 1 :])
        for node in reversed(self.nodes.values()):
            if node.id in wanted:
                wanted.update(parent for parent in node.parents if self.nodes[parent].stage in helping)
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
        nodes = self.with_helpers(self.stored_by(stage))
        # A mended test has to give the user's model that it held back a fresh start.
        digests = sorted(node.digest for node in (self.with_tests(nodes, stage) if stage == Work.CUSTOM else nodes))
        shaping = settings.model_dump_json(include=_SETTINGS_THAT_SHAPE[stage])
        currencies = sorted(
            (name, s.currency) for name, s in settings.sources.items() if s.currency and stage != Work.DAY
        )
        trackers = settings.tracker_sources if stage in (Work.INSIGHTS, Work.CUSTOM) else ()
        return digest(digests, shaping, currencies, trackers, self.broken_files if stage == Work.CUSTOM else "")


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
