"""Brings the customer insights up to date."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Literal

from footfall.batches.plan import Batch
from footfall.dbt.current import current_graph
from footfall.dbt.graph import WHOLE_STAGES
from footfall.dbt.report import WorkReport
from footfall.dbt.scope import PINNED_AS_OF, Scope
from footfall.errors import FootfallError
from footfall.insights.not_goods import exclude_line
from footfall.ledger import pool, refreshes, targets
from footfall.ledger.pool import Work
from footfall.processing.drain import Progress, drain
from footfall.reports.facts import misnamed_attribute
from footfall.storage import engine, sql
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
    exclude_line: str | None = None
    """The setting that would leave out the products which are probably not goods, if there are any."""


def finish_refresh(workspace: Workspace, on_attempt: Progress = lambda _attempt: None) -> WorkReport:
    """Whatever is left of it: the plan, the batches, the figures that need all customers, and what reads them."""
    return drain(workspace, WHOLE_STAGES, on_attempt=on_attempt)


def request_refresh(workspace: Workspace, as_of: AsOf = None, full: bool = False) -> None:
    """A date pins the window until "latest" lets it follow the newest sale again."""
    models = [node.name for node in current_graph(workspace).stored_by(Work.INSIGHTS)] if full else []
    with workspace.ledger.write() as tx:
        if error := misnamed_attribute(workspace.settings, Snapshot.take(tx, workspace.store)):
            raise FootfallError(error)
        if as_of:
            tx.set(PINNED_AS_OF, None if as_of == "latest" else str(as_of))
        for target in targets.attached(tx) if full else ():
            refreshes.make_stale(tx, target, models)
            pool.queue(tx, Work.INSIGHTS, target=target)


def preview_batches(workspace: Workspace, as_of: AsOf = None) -> list[Batch]:
    """The batches of a full refresh. Nothing is changed."""
    from footfall.batches.steps import RefreshSteps
    from footfall.dbt.builder import Builder

    with Worker(workspace, "plan") as worker:
        with workspace.ledger.read() as tx:
            scope = Scope.take(tx, workspace)
        if as_of:
            scope = replace(scope, pinned_as_of=as_of if isinstance(as_of, date) else None)
        return RefreshSteps(Builder(worker), scope.target.area).preview(scope)


def summarize(workspace: Workspace) -> Summary:
    with open_reports(workspace) as db:
        if not db.execute("from insights_window").fetchall():
            return Summary(None, None, False, None, 0, 0, Decimal(), Decimal(), [])
        figures = db.sql(sql.script(__package__, "summary.sql")).to_arrow_table().to_pylist()[0]
        left_out = "select reason, currency, sum(line_count), sum(source_revenue) from sales_left_out"
        charges = "select product_id from product_insights where is_probably_not_goods order by abs(revenue) desc, 1"
        product_ids = engine.values_of(db, charges)
        return Summary(
            **figures,
            left_out=db.execute(f"{left_out} group by all order by all").fetchall(),
            exclude_line=exclude_line(workspace.settings.insights.exclude, product_ids) if product_ids else None,
        )
