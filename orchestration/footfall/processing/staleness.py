"""Queues the work that changed models, settings or dates call for."""

from footfall import days
from footfall.dbt.facts import money_of
from footfall.dbt.graph import STAGES, Graph
from footfall.dbt.notes import next_sale_key
from footfall.entities import EVENTS
from footfall.ledger import pool, targets
from footfall.ledger.database import Transaction
from footfall.ledger.pool import Work
from footfall.storage.snapshot import Snapshot
from footfall.workspace import Workspace


def queue_stale_work(workspace: Workspace, graph: Graph) -> None:
    """Whole tables follow a change at once. Days built by older models wait for a rebuild, which readers do not see."""
    with workspace.ledger.read() as tx:
        collection = Snapshot.take(tx, workspace.store)
        premises = {str(stage): graph.version(stage, workspace.settings) for stage in STAGES}
        premises["money"] = repr(_event_money(workspace, collection))
        if all(_is_current(tx, workspace, target, premises) for target in targets.attached(tx)):
            return
    with workspace.ledger.write() as tx:
        for target in targets.attached(tx):
            _catch_up(tx, workspace, target, premises, Snapshot.take(tx, workspace.store))


def _premises_key(target: str) -> str:
    return f"premises:{target}"


def _event_money(workspace: Workspace, collection: Snapshot) -> object:
    """What decides how the events' amounts are converted, beside the rates."""
    money = money_of(workspace.settings, collection, EVENTS.name)
    return (money["report"], money["by_source"]) if money["carried"] else None


def _is_sale_due(tx: Transaction, workspace: Workspace, target: str) -> bool:
    next_sale = tx.get(next_sale_key(target))
    return bool(next_sale and next_sale <= str(workspace.today()))


def _is_current(tx: Transaction, workspace: Workspace, target: str, premises: dict[str, str]) -> bool:
    return tx.get(_premises_key(target)) == premises and not _is_sale_due(tx, workspace, target)


def _catch_up(
    tx: Transaction, workspace: Workspace, target: str, premises: dict[str, str], collection: Snapshot
) -> None:
    before = tx.get(_premises_key(target), {})
    for stage in STAGES:
        last_build = pool.built(tx, target, stage).get(pool.ALL)
        if before.get(stage) == premises[stage]:
            continue
        if stage == Work.DAY:
            # What failed under the old models deserves a fresh try under the new.
            pool.revive(tx, [item for item in pool.items(tx, target) if item.kind in (Work.DAY, Work.SESSION)])
        elif last_build is None or last_build.version != premises[stage] or pool.items(tx, target, stage):
            pool.queue(tx, stage, target=target)
    if before.get("money") != premises["money"]:
        parts = {file.part for file in collection.files(EVENTS.name) if "monetary_value" in dict(file.layout)}
        pool.queue(tx, Work.DAY, _built_among(tx, workspace, target, parts) if before else (), target)
    if _is_sale_due(tx, workspace, target):
        pool.queue(tx, Work.INSIGHTS, target=target)
        tx.set(next_sale_key(target), None)
    tx.set(_premises_key(target), premises)


def _built_among(tx: Transaction, workspace: Workspace, target: str, parts: set[str]) -> set[str]:
    covered = days.covered_by_all(parts, workspace.zone)
    return {str(day - days.ONE_DAY * back) for day in covered for back in (0, 1)} & pool.built(
        tx, target, Work.DAY
    ).keys()
