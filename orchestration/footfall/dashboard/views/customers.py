"""Customers, all together: the summary, health and revenue classes, trends, and the largest opportunities."""

import streamlit as st

from footfall.dashboard import formats, parts
from footfall.dashboard.filters import Filters
from footfall.dashboard.metrics import metrics_of, select_list
from footfall.dashboard.reports import Query, Reports
from footfall.dashboard.sources import Queried
from footfall.dashboard.tables import Column, Table
from footfall.dashboard.views import sales, sales_charts
from footfall.dashboard.views.sales import HEALTH_CLASSES, REVENUE_CLASSES, Window
from footfall.storage import sql

_MOST_GROUPS = 1000
_WHO = (
    Column("customer_id", "Customer id", "download"),
    Column("name", "Customer", link=sales.link_to_customer),
    Column("customer_group", "Group"),
)


def show(reports: Reports, filters: Filters) -> None:
    window = sales.window_of(reports)
    conditions = _select(reports, filters, window)
    condition = " and ".join(conditions)
    # Customers who have lapsed have no classes, but they belong in the figures of the year before.
    everyone = Query.of("chosen_customers", condition=condition).text
    is_chosen = "true" if set(conditions) == {"true"} else f"customer_id in ({everyone})"
    chosen = Query(f"select *, coalesce(customer_name, customer_id) as name from customer_insights where {condition}")
    of_months = select_list(metrics_of(reports, "customer_monthly").values())
    months = reports.rows(Query.of("monthly_sales", table="customer_monthly", measures=of_months, condition=is_chosen))
    periods = sales.period_totals(reports, is_chosen)
    opportunities = select_list(metrics_of(reports, "customer_insights").values())
    totals = months[-1] | reports.row(chosen.then(f"count(*) as customers, {opportunities}"))
    parts.cards(
        [
            parts.Card("Customers", f"{totals['customers']:,}", "with sales in these 12 months"),
            *sales.sales_cards(reports, totals, periods.get("L12M", {}), window.currency),
            *sales.opportunity_cards(reports, totals, window.currency),
        ],
        per_row=4,
    )
    if is_chosen == "true":
        _note_sales_without_customer(reports, window)
    left, right = st.columns(2)
    with left:
        sales_charts.monthly(window, months[:-1])
    with right:
        sales.show_periods(reports, filters, periods, window.currency)
    left, right = st.columns(2)
    with left:
        sales.show_classes(reports, filters, chosen, window, "health", HEALTH_CLASSES, "Customers")
    with right:
        sales.show_classes(reports, filters, chosen, window, "class", REVENUE_CLASSES, "Customers")
    _opportunities(reports, filters, chosen, window)
    _trends(reports, filters, chosen, window)


def _select(reports: Reports, filters: Filters, window: Window) -> list[str]:
    title, *columns = st.columns([2.6, 1.7, 1.9, 1.9, 1.4], vertical_alignment="bottom")
    with title:
        parts.heading("Customers", str(window))
    with columns[0]:
        find = filters.text("find", "Search", "Name or id")
    with columns[1]:
        wanted = sql.texts(filters.address.all("group"))
        found = reports.rows(Query.of("customer_groups", none=sales.NONE, wanted=wanted, most=_MOST_GROUPS))
        groups = filters.some("group", "Customer group", sorted(row["name"] for row in found))
    with columns[2]:
        health = filters.some("health", "Health", HEALTH_CLASSES)
    with columns[3]:
        classes = filters.some("class", "Revenue class", REVENUE_CLASSES)
    return [
        sales.containing(find, "customer_id", "customer_name"),
        sales.among("customer_group", groups),
        sales.among("health_class", health),
        sales.among("revenue_class", classes),
    ]


def _note_sales_without_customer(reports: Reports, window: Window) -> None:
    query = Query("select sum(revenue) as revenue from customer_product_monthly where customer_id is null")
    if revenue := reports.row(query)["revenue"]:
        parts.note(f"A further {formats.written(revenue, 'money', window.currency)} of revenue names no customer.")


def _opportunities(reports: Reports, filters: Filters, chosen: Query, window: Window) -> None:
    metrics = metrics_of(reports, "customer_insights").values()
    query = chosen.then(
        f"customer_id, name, customer_group, health_class, health_score, revenue, {select_list(metrics)}",
        "group by all",
    )
    columns = [
        *_WHO,
        Column("health_class", "Health", "badge", sorts_by="health_score"),
        Column("revenue", "Revenue", "money"),
        *(Column.of(metric, has_bar=metric.name == "opportunity") for metric in metrics),
    ]
    source = Queried(reports, query.then(rest="where opportunity > 0"), ["customer_id"])
    about = "What each customer would add in a year by buying as their segment does"
    with parts.panel("opportunities", "Largest opportunities", about) as header:
        table = Table("opportunities", columns, source, "-opportunity", window.currency, 10, "There are none.")
        table.show(filters, header)


def _trends(reports: Reports, filters: Filters, chosen: Query, window: Window) -> None:
    columns = [
        *_WHO,
        Column("revenue_class", "Class", "badge"),
        Column("revenue", "Revenue", "money", has_bar=True),
        Column("margin", "Margin", "money"),
        Column("margin_share", "Margin %", "share"),
        *sales.HEALTH_COLUMNS,
    ]
    source = Queried(reports, chosen, ["customer_id"])
    with parts.panel("customers", "Trends by customer", sales.TRENDS_ABOUT) as header:
        Table("customers", columns, source, "-revenue", window.currency).show(filters, header)
