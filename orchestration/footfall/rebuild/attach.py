"""Attaches, refills and detaches the secondary target."""

from datetime import date

from footfall.dbt.graph import STAGES
from footfall.dbt.notes import next_sale_key
from footfall.dbt.project import current_graph
from footfall.dbt.scope import Scope
from footfall.errors import FootfallError, UsageError
from footfall.ledger import files, pool, rounds, targets
from footfall.ledger.database import Transaction
from footfall.ledger.pool import Work
from footfall.processing import cursors
from footfall.processing.staleness import current_premises, has_other_boundaries, premises_key
from footfall.workspace import Workspace


def start_rebuild(workspace: Workspace, first: date | None = None, last: date | None = None) -> None:
    """Empty the secondary and queue history for it. Days outside the range are carried over from the primary."""
    if first and last and first > last:
        raise UsageError(f"--from {first} is after --to {last}.")
    graph = current_graph(workspace)
    with workspace.ledger.write() as tx:
        primary, secondary = targets.primary(tx), targets.other(tx)
        _empty(tx, secondary)
        scope = Scope.take(tx, workspace.store, primary)
        premises = current_premises(workspace, graph, scope.collection)
        every_day = scope.all_days(workspace)
        rebuilt = {day for day in every_day if str(first or date.min) <= day <= str(last or date.max)}
        if rebuilt != every_day:
            if has_other_boundaries(tx, primary, premises):
                raise FootfallError(
                    "The time zone or session timeout has changed, so no day can be carried over. Rebuild all history."
                )
            _carry(tx, scope, secondary, [node.name for node in graph.stored_by(Work.DAY)], every_day - rebuilt)
            premises = tx.get(premises_key(primary), premises)
        tx.set(premises_key(secondary), premises)
        tx.set(targets.SECONDARY, secondary)
        pool.queue(tx, Work.DAY, rebuilt, secondary)
        for stage in STAGES[1:]:
            pool.queue(tx, stage, target=secondary)
        waiting = [item.key for item in pool.items(tx, secondary, Work.DAY)]
        rows = cursors.rows_by_day(scope.collection, workspace.zone, waiting)
        plan = {
            "from": first and str(first),
            "to": last and str(last),
            "days": len(waiting),
            "rows": sum(rows[day] for day in waiting),
        }
        tx.set(targets.REBUILD, {**plan, "began_in": tx.revision, "began_at": tx.now})


def resume_rebuild(workspace: Workspace) -> None:
    """Queue again what has failed, and the days that models or settings older than today's have built."""
    version = current_graph(workspace).version(Work.DAY, workspace.settings)
    with workspace.ledger.write() as tx:
        if not (plan := tx.get(targets.REBUILD)):
            raise FootfallError("There is no rebuild to resume. Start one with `footfall rebuild`.")
        secondary = targets.in_role(tx, targets.SECONDARY)
        built = pool.built(tx, secondary, Work.DAY).items()
        pool.queue(
            tx,
            Work.DAY,
            [day for day, build in built if build.built_in > plan["began_in"] and build.version != version],
            secondary,
        )
        pool.revive(tx, pool.items(tx, secondary))


def cancel_rebuild(workspace: Workspace) -> bool:
    """Returns False if no secondary was attached. Workers that are still busy with it can no longer commit."""
    with workspace.ledger.write() as tx:
        if secondary := targets.secondary(tx):
            _empty(tx, secondary)
    return secondary is not None


def _empty(tx: Transaction, target: str) -> None:
    files.drop_area(tx, target)
    rounds.start_afresh(tx, target)
    pool.forget_target(tx, target)
    for key in (targets.SECONDARY, targets.PREVIOUS, targets.REBUILD, premises_key(target), next_sale_key(target)):
        tx.set(key, None)


def _carry(tx: Transaction, primary: Scope, secondary: str, tables: list[str], days: set[str]) -> None:
    """No file is copied: the secondary lists the same ones."""
    for table in primary.target.models.keys() & tables:
        files.store_model(tx, secondary, primary.target.models[table])
        files.add(tx, secondary, primary.target.files(table, days))
    pool.copy_days(tx, primary.target.area, secondary, days)
