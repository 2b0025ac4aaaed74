"""Counts what became of each delivery's rows."""

from collections import Counter

from footfall.ingest.reading.raw import DELIVERY
from footfall.storage.engine import Connection

Tally = Counter[tuple[int, str]]
"""By delivery and outcome."""


def tally_of(db: Connection, outcomes: str) -> Tally:
    """`outcomes` is a query for the id and the outcome of each row."""
    found = db.execute(f"select {DELIVERY}, outcome, count(*) from ({outcomes}) group by all").fetchall()
    return Counter({(delivery, outcome): rows for delivery, outcome, rows in found})


def counted_as(outcome: str, rows_by_delivery: dict[int, int]) -> Tally:
    return Counter({(delivery, outcome): rows for delivery, rows in rows_by_delivery.items()})
