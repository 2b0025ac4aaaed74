"""Takes people out of the collection, and puts them on the suppression list, in one commit."""

import uuid
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

from footfall.entities import (
    ERASED_AS,
    EVENTS,
    LINE_BITS,
    ORDER_ITEMS,
    OUTBOX,
    REJECTS,
    ROW_ID,
    SUPPRESSED,
    Entity,
    OnForget,
)
from footfall.ingest import erasures
from footfall.ingest.affected import Affected, follow_change
from footfall.ingest.merging.identity import delivered_rows
from footfall.ingest.merging.rewrite import rewrite, sent_layout
from footfall.ingest.suppression import Suppression
from footfall.ingest.traits import may_be_an_address
from footfall.ledger import pool, targets
from footfall.ledger.database import SALT
from footfall.ledger.files import DataFile, Layout
from footfall.ledger.pool import Work
from footfall.plugins import outbox
from footfall.privacy.listing import add_signs_for_exports, anchored_subjects
from footfall.privacy.requeue import queue_after_erasure
from footfall.privacy.subjects import find_subjects
from footfall.privacy.task_output import TaskOutputEdit
from footfall.storage import engine, sql
from footfall.storage.edit import CollectionEdit
from footfall.storage.shared_days import DAY_OF_AN_EVENT, rewritten_together
from footfall.storage.snapshot import Snapshot, select_files

ROWS_OF = "rows of "
"""Before the name of an entity of the user's own, in the counts."""
_IDS_OF_EVENTS = ("occurred_at", "visitor_id", "contact_id", "identifiers", "email", "order_id")
_IS_A_WORD = "kind in ('contact', 'key', 'visitor', 'device', 'word')"


@dataclass(frozen=True)
class Purged:
    """What the later phases need, kept in the ledger until they are done."""

    revision: int
    days: list[str]
    words: list[str]
    """What to look for in messages."""
    counts: dict[str, int]
    deliveries: list[int]
    emptied_tasks: list[str]
    doubtful_ids: list[str] = field(default_factory=list)
    """Those that the reports take for the same people, and that were not erased."""


class Purge:
    def __init__(self, edit: CollectionEdit) -> None:
        self._edit, self._db, self._workspace = edit, edit.db, edit.worker.workspace
        self._counts: Counter[str] = Counter()
        self._deliveries: set[int] = set()
        self._days_of_events: set[str] = set()
        with self._workspace.ledger.read() as tx:
            self._requests, salt = erasures.requested(tx), tx.get(SALT)
            self._calls = pool.items(tx, outbox.PLUGINS, Work.HOOK)
            primary = Snapshot.take(tx, edit.store, targets.primary(tx))
        find_subjects(edit, primary, self._requests.values(), salt)
        self._listed = anchored_subjects(self._db, salt)
        self._screened = {name: e for name, e in edit.before.entities.items() if e.on_forget is not OnForget.IGNORE}
        self._suppression = self._suppression_of_subjects()
        if self._list_their_rows():
            self._suppression = self._suppression_of_subjects()

    def run(self) -> None:
        edit, before = self._edit, self._edit.before
        consequences = []
        for name, entity in self._screened.items():
            if entity.is_own:
                consequences += self._clear_own(entity)
                continue
            clear = self._clear_events if name == EVENTS.name else self._clear
            self._counts[name] = clear(name, before.files(name), before.layout(name))
            # Settings and models may name a column that only their rows had.
            edit.keep_columns(name)
            self._clear(name, before.files(entity.versions_table), before.layout(entity.versions_table))
        self._counts[REJECTS] = self._clear(REJECTS, before.files(REJECTS), before.layout(REJECTS))
        is_removed = self._suppression.is_touched(EVENTS.name, before.layout(EVENTS.name))
        events = before.select(EVENTS.name, self._days_of_events)
        self._db.execute(f"create table their_events as from ({events}) where {is_removed}")
        self._db.execute("create or replace view rows_removed as from their_events")
        is_erased = self._suppression.is_dropped(EVENTS.name, before.layout(EVENTS.name))
        add_signs_for_exports(self._db, f"from rows_removed where {is_erased}")
        edit.append(SUPPRESSED, f"({self._listed}) except ({before.select(SUPPRESSED)})")
        # Somebody else's event that only mentioned them stays, without that cell.
        cleared = self._suppression.cleared(EVENTS.name, "from rows_removed", before.layout(EVENTS.name))
        kept = f"(from rows_removed where false) union all by name ({cleared})"
        self._db.execute(f"create or replace view rows_added as {kept}")
        consequences.append(follow_change(edit, EVENTS))
        visitors = engine.values_of(self._db, "select distinct visitor_id from rows_removed")
        contacts, devices = self._subjects("kind = 'contact'"), self._subjects("kind in ('visitor', 'device')")
        days = sorted({str(day) for affected in consequences for day in affected.days})
        tasks = TaskOutputEdit(edit, contacts, visitors, list(map(str, consequences[-1].days)))
        renamed = self._clear_outbox()
        words = [word.removeprefix("email ") for word in self._subjects(_IS_A_WORD)]
        doubtful = engine.values_of(self._db, sql.script(__package__, "doubtful_ids.sql"))
        self._counts["devices"] = len(visitors)
        with edit.worker.commit() as tx:
            edit.apply(tx)
            tasks.apply(tx)
            for affected in consequences:
                affected.queue(tx)
            queue_after_erasure(tx, set(visitors))
            for call in self._calls:
                if batch := renamed.get(call.details["batch"]):
                    pool.note(tx, call, {**call.details, "batch": batch, "sent": 0})
            if contacts or devices:
                outbox.contacts_forgotten(self._workspace.settings, self._sent_ids(contacts), devices).queue(tx)
            counts, deliveries = dict(self._counts), sorted(self._deliveries)
            purged = Purged(tx.revision, days, words, counts, deliveries, tasks.emptied, doubtful)
            tx.set(erasures.PURGED, [*tx.get(erasures.PURGED, []), asdict(purged)])
            erasures.settle(tx, list(self._requests))

    def _suppression_of_subjects(self) -> Suppression:
        self._db.execute(f"create or replace temp table listed as {self._listed}")
        return Suppression(self._edit, "from listed")

    def _list_their_rows(self) -> bool:
        """A correction need not say again whose a row is, so the keys of their rows go on the list too."""
        before, listed = self._edit.before, 0
        for name in (name for name, entity in self._screened.items() if entity.is_own and before.files(name)):
            rows, layout = before.select(name), before.layout(name)
            owners = self._suppression.owners(name, layout)
            if owners and owners.key and self._suppression.recognise(name, rows, layout):
                keys = f"select 'row', {owners.key}, false from ({rows}) where {owners.is_dropped}"
                listed += engine.value_of(self._db, f"insert into subjects {keys}")
        return listed > 0

    def _clear_own(self, entity: Entity) -> list[Affected]:
        """A current row is put together from its versions, so it is worked out again from those that are left."""
        name, before = entity.name, self._edit.before
        layout = sent_layout(before, entity)
        rows = delivered_rows(before, entity, layout)
        if not before.files(name) or not self._suppression.recognise(name, rows, layout):
            return []
        if not self._count_theirs(name, rows, layout):
            return []
        is_touched = self._suppression.is_touched(name, before.layout(name))
        current = engine.value_of(self._db, f"select count(*) from ({before.select(name)}) where {is_touched}")
        self._counts[ROWS_OF + name] = current
        return [rewrite(self._edit, entity, self._suppression.cleared(name, rows, layout), layout)]

    def _count_theirs(self, table: str, rows: str, layout: Layout) -> int:
        """The rows that are theirs or mention them. Notes the deliveries that brought those."""
        is_theirs = self._suppression.is_touched(table, layout)
        query = f"select {ROW_ID} >> {LINE_BITS}, count(*) from ({rows}) where {is_theirs} group by all"
        by_delivery = dict(self._db.execute(query).fetchall())
        self._deliveries.update(by_delivery)
        return sum(by_delivery.values())

    def _subjects(self, condition: str) -> list[str]:
        return engine.values_of(self._db, f"select distinct value from subjects where {condition} order by value")

    def _sent_ids(self, contacts: list[str]) -> list[str]:
        """Other systems do not know the ids that Footfall makes up."""
        made_up = set(engine.values_of(self._db, "select made_up_id(value) from subjects where kind = 'key'"))
        asked = {contact for request in self._requests.values() for contact in request.contact_ids}
        return [contact for contact in contacts if contact in asked or contact not in made_up]

    def _clear(self, table: str, files: Sequence[DataFile], layout: Layout, new_part: str | None = None) -> int:
        """Rewrite the files that hold rows of theirs, or mentions of them. Returns how many rows those are."""
        if not files or not self._suppression.recognise(table, select_files(self._edit.store, files, layout), layout):
            return 0
        return self._rewrite(table, rewritten_together(files), layout, new_part)

    def _clear_events(self, table: str, files: Sequence[DataFile], layout: Layout) -> int:
        """Events are many. One pass over their ids finds the few that can be theirs, and so the days to look into."""
        rows, suppression = select_files(self._edit.store, files, layout), self._suppression
        ids = tuple(column for column in layout if column[0] in _IDS_OF_EVENTS)
        addresses = " or ".join(map(may_be_an_address, ("visitor_id", "contact_id")))
        slots = {"columns": sql.names(dict(ids)), "events": rows, "may_have_an_address": addresses}
        self._db.execute(sql.script(__package__, "suspects.sql", **slots))
        if not suppression.recognise(table, rows, layout, suspects="from suspects"):
            return 0
        found = f"""select {DAY_OF_AN_EVENT}::varchar from suspects where {suppression.is_touched(table, ids)}
            union select {DAY_OF_AN_EVENT}::varchar from ({rows}) where {suppression.has_a_mention(table, layout)}"""
        self._days_of_events = days = set(engine.values_of(self._db, found))
        groups = [group for group in rewritten_together(files) if any(file.part in days for file in group)]
        return self._rewrite(table, groups, layout)

    def _rewrite(self, table: str, groups: list[list[DataFile]], layout: Layout, new_part: str | None = None) -> int:
        store, total = self._edit.store, 0
        also = [ERASED_AS] if table == ORDER_ITEMS.name and new_part is None else []
        for part_files in groups:
            rows = select_files(store, part_files, layout)
            if theirs := self._count_theirs(table, rows, layout):
                self._edit.replace(part_files, self._suppression.cleared(table, rows, layout), new_part, also)
                total += theirs
        return total

    def _clear_outbox(self) -> dict[str, str]:
        """Records that wait for a plug-in. What is left of a changed batch is sent anew, under another id."""
        renamed = {}
        for batch, entity in {call.details["batch"]: call.details.get("entity") for call in self._calls}.items():
            files, fresh = self._edit.before.files(OUTBOX, [batch]), uuid.uuid4().hex
            if files and entity in self._screened and self._clear(entity, files, files[0].layout, fresh):
                renamed[batch] = fresh
        return renamed
