"""Stores what a build has made and settles its work, in one transaction."""

from footfall.dbt.build import Build
from footfall.dbt.graph import PINNED_VIEW, Node
from footfall.dbt.leasing import under_lease
from footfall.dbt.outcome import Outcome
from footfall.dbt.written import Written
from footfall.ledger import builds, pool, refreshes
from footfall.ledger.database import Transaction
from footfall.ledger.pool import Work
from footfall.storage.worker import Worker


def commit(build: Build, worker: Worker, outcome: Outcome) -> dict[str, int]:
    """Store those models of the leased stages that passed their audit. Returns the rows written for each."""
    graph, scope, area = build.graph, build.scope, build.scope.target.area
    nodes = [node for node in outcome.fit_to_commit(graph) if node.is_stored and node.stage in scope.leases]
    # A view cannot be published without its parents, so those that were never stored are stored with it.
    below = graph.ancestors(node for node in nodes if node.kind == PINNED_VIEW and node.stage == Work.INSIGHTS)
    nodes += [node for node in below if node.is_stored and node not in nodes and not build.is_stored(node)]
    written = Written(build, worker, nodes)
    with under_lease(scope, worker) as tx:
        if Work.DAY in scope.leases and any(node not in nodes for node in scope.models if node.stage == Work.DAY):
            _queue_the_rest(tx, build, nodes)
        written.list_in(tx, area)
        if any(node.stage == Work.INSIGHTS for node in nodes):
            refreshes.end(tx, area)
        for stage, keys in scope.leases.items():
            if all(node in nodes for node in scope.models if node.stage == stage):
                pool.check_in(tx, area, stage, keys, scope.target.revision)
    return written.rows


def _queue_the_rest(tx: Transaction, build: Build, nodes: list[Node]) -> None:
    """A selection in a terminal leaves behind the models that read it, and on a new day all the others."""
    area, days = build.scope.target.area, set(build.scope.leases[Work.DAY])
    if stored := [node for node in nodes if node.stage == Work.DAY]:
        pool.queue(tx, Work.DAY, days - builds.days(tx, area) - {item.key for item in build.scope.waiting}, area)
    if readers := [node.name for node in build.graph.with_readers(stored, Work.DAY) if node not in nodes]:
        pool.queue_days(tx, area, days, readers)
