"""Stores what a build has made and settles its work, in one transaction."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from footfall.dbt.build import Build, relation_of, staged_relation_of
from footfall.dbt.graph import BY_DAY, PINNED_VIEW, READ_BY, STAGES, Node
from footfall.dbt.notes import Notes
from footfall.dbt.outcome import Outcome
from footfall.errors import LeaseLostError
from footfall.ledger import files, pool
from footfall.ledger.database import Transaction
from footfall.ledger.files import DataFile, StoredModel
from footfall.ledger.pool import Work
from footfall.storage import engine, sql, writer
from footfall.storage.snapshot import PINNED
from footfall.storage.worker import Worker


def commit(build: Build, worker: Worker, outcome: Outcome, stages: Collection[Work]) -> dict[str, int]:
    """Store those models of the leased stages that passed their audit. Returns the rows written for each."""
    graph, area = build.graph, build.scope.target.area
    fit = outcome.fit_to_commit(graph)
    nodes = [node for stage in stages for node in graph.stored_by(stage) if node.id in fit]
    due = [node for stage in stages for node in graph.stored_by(stage) if build.scope.is_due(node.name)]
    finished = [stage for stage in stages if all(node.id in fit for node in due if node.stage == stage)]
    # Writing one table by day does not keep the processors busy.
    with ThreadPoolExecutor(2) as threads:
        written = dict(
            zip((node.name for node in nodes), threads.map(partial(_write, build, worker), nodes), strict=True)
        )
    models = {node.name: _describe(build, node) for node in nodes}
    notes = Notes.read(build, nodes)
    with worker.commit() as tx:
        if not all(pool.holds(tx, worker.id, area, stage, build.scope.leases[stage]) for stage in stages):
            raise LeaseLostError("The target that this was built for has been emptied meanwhile.")
        for node in nodes:
            files.remove_parts(tx, area, node.name, build.scope.leases[Work.DAY] if node.kind == BY_DAY else None)
            files.add(tx, area, written[node.name])
            files.store_model(tx, area, models[node.name])
        for table in {table for node in nodes if node.kind == PINNED_VIEW for table in node.sources}:
            files.remove_parts(tx, area, PINNED + table)
            files.add(tx, area, [file._replace(table=PINNED + table) for file in build.scope.collection.files(table)])
        for stage in sorted(stages, key=STAGES.index):
            _settle(tx, build, stage, [node for node in nodes if node.stage == stage], finished)
        notes.record(tx)
    return {name: sum(file.rows for file in found) for name, found in written.items()}


def _write(build: Build, worker: Worker, node: Node) -> list[DataFile]:
    if node.kind == PINNED_VIEW:
        return []
    query = f"from {relation_of(node)}"
    if node.kind == BY_DAY:
        query = f"select *, {sql.name(node.day_column)} as {writer.PART} from {staged_relation_of(node)}"
    with build.db.cursor() as db:
        written = writer.write_scratch(db, worker, node.name, query)
    if node.kind == BY_DAY:
        # Only a lease gives the right to replace a day.
        leased = set(build.scope.leases[Work.DAY])
        written = [file for file in written if file.part in leased]
    return writer.keep(worker, build.scope.target.area, written)


def _describe(build: Build, node: Node) -> StoredModel:
    layout = engine.layout_of(
        build.db, f"from {staged_relation_of(node) if node.kind == BY_DAY else relation_of(node)}"
    )
    layout = tuple((name, "VARCHAR" if type_ == '"NULL"' else type_) for name, type_ in layout)
    view_sql = build.view_queries[node.id] if node.kind == PINNED_VIEW else None
    return StoredModel(node.name, node.schema, node.alias, layout, view_sql, build.graph.depths[node.id])


def _settle(tx: Transaction, build: Build, stage: Work, stored: list[Node], finished: list[Work]) -> None:
    graph, scope = build.graph, build.scope
    area, keys = scope.target.area, scope.leases[stage]
    version = graph.version(stage, build.workspace.settings)
    if stage in finished:
        pool.check_in(tx, area, stage, keys, scope.target.revision)
        pool.record_builds(tx, area, stage, () if scope.only else keys, version, build.workspace.door)
    elif stored:
        # Part of a stage was built: the rest has to follow if it reads that part, or came from older models.
        left_behind = graph.descendants(n.id for n in stored) & {
            n.id for n in graph.stored_by(stage) if n not in stored
        }
        built = pool.built(tx, area, stage)
        pool.queue(tx, stage, [k for k in keys if left_behind or k not in built or built[k].version != version], area)
    if stage == Work.CUSTOM:
        graph.drop_vanished_models(tx, area)
    for reader in READ_BY.get(stage, ()) if stored else ():
        if reader not in finished:
            pool.queue(tx, reader, target=area)
