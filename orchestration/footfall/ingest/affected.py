"""Works out which days a change to the collection bears on, and queues them.

Whole tables need no queueing here: each knows the revisions of the entities that it was built from.
"""

from dataclasses import dataclass, field
from datetime import date

import duckdb

from footfall import days
from footfall.entities import EVENTS, Entity
from footfall.errors import DamagedStoreError
from footfall.ingest.dirty_days import days_of, dirtied_days
from footfall.ingest.first_events import update_first_events
from footfall.ledger import builds, pool, schema, targets
from footfall.ledger.database import Transaction
from footfall.ledger.pool import Work
from footfall.reports.changed_days import Reader, readers_of, search, words_in
from footfall.storage.edit import CollectionEdit
from footfall.storage.faults import is_machine_fault
from footfall.storage.snapshot import Snapshot


@dataclass
class Affected:
    entity: str | None = None
    days: set[date] = field(default_factory=set)
    """Those of changed events, for all models."""
    found: dict[tuple[str, str | None], list[str] | None] = field(default_factory=dict)
    """For each target and `changed_days` query, its days, or None if it could not tell."""
    searched_in: int = 0
    boundaries: str = ""
    """Those by which the days were worked out."""
    days_by_any_boundaries: set[date] = field(default_factory=set)

    def queue(self, tx: Transaction) -> None:
        for target in targets.tracked(tx):
            differs = builds.has_other_boundaries(tx, target, self.boundaries)
            pool.queue(tx, Work.DAY, map(str, self.days_by_any_boundaries if differs else self.days), target)
        if self.entity:
            builds.note_change(tx, self.entity)
            # A model or a target may have come since the search.
            for target in targets.tracked(tx):
                for reader in readers_of(tx, target, self.entity):
                    pool.queue_days(tx, target, self._days_for(tx, target, reader), reader.only)

    def _days_for(self, tx: Transaction, target: str, reader: Reader) -> set[str]:
        found = self.found.get((target, reader.days))
        if found and builds.has_other_boundaries(tx, target, self.boundaries):
            found = [str(day) for day in days.around(map(date.fromisoformat, found))]
        if found is not None and reader.adds_days:
            return set(found)
        if reader.adds_days:
            # The next run then looks for the days of all the entity's rows, as it does for a new model.
            key = builds.fingerprint_key(target, Work.DAY)
            tx.set(key, {**tx.get(key), "models": None})
        built = builds.days(tx, target)
        # Days that were in flight meanwhile may have read the old rows, and were not there to be searched.
        late = {row["part"] for row in builds.rows(tx, target, schema.builds.c.built_in > self.searched_in)}
        in_flight = {item.key for item in pool.items(tx, target, Work.DAY) if item.worker_id}
        return in_flight | (built if found is None else built & {*found, *late})


def follow_change(edit: CollectionEdit, entity: Entity) -> Affected:
    """Read `rows_added` and `rows_removed`, and keep what the collection derives from them up to date."""
    db, workspace = edit.db, edit.worker.workspace
    db.execute("create or replace view changed as from rows_added union all from rows_removed")
    if not db.execute("from changed limit 1").fetchall():
        return Affected()
    if entity.name == EVENTS.name:
        update_first_events(edit)
        parts = {file.part for file in (*edit.files(EVENTS.name), *edit.before.files(EVENTS.name))}
        changed = dirtied_days(edit) | days_of(edit, "moved_firsts")
        near = {day for day in days.around(changed) if not parts.isdisjoint(map(str, days.around([day], 1)))}
        return Affected(
            entity.name,
            changed & days.covered_by_all(parts, workspace.zone),
            boundaries=workspace.settings.boundaries,
            days_by_any_boundaries=near,
        )
    with workspace.ledger.read() as tx:
        searches = [
            (Snapshot.take(tx, workspace.store, target), reader.days)
            for target in targets.tracked(tx)
            for reader in readers_of(tx, target, entity.name)
            if reader.days
        ]
    affected = Affected(entity.name, searched_in=tx.revision, boundaries=workspace.settings.boundaries)
    for target, query in searches:
        affected.found[target.area, query] = _search(edit, target, query)
    return affected


def _search(edit: CollectionEdit, target: Snapshot, query: str) -> list[str] | None:
    settings, words = edit.worker.workspace.settings, words_in(query)
    try:
        tables = {name: edit.select(name) for name in words & settings.all_entities.keys()}
        tables |= {name: target.select(name) for name in words & target.models.keys()}
        return search(edit.db, query, tables, settings.timezone)
    except (duckdb.Error, DamagedStoreError) as error:
        if isinstance(error, duckdb.Error) and is_machine_fault(error):
            raise
        # No input is refused for the sake of a model. Building all its days is slower, and just as right.
        return None
