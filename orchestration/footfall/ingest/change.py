"""Puts staged rows into the collection and takes deliveries back, in as many entities as that touches."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from footfall.entities import ENTITIES, REJECTS
from footfall.ingest.affected import Affected, follow_change
from footfall.ingest.merging.merge import Merge, Tally, keep_rejects
from footfall.ingest.reading.raw import DELIVERY
from footfall.ingest.screening import screen
from footfall.ingest.staging import Staged
from footfall.ledger import deliveries, erasures
from footfall.ledger.database import Transaction
from footfall.ledger.deliveries import Delivery
from footfall.ledger.erasures import Erasure
from footfall.plugins import outbox
from footfall.storage.edit import CollectionEdit


@dataclass
class Change:
    edit: CollectionEdit
    retracted: list[int]
    tally: Tally = field(default_factory=Tally)
    consequences: list[Affected | outbox.Announcement] = field(default_factory=list)
    requests: list[Erasure] = field(default_factory=list)

    def apply(self, tx: Transaction, delivered: Sequence[Delivery] = ()) -> None:
        self.edit.apply(tx)
        deliveries.record(tx, delivered, self.retracted)
        for consequence in self.consequences:
            consequence.queue(tx)
        for erasure in self.requests:
            erasures.request(tx, erasure)


def prepare_change(
    edit: CollectionEdit, source: str, staged: Staged, taken_back: Sequence[Delivery], first_delivery: int
) -> Change:
    change = Change(edit, sorted({delivery.id for delivery in taken_back}))
    if any(delivery.rejected for delivery in taken_back):
        edit.delete(REJECTS, f"{DELIVERY} in {change.retracted}")
    for name, entity in ENTITIES.items():
        retracted = {delivery.id for delivery in taken_back if name in delivery.entities}
        screened = screen(edit, name, staged.groups.get(name, []))
        groups = screened.groups
        change.requests += screened.erasures
        if not groups and not retracted:
            continue
        merge = Merge(edit, entity, groups, retracted)
        tally = merge.run(first_delivery)
        tally.valid.update(screened.dropped)
        if groups and staged.outcomes:
            staged.outcomes.note(name, merge.changes)
        elif groups:
            change.tally = tally
        change.consequences += [follow_change(edit, entity), outbox.records_collected(edit, name, source)]
    if staged.outcomes:
        change.tally = staged.outcomes.tally()
        change.requests += staged.outcomes.erasures()
        for query in staged.outcomes.rejects_queries:
            change.tally.rejected.update(keep_rejects(edit, query))
    return change
