"""What came of working on the pool."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from footfall.dbt.outcome import Outcome
from footfall.ledger.pool import Work


@dataclass(frozen=True)
class Attempt:
    """One build of one scope."""

    target: str
    stage: Work
    keys: Collection[str]
    outcome: Outcome
    rows: dict[str, int] = field(default_factory=dict)
    """For each model that was committed, the rows written."""
    error: str | None = None
    is_blocking: bool = False
    """The models or the machine are at fault, not the data, so other scopes would fail too."""
    is_staged: bool = False
    """What it built is not yet for readers."""


@dataclass
class WorkReport:
    attempts: list[Attempt] = field(default_factory=list)

    @property
    def days_built(self) -> list[str]:
        return sorted({key for each in self.attempts if each.stage == Work.DAY and not each.error for key in each.keys})

    @property
    def rows(self) -> Counter[str]:
        total: Counter[str] = Counter()
        for attempt in self.attempts:
            total.update(attempt.rows)
        return total

    @property
    def failures(self) -> list[str]:
        """Why core reports could not be brought up to date. Work that was merely set aside does not count."""
        failed = (a for a in self.attempts if a.stage == Work.BATCH or (a.is_blocking and a.stage != Work.CUSTOM))
        return list(dict.fromkeys(attempt.error for attempt in failed if attempt.error))

    def has_refreshed(self, stage: Work) -> bool:
        return any(each.stage == stage and each.rows and not each.is_staged for each in self.attempts)
