"""A round: one refresh of the insights, from its plan until all its batches are in.

Until then its tables lie in a draft area beside the target, where no reader sees them.
"""

from dataclasses import asdict, dataclass
from enum import Enum, auto

from footfall.ledger import files, pool
from footfall.ledger.database import Transaction
from footfall.ledger.pool import Work

Signatures = dict[str, str]
"""For each month, such as `2027-01`, a digest of all that its rows rest on."""


@dataclass(frozen=True)
class Months:
    """What the stored months were built from. One whose signature still holds is not built again."""

    by_month: Signatures
    by_batch: Signatures


@dataclass(frozen=True)
class Round:
    revision: int
    """Of the sales that it was planned on."""
    version: str
    months: Months
    due_months: list[str]
    """Those that the batches have to build."""
    batches: int


class Step(Enum):
    PLAN = auto()
    BATCHES = auto()
    FINISH = auto()


def draft_of(target: str) -> str:
    return f"{target}_draft"


def current(tx: Transaction, target: str) -> Round | None:
    saved = tx.get(f"round:{target}")
    return Round(**{**saved, "months": Months(**saved["months"])}) if saved else None


def stored_months(tx: Transaction, target: str) -> Months:
    return Months(**tx.get(f"months:{target}", {"by_month": {}, "by_batch": {}}))


def next_step(tx: Transaction, target: str, may_start_over: bool = True) -> Step:
    """With `may_start_over`, a round gives way to the sales that have come since its plan."""
    round_ = current(tx, target)
    newest = max((item.generation for item in pool.items(tx, target, Work.INSIGHTS)), default=0)
    if round_ is None or (may_start_over and newest > round_.revision):
        return Step.PLAN
    return Step.BATCHES if pool.items(tx, target, Work.BATCH) else Step.FINISH


def begin(tx: Transaction, target: str, round_: Round) -> None:
    abandon(tx, target)
    tx.set(f"round:{target}", asdict(round_))


def close(tx: Transaction, target: str, round_: Round) -> None:
    abandon(tx, target)
    tx.set(f"months:{target}", asdict(round_.months))


def abandon(tx: Transaction, target: str) -> None:
    """Workers that are still busy with its batches can no longer commit."""
    files.drop_area(tx, draft_of(target))
    pool.remove(tx, target, Work.BATCH, [item.key for item in pool.items(tx, target, Work.BATCH)])
    tx.set(f"round:{target}", None)


def start_afresh(tx: Transaction, target: str) -> None:
    """Have the next round build every month."""
    abandon(tx, target)
    tx.set(f"months:{target}", None)
