"""Attaches, refills and detaches the secondary target."""

from datetime import date

from footfall.dbt.current import current_graph
from footfall.dbt.graph import WHOLE_STAGES, Graph, Node
from footfall.dbt.scope import Scope
from footfall.dbt.versions import DEFINITION, Versions
from footfall.errors import FootfallError, require_in_order
from footfall.ledger import builds, files, pool, refreshes, targets
from footfall.ledger.database import Transaction
from footfall.ledger.pool import Work
from footfall.processing import cursors
from footfall.storage.snapshot import PINNED
from footfall.workspace import Workspace

DaysByModels = dict[frozenset[str], list[str]]


def start_rebuild(
    workspace: Workspace, first: date | None = None, last: date | None = None, full: bool = False
) -> None:
    """Empty the secondary and queue for it what has changed, or everything if nothing has.

    All the rest is carried over from the primary, as are the days outside the range.
    """
    require_in_order(first, last)
    graph, plan = current_graph(workspace), {"from": str(first) if first else None, "to": str(last) if last else None}
    with workspace.ledger.write() as tx:
        primary, secondary = targets.primary(tx), targets.other(tx)
        _empty(tx, secondary)
        scope = Scope.take(tx, workspace, primary)
        versions, every_day = Versions(graph, scope), scope.all_days() | builds.days(tx, primary)
        in_range, outdated = set(_within(plan, every_day)), _outdated(tx, versions, plan)
        has_new_boundaries = builds.has_other_boundaries(tx, primary, boundaries := workspace.settings.boundaries)
        if has_new_boundaries and in_range != every_day:
            raise FootfallError(
                "The time zone or session timeout has changed, so no day can be carried over. Rebuild all history."
            )
        changed = [
            node
            for stage in WHOLE_STAGES
            for node in versions.differing(stage, DEFINITION)
            if node.name in scope.versions
        ]
        changed += graph.stored_by(Work.DAY, frozenset().union(*outdated))
        if full or has_new_boundaries or not changed:
            if in_range != every_day:
                _carry(tx, primary, secondary, graph.stored_by(Work.DAY), without_days=in_range)
            pool.queue(tx, Work.DAY, in_range, secondary)
        else:
            stale = graph.descendants(changed)
            kept = graph.where(lambda node: node.is_stored and (node.stage == Work.DAY or node not in stale))
            _carry(tx, primary, secondary, kept, without_days=set())
            _queue(tx, secondary, outdated)
        fingerprint = {**tx.get(builds.fingerprint_key(primary, Work.DAY), {"readers": []}), "models": None}
        tx.set(builds.fingerprint_key(secondary, Work.DAY), {**fingerprint, "boundaries": boundaries})
        tx.set(targets.SECONDARY, secondary)
        waiting = [item.key for item in pool.items(tx, secondary, Work.DAY)]
        rows = cursors.rows_by_day(scope.collection, workspace.zone, waiting)
        size = {"days": len(waiting), "rows": sum(rows[day] for day in waiting), "tables": _whole_tables(graph)}
        tx.set(targets.REBUILD, {**plan, **size, "began_in": tx.revision, "began_at": tx.now})


def resume_rebuild(workspace: Workspace) -> None:
    """Queue again what has failed, and what models or settings older than today's have built."""
    graph = current_graph(workspace)
    with workspace.ledger.write() as tx:
        if not (plan := tx.get(targets.REBUILD)):
            raise FootfallError("There is no rebuild to resume. Start one with `footfall rebuild`.")
        secondary = targets.in_role(tx, targets.SECONDARY)
        _queue(tx, secondary, _outdated(tx, Versions(graph, Scope.take(tx, workspace, secondary)), plan))
        pool.revive(tx, pool.items(tx, secondary))
        tx.set(targets.REBUILD, {**plan, "began_in": tx.revision, "tables": _whole_tables(graph)})


def cancel_rebuild(workspace: Workspace) -> bool:
    """Returns False if no secondary was attached. Workers that are still busy with it can no longer commit."""
    with workspace.ledger.write() as tx:
        if secondary := targets.secondary(tx):
            _empty(tx, secondary)
    return secondary is not None


def _within(plan: dict[str, str | None], days: set[str] | list[str]) -> list[str]:
    return [day for day in days if (plan["from"] or "") <= day <= (plan["to"] or str(date.max))]


def _outdated(tx: Transaction, versions: Versions, plan: dict[str, str | None]) -> DaysByModels:
    return {names: found for names, days in versions.outdated_days(tx).items() if (found := _within(plan, days))}


def _queue(tx: Transaction, target: str, outdated: DaysByModels) -> None:
    for names, days in outdated.items():
        pool.queue_days(tx, target, days, names)


def _whole_tables(graph: Graph) -> list[str]:
    return [node.name for stage in WHOLE_STAGES for node in graph.stored_by(stage)]


def _empty(tx: Transaction, target: str) -> None:
    files.drop_area(tx, target)
    refreshes.end(tx, target)
    pool.clear(tx, target, *Work)
    for key in (targets.SECONDARY, targets.PREVIOUS, targets.REBUILD, builds.fingerprint_key(target, Work.DAY)):
        tx.set(key, None)


def _carry(tx: Transaction, primary: str, secondary: str, models: list[Node], without_days: set[str]) -> None:
    """No file is copied: the secondary lists the same ones, and takes over what waits or is set aside for them."""
    names = {node.name for node in models}
    pinned = {PINNED + source for node in models if node.stage != Work.DAY for source in node.sources}
    files.copy_tables(tx, primary, secondary, names, without_days)
    files.copy_tables(tx, primary, secondary, pinned)
    items = pool.items(tx, primary)
    of_days = [item for item in items if item.key[0].isdigit() and item.key[: builds.DAY_LENGTH] not in without_days]
    notes = [item for item in items if item.kind == Work.RATE and item.key.split()[0] in names]
    pool.copy(tx, of_days + notes, secondary)
