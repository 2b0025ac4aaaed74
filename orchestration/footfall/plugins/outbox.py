"""Queues calls to plug-ins in the same transaction as the change that they tell of."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass

from footfall.entities import LINEAGE, OUTBOX, ROW_ID
from footfall.ledger import pool
from footfall.ledger.database import Transaction
from footfall.ledger.pool import Work
from footfall.plugins.registry import plugin_names
from footfall.settings import Settings
from footfall.storage import sql, writer
from footfall.storage.edit import CollectionEdit

PLUGINS = "plugins"  # in the pool, in place of a target


@dataclass(frozen=True)
class Announcement:
    plugins: Sequence[str]
    batch: str
    details: dict[str, object]

    def queue(self, tx: Transaction) -> None:
        for plugin in self.plugins:
            details = {**self.details, "plugin": plugin, "batch": self.batch}
            # One commit can tell of several entities, and of an erasure.
            key = f"{plugin}/{tx.revision:012}/{self.details.get('entity', self.batch)}"
            pool.queue(tx, Work.HOOK, [key], PLUGINS, details)


def records_collected(edit: CollectionEdit, entity: str, source: str) -> Announcement:
    """Keeps a copy of `rows_added` until every plug-in has had it."""
    plugins, batch = plugin_names(edit.worker.workspace.settings), uuid.uuid4().hex
    if plugins:
        query = f"select * exclude ({sql.names(LINEAGE.keys() - {ROW_ID})}) from rows_added"
        written = writer.write_scratch(edit.db, edit.worker, OUTBOX, query)
        plugins = plugins if edit.adopt([file._replace(part=batch) for file in written]) else []
    return Announcement(plugins, batch, {"hook": "records_collected", "entity": entity, "source": source, "sent": 0})


def contacts_forgotten(settings: Settings, contact_ids: Sequence[str], visitor_ids: Sequence[str]) -> Announcement:
    details = {"hook": "contacts_forgotten", "contact_ids": list(contact_ids), "visitor_ids": list(visitor_ids)}
    return Announcement(plugin_names(settings), uuid.uuid4().hex, {**details})
