"""Puts staged rows into the collection and takes deliveries back, in as many entities as that touches."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from footfall.entities import REJECTS
from footfall.ingest import deliveries, erasures, input_files
from footfall.ingest.affected import Affected, follow_change
from footfall.ingest.deliveries import Delivery
from footfall.ingest.erasures import Erasure
from footfall.ingest.input_files import KnownFile
from footfall.ingest.merging.merge import Merge, keep_rejects
from footfall.ingest.merging.tally import Tally, counted_as
from footfall.ingest.reading.raw import DELIVERY
from footfall.ingest.readings import Reading
from footfall.ingest.report import Amounts
from footfall.ingest.screening import Screened, screen
from footfall.ingest.staging import Staged
from footfall.ledger.database import Transaction
from footfall.plugins import outbox
from footfall.storage.edit import CollectionEdit


@dataclass
class Change:
    edit: CollectionEdit
    retracted: list[int]
    tally: Tally = field(default_factory=Counter)
    consequences: list[Affected | outbox.Announcement] = field(default_factory=list)
    requests: list[Erasure] = field(default_factory=list)
    replaced_amounts: Amounts = field(default_factory=dict)

    def apply(self, tx: Transaction, delivered: Sequence[Delivery], files: Sequence[KnownFile]) -> None:
        self.edit.apply(tx)
        deliveries.record(tx, delivered, self.retracted)
        input_files.note(tx, files)
        for consequence in self.consequences:
            consequence.queue(tx)
        for erasure in self.requests:
            erasures.request(tx, erasure)


def prepare_change(
    edit: CollectionEdit,
    source: str,
    staged: Staged,
    taken_back: Collection[Delivery],
    readings: Sequence[Reading] = (),
    screened_already: Mapping[str, Screened] | None = None,
) -> Change:
    change = Change(edit, sorted({delivery.id for delivery in taken_back}))
    if any(delivery.rejected for delivery in taken_back):
        edit.delete(REJECTS, f"{DELIVERY} in {change.retracted}")
    for name, entity in edit.before.entities.items():
        retracted = {delivery.id for delivery in taken_back if name in delivery.entities}
        screened = (screened_already or {}).get(name) or screen(edit, entity, staged.groups.get(name, []))
        groups = screened.groups
        change.requests += screened.erasures
        if not groups and not retracted:
            continue
        merge = Merge(edit, entity, groups, retracted, readings)
        tally = merge.run(is_ready_source=bool(groups and edit.worker.workspace.settings.source(source).format))
        if entity.amount:
            change.replaced_amounts |= {(entity.amount[0], code): total for code, total in merge.replaced_amounts}
        if groups and staged.outcomes:
            staged.outcomes.note(name, merge.outcomes)
        elif groups:
            change.tally = tally + counted_as("erased", screened.dropped)
        change.consequences += [follow_change(edit, entity), outbox.records_collected(edit, name, source)]
    if staged.outcomes:
        change.tally = staged.outcomes.tally()
        change.requests += staged.outcomes.erasures()
        for query in staged.outcomes.rejects_queries:
            change.tally += keep_rejects(edit, query)
    return change
