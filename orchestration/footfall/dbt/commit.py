"""Stores what a build has made and settles its work, in one transaction."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from footfall.dbt.build import Build
from footfall.dbt.graph import PINNED_VIEW, READ_BY, STAGES, Node
from footfall.dbt.notes import Notes
from footfall.dbt.outcome import Outcome
from footfall.dbt.scope import Scope
from footfall.dbt.written import Written
from footfall.errors import LeaseLostError
from footfall.ledger import pool, rounds
from footfall.ledger.database import Transaction
from footfall.ledger.pool import Work
from footfall.storage.worker import Worker


def commit(build: Build, worker: Worker, outcome: Outcome, stages: Collection[Work]) -> dict[str, int]:
    """Store those models of the leased stages that passed their audit. Returns the rows written for each."""
    graph, area = build.graph, build.scope.target.area
    fit = outcome.fit_to_commit(graph)
    nodes = _with_what_views_need(build, [n for stage in stages for n in graph.stored_by(stage) if n.id in fit])
    due = [node for stage in stages for node in graph.stored_by(stage) if build.scope.is_due(node.name)]
    finished = [stage for stage in stages if all(node.id in fit for node in due if node.stage == stage)]
    written, notes = Written.of(build, worker, nodes), Notes.read(build, nodes)
    with under_lease(build.scope, worker) as tx:
        written.list_in(tx, area)
        if any(node.stage == Work.INSIGHTS for node in nodes):
            rounds.start_afresh(tx, area)
        for stage in sorted(stages, key=STAGES.index):
            _settle(tx, build, stage, [node for node in nodes if node.stage == stage], finished)
        notes.record(tx)
    return written.rows


@contextmanager
def under_lease(scope: Scope, worker: Worker) -> Iterator[Transaction]:
    with worker.commit() as tx:
        if not all(pool.holds(tx, worker.id, scope.target.area, kind, keys) for kind, keys in scope.leases.items()):
            raise LeaseLostError("The work that this was built for has been called off meanwhile.")
        yield tx


def _with_what_views_need(build: Build, nodes: list[Node]) -> list[Node]:
    """A view cannot be published without its parents, so those that were never stored are stored with it."""
    ancestors = build.graph.ancestors(node for node in nodes if node.kind == PINNED_VIEW)
    return nodes + [node for node in ancestors if node.is_stored and node not in nodes and not build.is_stored(node)]


def _settle(tx: Transaction, build: Build, stage: Work, stored: list[Node], finished: list[Work]) -> None:
    graph, scope = build.graph, build.scope
    area, keys = scope.target.area, scope.leases[stage]
    version = graph.version(stage, build.workspace.settings)
    if stage in finished:
        pool.check_in(tx, area, stage, keys, scope.target.revision)
        pool.record_builds(tx, area, stage, () if scope.only else keys, version, build.workspace.entry_point)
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
