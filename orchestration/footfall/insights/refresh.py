"""Brings the customer insights up to date."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Literal

from footfall.dbt.facts import misnamed_attribute
from footfall.dbt.graph import STAGES
from footfall.dbt.scope import PINNED_AS_OF, Scope
from footfall.errors import FootfallError
from footfall.ledger import pool, rounds, targets
from footfall.ledger.pool import Work
from footfall.processing.batch_plan import Batch
from footfall.processing.drain import Progress, builder_for, drain
from footfall.processing.report import WorkReport
from footfall.storage import sql
from footfall.storage.publish import open_reports
from footfall.storage.snapshot import Snapshot
from footfall.storage.worker import Worker
from footfall.workspace import Workspace

AsOf = date | Literal["latest"] | None


@dataclass(frozen=True)
class Summary:
    as_of_date: date | None
    start_date: date | None
    is_pinned: bool
    currency: str | None
    customers: int
    line_count: int
    revenue: Decimal
    revenue_without_customer: Decimal
    left_out: list[tuple[str, str | None, int, Decimal | None]]
    """Over all history: the reason, the currency, the lines and their amount."""


def finish_refresh(workspace: Workspace, on_attempt: Progress = lambda _attempt: None) -> WorkReport:
    """Whatever is left of it: the plan, the batches, the figures that need all customers, and what reads them."""
    return drain(workspace, STAGES[STAGES.index(Work.INSIGHTS) :], on_attempt=on_attempt)


def request_refresh(workspace: Workspace, as_of: AsOf = None, full: bool = False) -> None:
    """A date pins the window until "latest" lets it follow the newest sale again."""
    with workspace.ledger.write() as tx:
        if error := misnamed_attribute(workspace.settings, Snapshot.take(tx, workspace.store)):
            raise FootfallError(error)
        before = tx.get(PINNED_AS_OF)
        pinned = before if as_of is None else None if as_of == "latest" else str(as_of)
        tx.set(PINNED_AS_OF, pinned)
        if full or pinned != before:
            pool.queue(tx, Work.INSIGHTS)
        for target in targets.attached(tx) if full else ():
            rounds.start_afresh(tx, target)


def preview_batches(workspace: Workspace, as_of: AsOf = None) -> list[Batch]:
    """The batches of a full refresh. Nothing is changed."""
    from footfall.processing.round_work import RoundWork

    with Worker(workspace, "plan") as worker:
        with workspace.ledger.read() as tx:
            scope = Scope.take(tx, workspace.store, targets.primary(tx))
        if as_of:
            scope = replace(scope, pinned_as_of=as_of if isinstance(as_of, date) else None)
        return RoundWork(builder_for(worker), scope).preview()


def summarize(workspace: Workspace) -> Summary:
    with open_reports(workspace) as db:
        figures = db.sql(sql.script(__package__, "summary.sql")).to_arrow_table().to_pylist()[0]
        left_out = "select reason, currency, sum(line_count), sum(source_revenue) from sales_left_out"
        return Summary(**figures, left_out=db.execute(f"{left_out} group by all order by all").fetchall())
