"""Lists the rows that ingest set aside."""

from collections.abc import Iterator
from dataclasses import dataclass

from footfall.entities import LINE_BITS, REJECTS, ROW_ID
from footfall.ingest import deliveries
from footfall.storage import engine
from footfall.storage.snapshot import Snapshot
from footfall.workspace import Workspace


@dataclass(frozen=True)
class Reject:
    source: str
    file: str
    line: int
    reason: str
    content: str


def list_rejects(workspace: Workspace, limit: int | None = None, delivery_id: int | None = None) -> Iterator[Reject]:
    """The newest delivery's first, each in the order of its lines."""
    with workspace.ledger.read() as tx:
        rows = Snapshot.take(tx, workspace.store).select(REJECTS)
        by_id = {delivery.id: delivery for delivery in deliveries.with_rejects(tx)}
    chosen = f"{ROW_ID} >> {LINE_BITS} = {delivery_id}" if delivery_id else "true"
    order = f"{ROW_ID} >> {LINE_BITS} desc, {ROW_ID}"
    query = f"select {ROW_ID}, reason, content from ({rows}) where {chosen} order by {order} limit ?"
    with engine.connect(workspace.settings.processing, workspace.scratch) as db:
        db.execute(query, [limit])
        while batch := db.fetchmany(10_000):
            for row_id, reason, content in batch:
                delivery, line = divmod(row_id, 1 << LINE_BITS)
                yield Reject(by_id[delivery].source, by_id[delivery].path, line, reason, content)
