"""Works out which work a change to the collection calls for, and queues it."""

from dataclasses import dataclass, field
from datetime import date

from footfall import days, entities
from footfall.entities import EVENTS, SALES_INPUTS, Entity
from footfall.ingest.dirty_days import days_of, dirtied_days
from footfall.ingest.first_events import update_first_events
from footfall.ledger import files, pool, targets
from footfall.ledger.database import Transaction
from footfall.ledger.pool import Work
from footfall.storage import engine
from footfall.storage.edit import CollectionEdit
from footfall.storage.snapshot import Snapshot

_SESSIONS = "fct_sessions"

# For each kind of reference data, the events or the built sessions that its `changed` rows bear on.
_IN_EVENTS = {
    entities.GOALS.name: """engagement_value is null and lower(type) = 'goal' and (
        name in (select name from changed)
        or label_key(name) in (select label_key(id) from labels where label in (select name from changed)))""",
    entities.LABELS.name: " or ".join(
        f"label_key({column}) in (select label_key(id) from changed)" for column in ("name", "channel", "campaign")
    ),
    entities.EXCHANGE_RATES.name: """monetary_value <> 0 and exists (
        from changed where coalesce(events.currency = changed.currency, true)
        and events.occurred_at >= changed.valid_from - 1
        and events.occurred_at < (select coalesce(min(valid_from), date '9999-01-01') + 1 from rates
            where rates.currency = changed.currency and rates.valid_from > changed.valid_from))""",
}
_IN_SESSIONS = {
    entities.CAMPAIGNS.name: "campaign in (select campaign from changed)",
    entities.CHANNEL_RULES.name: """not is_channel_sent and exists (
        from changed
        where (changed.source is null or lower(changed.source) = sessions.traffic_source)
        and (changed.medium is null or lower(changed.medium) = sessions.traffic_medium)
        and (changed.referring_site is null
            or contains(lower(sessions.referring_site), trim(regexp_extract(
                lower(changed.referring_site), '^(?:[^/]*//)?(?:[^/]*@)?(?:www[.])?([^/:?#]*)', 1), '*.'))))""",
}


@dataclass
class Affected:
    days: set[date] = field(default_factory=set)
    stages: set[Work] = field(default_factory=set)
    sessions_read_in: int | None = None
    """If the days were found in built sessions, the revision that they were read in."""

    def queue(self, tx: Transaction) -> None:
        pool.queue(tx, Work.DAY, map(str, self.days))
        for stage in self.stages:
            pool.queue(tx, stage)
        for target in targets.tracked(tx) if self.sessions_read_in is not None else ():
            # Days that were in flight meanwhile may have read the old reference data.
            built = files.live(tx, target).get(_SESSIONS, ())
            late = {file.part for file in built if file.added_in > (self.sessions_read_in or 0)}
            pool.queue(tx, Work.DAY, late | {item.key for item in pool.items(tx, target, Work.DAY)}, target)


def follow_change(edit: CollectionEdit, entity: Entity) -> Affected:
    """Read `rows_added` and `rows_removed`, and keep what the collection derives from them up to date."""
    db, zone = edit.db, edit.worker.workspace.zone
    db.execute("create or replace view changed as from rows_added union all from rows_removed")
    if not db.execute("from changed limit 1").fetchall():
        return Affected()
    affected = Affected(stages={Work.CUSTOM, *([Work.INSIGHTS] if entity.name in SALES_INPUTS else [])})
    parts = {file.part for file in (*edit.files(EVENTS.name), *edit.before.files(EVENTS.name))}
    if entity is EVENTS:
        update_first_events(edit)
        affected.days = dirtied_days(edit) | days_of(edit, "moved_firsts")
    elif entity.name in _IN_EVENTS and parts:
        db.execute("create or replace macro label_key(id) as lower(trim(id, '{}'))")
        engine.create_view(db, "main", "labels", edit.select(entities.LABELS.name))
        engine.create_view(db, "main", "rates", edit.select(entities.EXCHANGE_RATES.name))
        # Such an event changes only its own session, which began on its day or the one before.
        own_days = days_of(edit, f"({edit.select(EVENTS.name)}) as events where {_IN_EVENTS[entity.name]}")
        affected.days = own_days | {day - days.ONE_DAY for day in own_days}
    elif entity.name in _IN_SESSIONS:
        _find_in_sessions(edit, _IN_SESSIONS[entity.name], affected)
    affected.days &= days.covered_by_all(parts, zone)
    return affected


def _find_in_sessions(edit: CollectionEdit, condition: str, affected: Affected) -> None:
    workspace = edit.worker.workspace
    with workspace.ledger.read() as tx:
        snapshots = [Snapshot.take(tx, workspace.store, target) for target in targets.tracked(tx)]
    affected.sessions_read_in = tx.revision
    for snapshot in snapshots:
        if snapshot.files(_SESSIONS):
            rows = f"({snapshot.select(_SESSIONS)}) as sessions where {condition}"
            affected.days.update(engine.values_of(edit.db, f"select distinct session_date from {rows}"))
