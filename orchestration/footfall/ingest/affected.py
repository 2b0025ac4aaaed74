"""Works out which days a change to the collection bears on, and queues them.

Whole tables need no queueing here: each knows the revisions of the entities that it was built from.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

import duckdb

from footfall import days
from footfall.entities import EVENTS, Entity
from footfall.errors import DamagedStoreError
from footfall.ingest.dirty_days import days_of, dirtied_days
from footfall.ingest.first_events import update_first_events
from footfall.ledger import builds, pool, schema, targets
from footfall.ledger.database import Transaction
from footfall.ledger.pool import Work
from footfall.storage import engine, sql
from footfall.storage.edit import CollectionEdit
from footfall.storage.faults import is_machine_fault
from footfall.storage.snapshot import Snapshot


@dataclass(frozen=True)
class _Reader:
    """A model by day that reads the changed entity, or a helper of such models."""

    target: str
    only: list[str] | None
    days: Collection[str] | None
    """None for all."""
    adds_days: bool
    """Whether the entity's rows make days of their own, which need have no events."""


@dataclass
class Affected:
    entity: str | None = None
    days: set[date] = field(default_factory=set)
    readers: list[_Reader] = field(default_factory=list)
    read_in: int = 0

    def queue(self, tx: Transaction) -> None:
        if self.entity:
            builds.note_change(tx, self.entity)
        pool.queue(tx, Work.DAY, map(str, self.days))
        for reader in (reader for reader in self.readers if reader.target in targets.tracked(tx)):
            built = builds.days(tx, reader.target)
            found = built if reader.days is None else set(reader.days) if reader.adds_days else built & {*reader.days}
            if not reader.adds_days:
                # Days that were in flight meanwhile may have read the old rows, and were not there to be searched.
                found |= {
                    row["part"] for row in builds.rows(tx, reader.target, schema.builds.c.built_in > self.read_in)
                } & built
                found |= {item.key for item in pool.items(tx, reader.target, Work.DAY) if item.worker_id}
            pool.queue_days(tx, reader.target, found, reader.only)


def follow_change(edit: CollectionEdit, entity: Entity) -> Affected:
    """Read `rows_added` and `rows_removed`, and keep what the collection derives from them up to date."""
    db, workspace = edit.db, edit.worker.workspace
    db.execute("create or replace view changed as from rows_added union all from rows_removed")
    if not db.execute("from changed limit 1").fetchall():
        return Affected()
    if entity.name == EVENTS.name:
        update_first_events(edit)
        parts = {file.part for file in (*edit.files(EVENTS.name), *edit.before.files(EVENTS.name))}
        found = dirtied_days(edit) | days_of(edit, "moved_firsts")
        return Affected(entity.name, found & days.covered_by_all(parts, workspace.zone))
    with workspace.ledger.read() as tx:
        declared = [
            (Snapshot.take(tx, workspace.store, target), reader)
            for target in targets.tracked(tx)
            for reader in tx.get(builds.fingerprint_key(target, Work.DAY), {}).get("readers", ())
            if reader["source"] == entity.name
        ]
    return Affected(entity.name, readers=[_days_for(edit, entity, *each) for each in declared], read_in=tx.revision)


def _days_for(edit: CollectionEdit, entity: Entity, target: Snapshot, declared: dict[str, Any]) -> _Reader:
    """A model's `changed_days` is a column of the entity, or a query on `changed`, the collection and stored models."""
    db, settings, query = edit.db, edit.worker.workspace.settings, declared["days"]
    reader = _Reader(target.area, declared["only"], None, adds_days=query in entity.columns)
    if not query:
        return reader
    words = set(re.findall(r"\w+", query))
    query = f"select {sql.name(query)} from changed" if reader.adds_days else query
    try:
        tables = {name: edit.select(name) for name in words & settings.all_entities.keys()}
        tables |= {name: target.select(name) for name in words & target.models.keys()}
        named = ", ".join(f"{sql.name(name)} as not materialized ({rows})" for name, rows in tables.items())
        return replace(
            reader, days=engine.days_in(db, f"with {named} from ({query})" if named else query, settings.timezone)
        )
    except (duckdb.Error, DamagedStoreError) as error:
        if isinstance(error, duckdb.Error) and is_machine_fault(error):
            raise
        # No input is refused for the sake of a model. Building all its days is slower, and just as right.
        return reader
