"""Queues the work that takes erased people out of the reports."""

from footfall.ledger import pool, refreshes, targets
from footfall.ledger.database import Transaction
from footfall.ledger.pool import Work


def queue_after_erasure(tx: Transaction, visitors: set[str]) -> None:
    for target in targets.tracked(tx):
        refreshes.make_stale(tx, target, None)
        theirs = [item for item in pool.items(tx, target, Work.SESSION) if item.details["visitor_id"] in visitors]
        pool.remove(tx, target, Work.SESSION, [item.key for item in theirs])
        pool.queue(tx, Work.DAY, {item.details["day"] for item in theirs}, target)
