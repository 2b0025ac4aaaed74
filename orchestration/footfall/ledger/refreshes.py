"""A refresh of the insights, from its plan until all its batches are in.

Until then its tables are staged in an area beside the target, where no reader sees them.
"""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from enum import Enum, auto

from footfall.ledger import builds, files, pool
from footfall.ledger.database import Transaction
from footfall.ledger.pool import Work


@dataclass(frozen=True)
class Refresh:
    revision: int
    """Of the sales that it was planned on."""
    due_months: dict[str, list[str]]
    """What the batches have to build, by model."""
    batches: int
    last_models: list[str]
    """Those to build once all batches are in."""
    has_batch_files: bool = False


class Step(Enum):
    PLAN = auto()
    BATCHES = auto()
    FINISH = auto()


def staging_area(target: str) -> str:
    return f"{target}_staged"


def current(tx: Transaction, target: str) -> Refresh | None:
    saved = tx.get(f"refresh:{target}")
    return Refresh(**saved) if saved else None


def save(tx: Transaction, target: str, refresh: Refresh | None) -> None:
    tx.set(f"refresh:{target}", refresh and asdict(refresh))


def next_step(tx: Transaction, target: str, may_start_over: bool = True) -> Step:
    """With `may_start_over`, a refresh gives way to the sales that have come since its plan."""
    refresh = current(tx, target)
    newest = max((item.generation for item in pool.items(tx, target, Work.INSIGHTS)), default=0)
    if refresh is None or (may_start_over and newest > refresh.revision):
        return Step.PLAN
    return Step.BATCHES if pool.items(tx, target, Work.BATCH) else Step.FINISH


def end(tx: Transaction, target: str) -> None:
    """Workers that are still busy with its batches can no longer commit."""
    files.drop_area(tx, staging_area(target))
    pool.clear(tx, target, Work.BATCH)
    save(tx, target, None)


def make_stale(tx: Transaction, target: str, models: Collection[str] | None) -> None:
    """Have these models built again in full, or all that are not by day, even if their stage is a dead letter."""
    end(tx, target)
    builds.forget(tx, target, models)
    pool.revive(tx, [item for item in pool.items(tx, target) if item.key == pool.ALL])
