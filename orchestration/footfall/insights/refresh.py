"""Brings the customer insights up to date."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

from footfall.dbt.graph import STAGES
from footfall.dbt.scope import PINNED_AS_OF
from footfall.ledger import pool
from footfall.ledger.pool import Work
from footfall.processing.drain import Progress, drain
from footfall.processing.report import WorkReport
from footfall.storage import sql
from footfall.storage.publish import open_reports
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


def refresh_insights(
    workspace: Workspace, as_of: AsOf = None, full: bool = False, on_attempt: Progress = lambda _attempt: None
) -> WorkReport:
    """A date pins the window until "latest" lets it follow the newest sale again."""
    with workspace.ledger.write() as tx:
        before = tx.get(PINNED_AS_OF)
        pinned = before if as_of is None else None if as_of == "latest" else str(as_of)
        tx.set(PINNED_AS_OF, pinned)
        if full or pinned != before:
            pool.queue(tx, Work.INSIGHTS)
    return drain(workspace, STAGES[STAGES.index(Work.INSIGHTS) :], on_attempt=on_attempt)


def summarize(workspace: Workspace) -> Summary:
    with open_reports(workspace) as db:
        figures = db.sql(sql.script(__package__, "summary.sql")).to_arrow_table().to_pylist()[0]
        left_out = "select reason, currency, sum(line_count), sum(source_revenue) from sales_left_out"
        return Summary(**figures, left_out=db.execute(f"{left_out} group by all order by all").fetchall())
