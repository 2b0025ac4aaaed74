"""Customers, all together: who is at risk, the largest opportunities, the period's sales, and the classes."""

import streamlit as st

from footfall.analysis.metrics import metrics_of, select_list
from footfall.analysis.reports import Reports
from footfall.dashboard import parts
from footfall.dashboard.filters import Filters
from footfall.dashboard.reports import Query
from footfall.dashboard.sources import Queried
from footfall.dashboard.tables import Column, Table
from footfall.dashboard.views import sales, sales_actions, sales_charts, sales_figures, sales_forecast, sales_ratings
from footfall.dashboard.views.sales import SalesPage
from footfall.dashboard.views.sales_ratings import HEALTH_CLASSES, RATINGS, REVENUE_CLASSES, STATUSES
from footfall.dashboard.views.sales_sums import Monthly, Sales
from footfall.storage import sql

_MOST_GROUPS = 1000
_MOST_LINES_UNASKED = 2_000_000
_IS_CHOSEN = "customer_id in (from chosen_ids)"


def show(reports: Reports, filters: Filters) -> None:
    window = sales.window_of(reports)
    condition = _select(reports, filters)
    page = SalesPage.with_period(reports, filters, window)
    chosen = Query(f"from ratings where {condition}", (("ratings", RATINGS),))
    ids = chosen.then("customer_id")
    everyones = Monthly.by_customer().during(page.period)
    sold = everyones.where(_IS_CHOSEN, chosen_ids=ids)
    inputs = (("ratings", RATINGS), ("customer_sales", everyones.by(reports, "customer_id")))
    buyers = Query(f"from ratings inner join customer_sales using (customer_id) where {condition}", inputs)
    months, totals = sold.months(reports)
    expected = chosen.then(
        ", ".join(f"sum({name}) as {name}" for name in ("expected_orders_90d", "expected_revenue_90d"))
    )
    parts.cards(
        [
            sales_figures.count_card(page, "Customers", buyers),
            *sales_figures.sales_cards(page, totals, sold.earlier_totals(reports)),
            sales_forecast.quarter_card(page, reports.row(expected)),
        ]
    )
    if condition == "true":
        _note_sales_without_customer(page, everyones)
    sales_figures.note_missing_costs(page)
    sales_ratings.note_window(page, "Risks, opportunities and classes")
    sales_actions.action_cards(page, chosen, sales_actions.risk_card(page, chosen))
    sales_actions.show_at_risk(page, chosen)
    _opportunities(page, chosen)
    sales_actions.show_opportunities(page, None, _IS_CHOSEN, chosen_ids=ids)
    left, for_bridge = st.columns(2)
    with left:
        sales_charts.monthly(page, months)
    sales_figures.show_summary(page, _IS_CHOSEN, chosen_ids=ids)
    _classes(page, chosen)
    _trends(page, buyers)
    sales_actions.show_not_goods(page)
    # Last, since it reads every customer's products.
    with for_bridge:
        sales_charts.bridge(page, _bridges(page), _IS_CHOSEN, chosen_ids=ids)


def _select(reports: Reports, filters: Filters) -> str:
    title, *columns = st.columns([1.7, 1.7, 1.9, 1.7, 1.7, 1.4], vertical_alignment="bottom")
    with title:
        parts.heading("Customers")
    with columns[0]:
        conditions = [sales.containing(filters.text("find", "Search", "Name or id"), "customer_id", "customer_name")]
    wanted = sql.texts(filters.address.all("group"))
    groups = reports.rows(Query.of("customer_groups", none=sales.NONE, wanted=wanted, most=_MOST_GROUPS))
    choices = [
        ("group", "Customer group", "customer_group", sorted(row["name"] for row in groups)),
        ("status", "Status", "status", list(STATUSES)),
        ("health", "Health", "health_class", HEALTH_CLASSES),
        ("class", "Revenue class", "revenue_class", REVENUE_CLASSES),
    ]
    return " and ".join([*conditions, *sales.select_among(filters, columns[1:], choices)])


def _note_sales_without_customer(page: SalesPage, everyones: Sales) -> None:
    query = everyones.now.then("sum(revenue) as revenue", "where customer_id is null")
    if revenue := page.reports.row(query)["revenue"]:
        parts.note(f"A further {page.money(revenue)} of revenue names no customer.")


def _bridges(page: SalesPage) -> Query | None:
    """None if they would hold up the page, and the reader has not asked for them."""
    is_asked = page.filters.chosen("bridge", ["show"], "")
    periods = (page.period.days, page.period.earlier)
    within = " or ".join(f"(order_date >= '{days.start}' and order_date < '{days.end}')" for days in periods)
    size = Query(f"select coalesce(sum(line_count), 0) as lines from main_internal.int_sales_days where {within}")
    if not is_asked and page.reports.row(size)["lines"] > _MOST_LINES_UNASKED:
        return None
    return Monthly.by_product(page.window.days).during(page.period).bridges(page.reports)


def _opportunities(page: SalesPage, chosen: Query) -> None:
    metrics = metrics_of(page.reports, "customer_insights").values()
    keys = "customer_id, name, customer_group, health_class, health_rank, window_revenue"
    query = chosen.then(f"{keys}, {select_list(metrics)}", "group by all")
    total_first = sorted(metrics, key=lambda metric: metric.name != "opportunity")
    columns = [
        Column("name", "Customer", link=page.link_to_customer),
        *(Column.of(metric, has_bar=metric.name == "opportunity") for metric in total_first),
        Column("window_revenue", "Revenue", "money"),
        sales_ratings.HEALTH,
        page.customer_id,
        Column("customer_group", "Group"),
    ]
    source = Queried(page.reports, query.then(rest="where opportunity > 0"), ["customer_id"])
    about = (
        f"What each would add in a year by buying like their peers, from the sales of {page.window.days}. "
        "Peers are customers of the same segment and about the same size."
    )
    with parts.panel("opportunities", "Opportunities by customer", about) as header:
        table = Table("opportunities", columns, source, "-opportunity", page.currency, 10, "There are none.")
        table.show(page.filters, header)


def _classes(page: SalesPage, chosen: Query) -> None:
    left, right = st.columns(2)
    with left:
        sales_ratings.show_classes(page, chosen, "status", STATUSES, "Customers")
    with right:
        meanings = sales_ratings.health_meanings(page.settings)
        sales_ratings.show_classes(
            page, chosen, "health_class", meanings, "Customers", sales_ratings.about_health(page)
        )
    left, right = st.columns(2)
    with left:
        meanings = sales_ratings.revenue_class_meanings(page.settings)
        sales_ratings.show_classes(page, chosen, "revenue_class", meanings, "Customers")
    with right:
        sales_forecast.show_backtest(page)


def _trends(page: SalesPage, buyers: Query) -> None:
    columns = [
        Column("name", "Customer", link=page.link_to_customer),
        *sales_figures.sales_columns(page, margin_unit="download"),
        *sales_ratings.trend_columns(page),
        Column("status", "Status", "badge"),
        Column("revenue_class", "Class", "badge"),
        page.customer_id,
        Column("customer_group", "Group"),
        Column("expected_revenue_90d", "Expected in 90 days", "download"),
        Column("expected_revenue_12m", "Expected in 12 months", "download"),
    ]
    source = Queried(page.reports, buyers.then(rest="where has_sales"), ["customer_id"])
    with parts.panel("customers", "Sales and trends by customer", sales_ratings.about_trends(page)) as header:
        Table("customers", columns, source, "-revenue", page.currency).show(page.filters, header)
