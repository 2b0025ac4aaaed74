"""One customer: their status and opportunities, the period's sales, and what has changed."""

import streamlit as st

from footfall.analysis.reports import Reports, Row
from footfall.dashboard import formats, parts
from footfall.dashboard.address import Address
from footfall.dashboard.filters import Filters
from footfall.dashboard.reports import Query
from footfall.dashboard.sources import Listed
from footfall.dashboard.tables import Column, Table
from footfall.dashboard.views import (
    sales,
    sales_actions,
    sales_charts,
    sales_figures,
    sales_forecast,
    sales_ratings,
    timeline,
)
from footfall.dashboard.views.sales import Customer, SalesPage
from footfall.dashboard.views.sales_sums import Monthly, Sales, lines_of, measures, published_query, sales_metrics
from footfall.storage import sql


def show(reports: Reports, filters: Filters) -> None:
    window = sales.window_of(reports)
    customer = sales.select_customer(reports, filters)
    page = SalesPage.with_period(reports, filters, window)
    own = sales_ratings.RATINGS.then(rest=f"where {customer.condition}")
    rating = reports.row(own)
    sold = Monthly.by_customer(customer.condition).during(page.period)
    months, totals = sold.months(reports)
    parts.cards([*sales_figures.sales_cards(page, totals, sold.earlier_totals(reports)), _class_card(page, rating)])
    sales_figures.note_missing_costs(page)
    sales_ratings.note_window(page, "Class, status, health, forecast and opportunities")
    parts.cards(
        [
            sales_ratings.status_card(page, rating),
            sales_ratings.health_card(page, rating),
            *sales_forecast.expected_cards(page, rating),
        ]
    )
    if any(rating[f"{kind}_opportunity"] for kind in sales_actions.KINDS):
        sales_actions.action_cards(page, own)
    sales_actions.show_opportunities(page, customer, customer.condition)
    left, for_bridge = st.columns(2)
    with left:
        _months(page, customer, months)
    sales_figures.show_summary(page, customer.condition)
    # These come last, since they may have to read lines.
    products = Monthly.by_product(window.days, customer.condition).during(page.period)
    with for_bridge:
        sales_charts.bridge(page, products.bridges(reports))
    left, right = st.columns(2) if window.has_costs else (st.container(), None)
    with left:
        _waterfall(page, customer, totals)
    if right:
        with right:
            _product_types(page, customer, products)
    timeline.show(reports, filters, customer.customer_id)


def _class_card(page: SalesPage, rating: Row) -> parts.Card:
    meanings = sales_ratings.revenue_class_meanings(page.settings)
    about = meanings.get(rating["revenue_class"], "No sales in the last 12 months")
    return parts.Card("Revenue class", rating["revenue_class"] or formats.UNKNOWN, about)


def _months(page: SalesPage, customer: Customer, months: list[Row]) -> None:
    if page.period.days.end < page.window.days.end:
        sales_charts.monthly(page, months)
        return
    projection = page.reports.rows(Query(f"from customer_projection where {customer.condition} order by pricing_month"))
    sales_charts.monthly(page, months, projection, sales_forecast.backtest_in_brief(page))


def _waterfall(page: SalesPage, customer: Customer, totals: Row) -> None:
    if page.period.days == page.window.days:
        steps = f"from customer_waterfall where {customer.condition}"
    else:
        rule = published_query(page.reports, "price_waterfall")
        steps = f"with sales as ({lines_of(page.period.days, customer.condition)}) from ({rule})"
    known = sales_figures.cost_known(totals["costed_share"]) if page.window.has_costs else ""
    about = " · ".join(filter(None, (str(page.period.days), known)))
    sales_charts.waterfall(page, page.reports.rows(Query(f"{steps} order by position")), about)


def _product_types(page: SalesPage, customer: Customer, products: Sales) -> None:
    metrics = sales_metrics(page.reports)
    query = products.query("product_types", measures=measures(page.reports), none=sql.text(sales.NONE))

    def portfolio(row: Row) -> Address:
        return page.link("portfolio", customer=customer.customer_id, type=row["product_type"])

    columns = [
        Column("product_type", "Product type", "label", portfolio),
        Column("products", "Products", "count"),
        Column.of(metrics["revenue"]),
        Column("revenue_share", "Share of revenue", "share"),
        *map(Column.of, metrics.named("margin", "margin_share")),
        sales_figures.COSTED_SHARE,
    ]
    with parts.panel("types", "Specialty and commodity", sales_ratings.about_types(page)) as header:
        table = Table(
            "types", columns, Listed(page.reports.rows(query)), "-revenue", page.currency, when_empty="No sales."
        )
        table.show(page.filters, header)
