"""Gives failed work and dead letters another try."""

from collections.abc import Collection
from contextlib import suppress

from sqlalchemy.exc import OperationalError

from footfall.dbt.current import current_graph
from footfall.dbt.graph import WHOLE_STAGES
from footfall.dbt.staleness import queue_stale_work
from footfall.errors import FootfallError, UsageError
from footfall.ledger import pool, refreshes, targets
from footfall.ledger.pool import Item, Work
from footfall.ledger.refreshes import Step
from footfall.processing.mending import mend
from footfall.storage.publish import republish
from footfall.storage.worker import reap
from footfall.workspace import Workspace


def due_work(workspace: Workspace) -> list[Item]:
    """What a run would take up now, including what dead workers held and what damage calls for.

    A rebuild's days are its own to do.
    """
    reap(workspace)
    mend(workspace)
    queue_for_new_input(workspace)
    republish(workspace)
    with workspace.ledger.read() as tx:
        began_in = {target: targets.rebuild_began_in(tx, target) for target in targets.attached(tx)}
        items = [item for item in pool.current_items(tx) if item.kind != Work.TASK]
        rebuilding = {i.target for i in items if i.kind == Work.DAY and 0 < i.generation <= began_in.get(i.target, 0)}
        batching = {target for target in began_in if refreshes.next_step(tx, target) == Step.BATCHES}
    items = [item for item in items if item.kind != Work.INSIGHTS or item.target not in batching]
    return [item for item in items if item.is_due(tx.now) and not item.worker_id and item.target not in rebuilding]


def queue_for_new_input(workspace: Workspace) -> None:
    """Ingest queues only days, since it does not know the graph. A broken project or a full disk is left to a run."""
    with suppress(FootfallError, OperationalError):
        queue_stale_work(workspace, current_graph(workspace), WHOLE_STAGES, for_input_only=True)


def is_building_days(workspace: Workspace) -> bool:
    with workspace.ledger.read() as tx:
        return any(item.worker_id for item in pool.items(tx, targets.primary(tx), Work.DAY))


def revive_failed(workspace: Workspace, keys: Collection[str] = ()) -> list[Item]:
    """Make failed items due now with their attempts restored: all of them, or those with these keys."""
    with workspace.ledger.write() as tx:
        failed = [item for item in pool.current_items(tx) if item.error and item.kind != Work.RATE]
        if unknown := set(keys) - {item.key for item in failed}:
            raise UsageError(f"No failed work has the key {min(unknown)}. See `footfall pool list`.")
        chosen = [item for item in failed if not keys or item.key in keys]
        pool.revive(tx, chosen)
    return chosen
