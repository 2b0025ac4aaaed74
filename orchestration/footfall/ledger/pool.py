"""The pool of waiting work: queueing, leasing, checking in, and backing off after a failure."""

from collections.abc import Collection, Iterable, Mapping
from enum import StrEnum
from typing import Any, NamedTuple

import sqlalchemy as sa

from footfall.ledger import builds, targets
from footfall.ledger.database import Transaction
from footfall.ledger.schema import pool
from footfall.settings.jobs import Processing

ALL = "all"  # the key of work that is not split
_NOT_WAITING = 0
_STILL_WAITING = sa.case((pool.c.generation == _NOT_WAITING, 1), else_=pool.c.generation)


class Work(StrEnum):
    DAY = "day"
    INSIGHTS = "insights"
    """The models by month, those that they read, and those that read only these. They are committed together."""
    BATCH = "batch"
    """Some customers' share of a refresh of the insights."""
    TABLES = "tables"
    """The other whole tables of Footfall's own."""
    CUSTOM = "custom"
    """The user's own whole-table models and seeds."""
    SESSION = "session"
    """One that makes a model fail. Its day is built without it."""
    HOOK = "hook"
    """A call that a plug-in has yet to take."""
    TASK = "task"
    """A cursor of a processing task."""
    RATE = "rate"
    """Amounts that wait for a currency or an exchange rate. Only new input settles these."""


class Item(NamedTuple):
    target: str
    kind: Work
    key: str
    generation: int
    """The revision that last queued it."""
    queued_at: float
    attempts: int
    retry_at: float | None
    """None for a dead letter, which waits for a person or for new input."""
    error: str | None
    worker_id: str | None
    details: Any

    @property
    def is_dead(self) -> bool:
        return self.retry_at is None

    @property
    def is_waiting(self) -> bool:
        return self.generation != _NOT_WAITING

    def is_for(self, model: str) -> bool:
        """Whether a day is queued for this model. With no details, it is for all."""
        return not self.details or model in self.details["only"]

    def is_due(self, now: float, skips_back_off: bool = False) -> bool:
        return self.is_waiting and self.retry_at is not None and (skips_back_off or self.retry_at <= now)


def items(tx: Transaction, target: str | None = None, kind: Work | None = None) -> list[Item]:
    query = sa.select(pool).order_by(pool.c.target, pool.c.kind, pool.c.key)
    if target:
        query = query.where(pool.c.target == target)
    if kind:
        query = query.where(pool.c.kind == kind)
    return [Item(of_target, Work(of_kind), *rest) for of_target, of_kind, *rest in tx.db.execute(query).all()]


def current_items(tx: Transaction) -> list[Item]:
    """All but those that are only noted for a target that has been switched away from."""
    previous = tx.get(targets.PREVIOUS)
    return [item for item in items(tx) if item.target != previous]


def queue(
    tx: Transaction, kind: Work, keys: Iterable[str] = (ALL,), target: str | None = None, details: Any = None
) -> None:
    """Queue work for one target, or for all. New input earns failed work a fresh start."""
    by_key = dict.fromkeys(keys, details)
    for each in [target] if target else targets.tracked(tx):
        queue_each(tx, kind, each, by_key)


def queue_each(tx: Transaction, kind: Work, target: str, details_by_key: Mapping[str, Any]) -> None:
    fresh = {"generation": tx.revision, "attempts": 0, "retry_at": tx.now}
    fixed = {"target": target, "kind": kind, "queued_at": tx.now, **fresh}
    rows = [{**fixed, "key": key, "details": details} for key, details in details_by_key.items()]
    tx.upsert(pool, rows, update=[*fresh, "details"])


def queue_days(tx: Transaction, target: str, days: Iterable[str], only: Collection[str] | None) -> None:
    """Queue `only` some models, or all. A day that waits for more, or was never built, gets more."""
    waiting = {item.key: item.details for item in items(tx, target, Work.DAY) if item.is_waiting}
    details: dict[str, Any] = dict.fromkeys(days)
    for day in details.keys() & builds.days(tx, target):
        if only and (earlier := waiting.get(day, {"only": []})):
            details[day] = {"only": sorted({*earlier["only"], *only})}
    queue_each(tx, Work.DAY, target, details)


def set_aside(tx: Transaction, target: str, kind: Work, reasons: Mapping[str, str], details: Any = None) -> None:
    """Show things that no retry can mend."""
    fixed = {"target": target, "kind": kind, "generation": tx.revision, "queued_at": tx.now, "attempts": 0}
    rows = [{**fixed, "key": key, "error": reason, "details": details} for key, reason in reasons.items()]
    tx.upsert(pool, rows, update=["error", "details"])


def lease(tx: Transaction, worker_id: str, target: str, kind: Work, keys: Collection[str]) -> None:
    """Work that is not waiting can be leased too. It gets a row that lasts only as long as the lease."""
    fixed = {"target": target, "kind": kind, "generation": _NOT_WAITING, "queued_at": tx.now, "attempts": 0}
    rows = [{**fixed, "key": key, "retry_at": tx.now, "worker_id": worker_id} for key in keys]
    tx.upsert(pool, rows, update=["worker_id"])


def holds(tx: Transaction, worker_id: str, target: str, kind: Work, keys: Collection[str]) -> bool:
    mine = sa.select(pool.c.key).where(pool.c.target == target, pool.c.kind == kind, pool.c.worker_id == worker_id)
    return set(tx.db.scalars(mine)).issuperset(keys)


def release(tx: Transaction, worker_id: str) -> None:
    tx.db.execute(sa.delete(pool).where(pool.c.worker_id == worker_id, pool.c.generation == _NOT_WAITING))
    tx.db.execute(sa.update(pool).where(pool.c.worker_id == worker_id).values(worker_id=None))


def remove(tx: Transaction, target: str, kind: Work, keys: Collection[str]) -> None:
    _for_each(tx, sa.delete(pool), target, kind, keys)


def check_in(tx: Transaction, target: str, kind: Work, keys: Collection[str], seen_revision: int) -> None:
    """Settle leased work. What was queued again after the worker took its snapshot stays."""
    _for_each(tx, sa.delete(pool).where(pool.c.generation <= seen_revision), target, kind, keys)
    mark_as_sound(tx, target, kind, keys)


def mark_as_sound(tx: Transaction, target: str, kind: Work, keys: Collection[str]) -> None:
    """End the lease on work that has more to come, and forget its last failure."""
    _for_each(tx, sa.update(pool).values(worker_id=None, error=None), target, kind, keys)


def fail(tx: Transaction, target: str, kind: Work, keys: Collection[str], error: str, policy: Processing) -> None:
    """Count an attempt, and double the wait with each. After the last the item is a dead letter."""
    waits = {tried: tx.now + policy.retry_seconds * 2**tried for tried in range(policy.max_attempts - 1)}
    retry_at = sa.case(waits, value=pool.c.attempts) if waits else None
    failed = sa.update(pool).values(worker_id=None, error=error, attempts=pool.c.attempts + 1, retry_at=retry_at)
    _for_each(tx, failed.values(generation=_STILL_WAITING), target, kind, keys)


def postpone(tx: Transaction, target: str, kind: Work, keys: Collection[str], error: str, policy: Processing) -> None:
    """For work that is not to blame for its failure, and so never becomes a dead letter."""
    waiting = {"generation": _STILL_WAITING, "retry_at": tx.now + policy.retry_seconds}
    _for_each(tx, sa.update(pool).values(worker_id=None, error=error, **waiting), target, kind, keys)


def hold(tx: Transaction, target: str, kind: Work, keys: Collection[str], seconds: float) -> None:
    """Keep sensors and `live` off work that has been handed to someone. A command still takes it."""
    _for_each(tx, sa.update(pool).values(retry_at=tx.now + seconds), target, kind, keys)


def note(tx: Transaction, item: Item, details: Any) -> None:
    _for_each(tx, sa.update(pool).values(details=details), item.target, item.kind, [item.key])


def revive(tx: Transaction, failed: Iterable[Item]) -> None:
    """Make failed work due now, with all its attempts ahead of it."""
    for item in failed:
        if item.error and item.kind != Work.RATE:
            _for_each(tx, sa.update(pool).values(attempts=0, retry_at=tx.now), item.target, item.kind, [item.key])


def copy(tx: Transaction, found: Iterable[Item], target: str) -> None:
    tx.upsert(pool, [{**item._asdict(), "target": target, "worker_id": None} for item in found if item.is_waiting])


def clear(tx: Transaction, target: str, *kinds: Work) -> None:
    tx.db.execute(sa.delete(pool).where(pool.c.target == target, pool.c.kind.in_(kinds)))


def _for_each(tx: Transaction, change: sa.Update | sa.Delete, target: str, kind: Work, keys: Collection[str]) -> None:
    if keys:
        matching = change.where(pool.c.target == target, pool.c.kind == kind, pool.c.key == sa.bindparam("each"))
        tx.db.execute(matching, [{"each": key} for key in keys])
