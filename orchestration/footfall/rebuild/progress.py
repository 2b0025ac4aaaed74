"""How far a rebuild has come."""

from dataclasses import dataclass

from footfall.ledger import builds, pool, targets
from footfall.ledger.pool import Work
from footfall.processing import cursors
from footfall.storage.snapshot import Snapshot
from footfall.workspace import Workspace


@dataclass(frozen=True)
class RebuildProgress:
    days: int
    days_done: int
    share_done: float
    """By rows."""
    seconds_left: float | None
    is_complete: bool
    """Nothing is left but work that new input has caused since."""
    errors: list[str]


def rebuild_progress(workspace: Workspace) -> RebuildProgress | None:
    with workspace.ledger.read() as tx:
        if not (plan := tx.get(targets.REBUILD)):
            return None
        target = targets.in_role(tx, targets.SECONDARY)
        items = [item for item in pool.items(tx, target) if item.kind not in (Work.SESSION, Work.RATE)]
        built, last_built_at = builds.days(tx, target), max((b["built_at"] for b in builds.rows(tx, target)), default=0)
        has_whole_tables = builds.versions(tx, target).keys() >= set(plan.get("tables", ()))
        collection = Snapshot.take(tx, workspace.store)
    left = [
        item.key
        for item in items
        if item.kind == Work.DAY and (item.generation <= plan["began_in"] or item.key not in built)
    ]
    rows = cursors.rows_by_day(collection, workspace.zone, left)
    share_left = min(1, sum(rows[day] for day in left) / max(plan["rows"], 1))
    # Up to the last commit, so that a rebuild that lies waiting does not seem to be slowing down.
    spent = last_built_at - plan["began_at"]
    errors = list(dict.fromkeys(item.error for item in items if item.error))
    return RebuildProgress(
        days=plan["days"],
        days_done=max(0, plan["days"] - len(left)),
        share_done=round(1 - share_left, 3),
        seconds_left=round(spent * share_left / (1 - share_left), 1) if spent > 0 and 0 < share_left < 1 else None,
        is_complete=has_whole_tables
        and not errors
        and not any(i.kind == Work.DAY and i.generation <= plan["began_in"] for i in items),
        errors=errors,
    )
