"""Partitions a refresh's lines by batch in one pass, so that a batch that is built apart reads only its own."""

import json
from collections.abc import Iterable
from dataclasses import replace

from footfall import days
from footfall.batches.plan import Batch
from footfall.dbt.build import BY_BATCH_KEY
from footfall.dbt.graph import Graph
from footfall.dbt.scope import Scope
from footfall.dbt.stages import month_source_of
from footfall.ledger.files import DataFile
from footfall.storage import engine, sql, writer
from footfall.storage.engine import Connection
from footfall.storage.snapshot import select_files
from footfall.storage.views import create_views
from footfall.storage.worker import Worker

MEMBERS_ROLE = "batch_members"
_MEMBERS, _MEMBER_COLUMNS = BY_BATCH_KEY, (("member_id", "VARCHAR"), ("batch", "VARCHAR"))


def write_members(db: Connection, worker: Worker, area: str, batches: Iterable[Batch]) -> list[DataFile]:
    # As JSON, because Arrow would take a fifth of a second to import pandas.
    members = json.dumps([(customer.id, batch.key) for batch in batches for customer in batch.customers])
    db.execute(f"""create table members as select unnest(from_json({sql.text(members)}, '[["varchar"]]')) as pair""")
    return writer.write(db, worker, area, _MEMBERS, "select pair[1] as member_id, pair[2] as batch from members")


def partition_by_batch(worker: Worker, graph: Graph, scope: Scope) -> list[DataFile]:
    """Copy the due months of each view that the scope's models read. A file's part is the key of its batch."""
    workspace, staged, written = scope.workspace, scope.target, []
    views = graph.where(lambda view: any(view.id in model.parents for model in scope.models))
    needed = {node.name: staged.models[node.name] for node in graph.ancestors(views) if node.is_stored}
    members = select_files(staged.store, staged.files(_MEMBERS), _MEMBER_COLUMNS)
    months = {month for due in (scope.due_months or {}).values() for month in due}
    bounds = [[sql.text(days.midnight(day, workspace.zone)) for day in days.bounds_of(month)] for month in months]
    with engine.connect(workspace.settings.processing, worker.scratch) as db:
        create_views(db, replace(staged, models=needed))
        for view in views:
            at = scope.collection.entities[month_source_of(graph, view) or ""].time_column
            is_due = " or ".join(f"{at} >= {start} and {at} < {end}" for start, end in bounds) or "false"
            query = f"""
                select lines.*, members.batch as {writer.PART}
                from (from {view.relation} where {is_due}) as lines
                join ({members}) as members
                on lines.{sql.name(graph.in_role(MEMBERS_ROLE).meta["member_column"])} is not distinct from member_id"""
            found = writer.write_scratch(db, worker, BY_BATCH_KEY + view.name, query, writer.FEW_DICTIONARIES)
            written += writer.keep(worker, staged.area, found)
    return written
