"""A period's revenue and margin: the cards, the columns of a table, and the summary of the named periods."""

from dataclasses import replace

from footfall.analysis.metrics import metrics_of, select_list
from footfall.analysis.reports import Row
from footfall.dashboard import formats, parts
from footfall.dashboard.parts import Card
from footfall.dashboard.reports import Query
from footfall.dashboard.sources import Listed
from footfall.dashboard.tables import Column, Table
from footfall.dashboard.views.sales import SalesPage
from footfall.dashboard.views.sales_period import NAMED_PERIODS
from footfall.dashboard.views.sales_sums import costed_share, sales_metrics

COSTED_SHARE = Column("costed_share", "Cost known for", "share")
_NO_COSTS = (
    "There are no margins, since no costs are loaded. Give your sales lines a cost or margin column, or list each "
    "product_id with its unit_cost and load that with `footfall ingest products FILE`."
)
_COSTED_SHARES_DIFFER = 0.05


def sales_cards(page: SalesPage, now: Row, earlier: Row) -> list[Card]:
    metrics = sales_metrics(page.reports)

    def card(name: str, before: object) -> Card:
        before = before if page.period.is_compared else None
        return parts.compared(metrics[name], now[name], before, page.currency, page.period.before)

    revenue = card("revenue", earlier["revenue"])
    if not page.window.has_costs:
        return [revenue]
    is_alike = _are_costed_alike(now["costed_share"], earlier["costed_share"])
    known = cost_known(now["costed_share"])
    if not is_alike:
        known += f", and for {formats.written(earlier['costed_share'], 'share')} {page.period.before}"
    margins = [card("margin", earlier["margin"] if is_alike else None), card("margin_share", earlier["margin_share"])]
    return [revenue, *(replace(each, note=" · ".join(filter(None, (each.note, known)))) for each in margins)]


def count_card(page: SalesPage, label: str, members: Query) -> Card:
    """`members` has the columns of `Sales.by`."""
    counts = page.reports.row(members.then("count(*) filter (has_sales) as now, count(revenue_before) as earlier"))
    before = f", and {counts['earlier']:,} {page.period.before}" if page.period.is_compared else ""
    return Card(label, f"{counts['now']:,}", f"with sales in the period{before}")


def cost_known(share: float | None) -> str:
    return "" if share is None else f"cost known for {formats.written(share, 'share')} of revenue"


def note_missing_costs(page: SalesPage) -> None:
    if not page.window.has_costs:
        parts.note(*parts.with_code(_NO_COSTS))


def sales_columns(page: SalesPage, margin_unit: str = "money") -> list[Column]:
    """For the rows of `Sales.by`."""
    compared = Column("revenue_before", "Revenue before", "download"), Column("revenue_change", "Change", "change")
    return [
        Column("revenue", "Revenue", "money", has_bar=True),
        *(compared if page.period.is_compared else ()),
        *page.if_costed(
            Column("margin", "Margin", margin_unit), Column("margin_share", "Margin %", "share"), COSTED_SHARE
        ),
    ]


def show_summary(page: SalesPage, condition: str, **inputs: Query) -> None:
    metrics = metrics_of(page.reports, "customer_periods")
    sums = select_list(metrics.values())
    shares = f"{costed_share()} as costed_share, {costed_share('_year_before')} as costed_share_year_before"
    text = f"select period, {sums}, {shares} from customer_periods where {condition} group by period"
    totals = {row["period"]: row for row in page.reports.rows(Query(text, tuple(inputs.items())))}
    rows = [{**totals[period], "label": label} for period, (label, _) in NAMED_PERIODS.items() if period in totals]
    for row in rows:
        if not _are_costed_alike(row["costed_share"], row["costed_share_year_before"]):
            row["margin_growth"] = None
    uncovered = [row for row in rows if row["revenue_year_before"] is None]
    changes = ("revenue_growth", "margin_growth", "quantity_growth")
    shown = ["revenue", "margin", *(name for name in changes if any(row.get(name) is not None for row in rows))]
    columns = [Column("label", "Period", "label", lambda row: page.filters.address.changed(period=row["period"]))]
    for name, metric in metrics.items():
        column = Column(name, metric.label, metric.unit if name in shown else "download")
        columns += page.if_costed(column) if name.startswith("margin") else [column]
        columns += page.if_costed(COSTED_SHARE) if name == "margin" else []
    about = f"Each ends on {page.as_of}. Changes are against the same days a year before"
    about += ", where your sales go back that far." if uncovered else "."
    with parts.panel("periods", "Summary", about) as header:
        table = Table("periods", columns, Listed(rows), currency=page.currency, when_empty="No sales.")
        table.show(page.filters, header)


def _are_costed_alike(now: float | None, earlier: float | None) -> bool:
    """If not, a margin would seem to have changed where only the knowledge of costs has."""
    return now is None or earlier is None or abs(now - earlier) <= _COSTED_SHARES_DIFFER
