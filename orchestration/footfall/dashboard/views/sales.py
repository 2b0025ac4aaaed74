"""What the three sales pages share: the window, the choice of a customer, and the links among them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import streamlit as st

from footfall.analysis.reports import Reports, Row
from footfall.dashboard import formats, parts
from footfall.dashboard.address import Address, Value
from footfall.dashboard.filters import Filters
from footfall.dashboard.parts import NothingToShowError
from footfall.dashboard.reports import Query
from footfall.dashboard.tables import Column
from footfall.dashboard.views.sales_period import PERIOD_FILTERS, Days, History, Period, select_period
from footfall.settings.jobs import Insights
from footfall.storage import sql

NO_SALES = (
    "No customers yet",
    "Load sales lines that name their customers and run the jobs, and this page fills by itself. "
    "If you have, Operations shows what is waiting.",
    "footfall ingest order_items FILE",
    "footfall run",
)
NONE = "(none)"
Choice = tuple[str, str, str, Sequence[str]]
"""A filter's name in the URL, its label, its column and its options."""
_MOST_CHOICES = 200


@dataclass(frozen=True)
class Window:
    """The year for which customers are rated, and what the loaded sales have."""

    days: Days
    history: History
    currency: str | None
    has_costs: bool
    has_customer_names: bool
    has_product_names: bool


@dataclass(frozen=True)
class SalesPage:
    reports: Reports
    filters: Filters
    window: Window
    period: Period

    @classmethod
    def with_period(cls, reports: Reports, filters: Filters, window: Window) -> "SalesPage":
        """Draws the choice of the period."""
        return cls(reports, filters, window, select_period(filters, window.history, reports.workspace.today()))

    @property
    def settings(self) -> Insights:
        return self.reports.workspace.settings.insights

    @property
    def currency(self) -> str | None:
        return self.window.currency

    @property
    def as_of(self) -> str:
        return formats.day(self.window.days.last)

    def money(self, amount: object, scale: object = None) -> str:
        return formats.written(amount, "money", self.currency, scale)

    def link(self, page: str, **values: Value) -> Address:
        return Address.of(page, **self.filters.address.only(*PERIOD_FILTERS).values, **values)

    def link_to_customer(self, row: Row) -> Address:
        return self.link("customer", customer=row["customer_id"])

    def if_costed(self, *columns: Column) -> tuple[Column, ...]:
        return columns if self.window.has_costs else ()

    # Where nothing has a name, the id is shown in its place.
    @property
    def customer_id(self) -> Column:
        return Column("customer_id", "Customer id", "text" if self.window.has_customer_names else "download")

    @property
    def product_id(self) -> Column:
        return Column("product_id", "Product id", "text" if self.window.has_product_names else "download")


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
    window = reports.row(Query("from insights_window"))
    if not window.get("end_date") or not reports.rows(Query("select customer_id from dim_customers limit 1")):
        raise NothingToShowError(*NO_SALES)
    if not reports.has("customer_value", "sales_queries"):
        raise NothingToShowError(
            "These reports are out of date", "Build the tables that this page needs.", "footfall run"
        )
    periods = reports.rows(Query("select distinct period, start_date from customer_periods"))
    if not periods:
        sentence = f"No customer has a sale that counts up to {formats.day(window['as_of_date'])}."
        raise NothingToShowError("No customers yet", sentence, "footfall insights --as-of latest")
    days = Days(min(window["history_start_date"], window["as_of_date"]), window["end_date"])
    history = History(days, window["comparable_from"], {row["period"]: row["start_date"] for row in periods})
    loaded = reports.row(Query.of("sales_loaded"))
    return Window(Days(window["start_date"], window["end_date"]), history, window["currency"], **loaded)


def is_published(reports: Reports, entity: str) -> bool:
    """Whether its rows can be read in the schema `collection`, as they can if a published view needs them."""
    query = f"select 1 as found from duckdb_views() where schema_name = 'collection' and view_name = {sql.text(entity)}"
    return bool(reports.rows(Query(query)))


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


def select_among(filters: Filters, places: Sequence[Any], choices: Sequence[Choice]) -> list[str]:
    """Draws a list in each place, and gives the condition of each that has something chosen."""
    conditions = []
    for place, (name, label, column, options) in zip(places, choices, strict=True):
        with place:
            if values := filters.some(name, label, options):
                conditions.append(f"coalesce({column}, '{NONE}') in {sql.texts(values)}")
    return conditions
