"""What the three customer pages share: the window, the choice of a customer, and tables that two of them have."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import streamlit as st

from footfall.dashboard import formats, parts
from footfall.dashboard.address import Address
from footfall.dashboard.filters import Filters
from footfall.dashboard.metrics import metrics_of, select_list
from footfall.dashboard.parts import Card, NothingToShowError
from footfall.dashboard.reports import Query, Reports, Row
from footfall.dashboard.sources import Listed
from footfall.dashboard.tables import Column, Table
from footfall.storage import sql

NO_SALES = (
    "No customers yet",
    "Load sales lines that name their customers and run the jobs, and this page fills by itself. "
    "If you have, Operations shows what is waiting.",
    "footfall ingest order_items FILE",
    "footfall run",
)
NONE = "(none)"
HEALTH_CLASSES = ("Excellent", "Normal", "Low", "Problematic", "Too little history")
REVENUE_CLASSES = ("A", "B", "C", "D")
TRENDS_ABOUT = "A trend is the change from month to month, as a share of the average month."
HEALTH_COLUMNS = (
    Column("revenue_trend", "Revenue trend", "change"),
    Column("margin_trend", "Margin trend", "change"),
    Column("volume_trend", "Volume trend", "change"),
    Column("revenue_trend_ytd", "Revenue trend, year to date", "change"),
    Column("margin_trend_ytd", "Margin trend, year to date", "download"),
    Column("volume_trend_ytd", "Volume trend, year to date", "download"),
    Column("health_score", "Health score", "download"),
    Column("health_class", "Health", "badge", sorts_by="health_score"),
)
_PERIODS = {
    "MTD": "Month to date",
    "QTD": "Quarter to date",
    "YTD": "Year to date",
    "L3M": "Last 3 months",
    "L6M": "Last 6 months",
    "L12M": "Last 12 months",
}
_MOST_CHOICES = 200


@dataclass(frozen=True)
class Window:
    start_date: date
    end_date: date
    currency: str | None

    def __str__(self) -> str:
        return formats.span(self.start_date, self.end_date)


@dataclass(frozen=True)
class Customer:
    customer_id: str
    name: str
    customer_group: str | None
    last_order_date: date | None

    @property
    def condition(self) -> str:
        return f"customer_id = {sql.text(self.customer_id)}"

    @property
    def about(self) -> str:
        last_order = self.last_order_date and f"last order on {formats.day(self.last_order_date)}"
        facts = (self.customer_id if self.customer_id != self.name else None, self.customer_group, last_order)
        return " · ".join(fact for fact in facts if fact)


def window_of(reports: Reports) -> Window:
    if not reports.has("insights_window", "dim_customers", "customer_insights"):
        raise NothingToShowError(*NO_SALES)
    window = reports.row(Query("select start_date, end_date, currency from insights_window"))
    if not window.get("end_date") or not reports.rows(Query("select customer_id from dim_customers limit 1")):
        raise NothingToShowError(*NO_SALES)
    return Window(**window)


def link_to_customer(row: Row) -> Address:
    return Address.of("customer", customer=row["customer_id"])


def select_customer(reports: Reports, filters: Filters) -> Customer:
    """Shows the page's heading beside the choice. The list is short, so a search reaches all the others."""

    def matching(condition: str) -> list[Customer]:
        query = Query.of("customer_choices", condition=condition, most=_MOST_CHOICES)
        return [Customer(**row) for row in reports.rows(query)]

    title, search, choice = st.columns([4.4, 1.9, 3], vertical_alignment="bottom")
    with search:
        find = filters.text("find", "Find a customer", "Name or id", clears=("customer",))
    choices = matching(containing(find, "customer_id", "customer_name"))
    if not choices:
        raise NothingToShowError("No such customer", f'No name or id contains "{find}".')
    wanted = filters.address.get("customer")
    if not (found := choices if wanted is None else matching(f"customer_id = {sql.text(wanted)}")):
        raise NothingToShowError("No such customer", f'No customer has the id "{wanted}". Search for them by name.')
    customer = found[0]
    with choice:
        options = {
            each.customer_id: each.name if each.name == each.customer_id else f"{each.name} ({each.customer_id})"
            for each in (*choices, customer)
        }
        filters.select("customer", "Customer", options, customer.customer_id, lambda new: {"customer": new})
    with title:
        parts.heading(customer.name, customer.about)
    return customer


def containing(text: str, *columns: str) -> str:
    matches = " or ".join(f"contains(lower({column}), lower({sql.text(text)}))" for column in columns)
    return f"({matches})" if text else "true"


def among(column: str, values: list[str]) -> str:
    return f"coalesce({column}, '{NONE}') in {sql.texts(values)}" if values else "true"


def period_totals(reports: Reports, condition: str) -> dict[str, Row]:
    measures = select_list(metrics_of(reports, "customer_periods").values())
    query = Query(f"select period, {measures} from customer_periods where {condition} group by period")
    return {row["period"]: row for row in reports.rows(query)}


def sales_cards(reports: Reports, totals: Row, year: Row, currency: str | None) -> list[Card]:
    """Revenue, margin and margin %, against the year before where `year` has it."""
    metrics = metrics_of(reports, "customer_monthly").named("revenue", "margin", "margin_share")
    return [
        parts.compared(metric, totals[metric.name], year.get(f"{metric.name}_year_before"), currency, "a year before")
        for metric in metrics
    ]


def opportunity_cards(reports: Reports, totals: Row, currency: str | None) -> list[Card]:
    metrics = metrics_of(reports, "customer_insights").values()
    scale = max(abs(totals["revenue"]), totals["opportunity"])
    return [Card(each.label, formats.written(totals[each.name], each.unit, currency, scale)) for each in metrics]


def show_periods(reports: Reports, filters: Filters, periods: dict[str, Row], currency: str | None) -> None:
    metrics = metrics_of(reports, "customer_periods")
    shown = ("revenue", "revenue_growth", "margin", "margin_growth", "quantity_growth")
    columns = [
        Column("label", "Period", "label"),
        *(Column(name, metric.label, metric.unit if name in shown else "download") for name, metric in metrics.items()),
    ]
    rows = [{**periods[period], "label": label} for period, label in _PERIODS.items() if period in periods]
    with parts.panel("periods", "Summary", "Against the same days a year before") as header:
        Table("periods", columns, Listed(rows), currency=currency, when_empty="No sales.").show(filters, header)


def show_classes(
    reports: Reports, filters: Filters, chosen: Query, window: Window, name: str, order: Sequence[str], members: str
) -> None:
    """Totals by the classes of the filter of that name, each a link that sets it."""
    column = {"health": "health_class", "class": "revenue_class"}[name]
    opportunity = metrics_of(reports, "customer_insights")["opportunity"]
    query = Query.of(
        "classes",
        dict(chosen.inputs),
        rows=chosen.text,
        column=column,
        measures=select_list([opportunity]),
        order=sql.texts(order),
    )
    title = formats.title_of(column)
    columns = [
        Column(column, title, "badge", lambda row: filters.address.changed(**{name: row[column]}), sorts_by="position"),
        Column("members", members, "count"),
        Column("revenue", "Revenue", "money", has_bar=True),
        Column("revenue_share", "Share", "share"),
        Column.of(opportunity),
    ]
    with parts.panel(column, f"By {title.lower()}") as header:
        Table(column, columns, Listed(reports.rows(query)), currency=window.currency).show(filters, header)
