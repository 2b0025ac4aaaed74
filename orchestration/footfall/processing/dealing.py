"""Deals a round's lines out to its batches in one pass, so that a batch that is built apart reads only its own."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace

from footfall import days
from footfall.dbt.build import DEALT
from footfall.dbt.graph import Graph
from footfall.ledger import files
from footfall.ledger.database import Transaction
from footfall.ledger.files import DataFile, StoredModel
from footfall.processing.batch_plan import Batch
from footfall.storage import engine, sql, writer
from footfall.storage.engine import Connection
from footfall.storage.snapshot import Snapshot
from footfall.storage.views import create_views
from footfall.storage.worker import Worker

MEMBERS = StoredModel("_batch_members", "", "", (("member_id", "VARCHAR"), ("batch", "VARCHAR")))
"""In a draft, the table of the batch that each customer is in."""


def write_members(db: Connection, worker: Worker, area: str, batches: Iterable[Batch]) -> list[DataFile]:
    # As JSON, because Arrow would take a fifth of a second to import pandas.
    members = json.dumps([(customer.id, batch.key) for batch in batches for customer in batch.customers])
    db.execute(f"""create table members as select unnest(from_json({sql.text(members)}, '[["varchar"]]')) as pair""")
    return writer.write(db, worker, area, MEMBERS.name, "select pair[1] as member_id, pair[2] as batch from members")


def is_dealt(graph: Graph, drafted: Snapshot) -> bool:
    return all(DEALT + view.name in drafted.models for view in graph.views_of_batches)


def deal(worker: Worker, graph: Graph, drafted: Snapshot, months: Sequence[str]) -> dict[str, list[DataFile]]:
    """Copy these months of each view that batches read. A file's part is the key of its batch."""
    needed = {
        node.name: drafted.models[node.name] for node in graph.ancestors(graph.views_of_batches) if node.is_stored
    }
    bounds = [[days.midnight(day, worker.workspace.zone) for day in days.bounds_of(month)] for month in months]
    is_due = " or ".join(f"ordered_at >= {sql.text(start)} and ordered_at < {sql.text(end)}" for start, end in bounds)
    dealt = {}
    with engine.connect(worker.workspace.settings.processing, worker.scratch) as db:
        create_views(db, replace(drafted, models=needed))
        for view in graph.views_of_batches:
            query = f"""
                select lines.*, members.batch as {writer.PART}
                from (from {view.relation} where {is_due or "false"}) as lines
                join ({drafted.select(MEMBERS.name)}) as members on customer_id is not distinct from member_id"""
            written = writer.write_scratch(db, worker, DEALT + view.name, query, writer.FEW_DICTIONARIES)
            dealt[view.name] = writer.keep(worker, drafted.area, written)
    return dealt


def list_in(tx: Transaction, draft: str, drafted: Snapshot, dealt: dict[str, list[DataFile]]) -> None:
    for view, found in dealt.items():
        files.drop_model(tx, draft, DEALT + view)
        files.store_model(tx, draft, StoredModel(DEALT + view, "", "", drafted.layout(view)))
        files.add(tx, draft, found)


def drop_from(tx: Transaction, draft: str) -> None:
    for name in files.stored_models(tx, draft):
        if name == MEMBERS.name or name.startswith(DEALT):
            files.drop_model(tx, draft, name)
