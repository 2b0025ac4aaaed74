"""A scope: the work that one build holds, and the ledger as it stood when it took that work."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime

from footfall import days
from footfall.dbt.graph import Node
from footfall.entities import EVENTS
from footfall.ledger import builds, pool, targets
from footfall.ledger.database import SALT, Transaction
from footfall.ledger.files import COLLECTION
from footfall.ledger.pool import Item, Work
from footfall.storage.snapshot import Snapshot
from footfall.workspace import Workspace

PINNED_AS_OF = "insights_as_of"


@dataclass(frozen=True)
class Scope:
    workspace: Workspace
    collection: Snapshot
    target: Snapshot
    waiting: Sequence[Item] = ()
    versions: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """Those of the target's whole tables and months."""
    changed_in: Mapping[str, int] = field(default_factory=dict)
    follows_edits: bool = True
    """During a rebuild, the primary follows only new input. Readers see changed models when they switch."""
    salt: str = ""
    pinned_as_of: date | None = None

    leases: Mapping[Work, Collection[str]] = field(default_factory=dict)
    models: Sequence[Node] = ()
    """Those that the leased work calls for."""
    days: Collection[date] | None = None
    """None for all history."""
    due_months: Mapping[str, Collection[str]] | None = None
    """None for all months. A model that it lacks builds those that have changed."""
    batches: Collection[str] | None = None
    """None for all customers."""
    cutoff: datetime | None = None
    """For an export: the instant from which nothing is to be seen."""
    visitors: str | None = None
    """For an export: a query for the only visitors whose events are to be read."""

    @classmethod
    def take(cls, tx: Transaction, workspace: Workspace, target: str | None = None) -> "Scope":
        """All history as it stands, with nothing leased. By default, that of the primary."""
        target, pinned = target or targets.primary(tx), tx.get(PINNED_AS_OF)
        return cls(
            workspace,
            Snapshot.take(tx, workspace.store, entities=workspace.settings.all_entities),
            Snapshot.take(tx, workspace.store, target),
            [item for item in pool.items(tx, target) if item.is_waiting],
            builds.versions(tx, target),
            tx.get(builds.CHANGED_IN, {}),
            follows_edits=targets.secondary(tx) in (None, target),
            salt=tx.get(SALT),
            pinned_as_of=pinned and date.fromisoformat(pinned),
        )

    @classmethod
    def empty(cls, workspace: Workspace) -> "Scope":
        collection = Snapshot(workspace.store, COLLECTION, 0, {}, {}, workspace.settings.all_entities)
        return cls(workspace, collection, Snapshot(workspace.store, "a", 0, {}, {}))

    def queued(self, *kinds: Work) -> list[Item]:
        return [item for item in self.waiting if item.kind in kinds]

    def all_days(self) -> set[str]:
        """Every day that has events, is waiting, or has rows that may have to go."""
        with_events = days.covered_by_all(self.collection.parts(EVENTS.name), self.workspace.zone)
        stored = {p for model in self.target.models for p in self.target.parts(model) if len(p) == builds.DAY_LENGTH}
        return {*map(str, with_events), *stored, *(item.key for item in self.queued(Work.DAY))}
