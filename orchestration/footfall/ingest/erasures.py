"""Erasures that have been asked for and are not finished. They hold personal data, and only until they are."""

import uuid
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from footfall.ledger.database import Transaction

REQUESTS, PURGED, EXPORTS_DUE = "erasure_requests", "erasure_purged", "erasure_exports_due"
"""The state of each phase: asked for, gone from the collection, and gone from all but the exports."""


@dataclass(frozen=True)
class Erasure:
    contact_ids: Sequence[str] = ()
    emails: Sequence[str] = ()
    identifiers: Sequence[str] = ()
    """Each as the column of that name holds them."""
    visitor_ids: Sequence[str] = ()
    with_orders: bool = False
    order_ids: Sequence[str] = ()


def request(tx: Transaction, erasure: Erasure) -> None:
    tx.set(REQUESTS, {**tx.get(REQUESTS, {}), uuid.uuid4().hex: asdict(erasure)})


def requested(tx: Transaction) -> dict[str, Erasure]:
    return {key: Erasure(**saved) for key, saved in tx.get(REQUESTS, {}).items()}


def settle(tx: Transaction, keys: Sequence[str]) -> None:
    tx.set(REQUESTS, {key: saved for key, saved in tx.get(REQUESTS, {}).items() if key not in keys})


def is_unfinished(tx: Transaction) -> bool:
    return any(tx.get(phase) for phase in (REQUESTS, PURGED, EXPORTS_DUE))
