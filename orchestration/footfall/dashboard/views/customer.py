"""One customer: the summary, the months with their projection, product types, the waterfall and the bridge."""

import streamlit as st

from footfall.dashboard import formats, parts
from footfall.dashboard.address import Address
from footfall.dashboard.filters import Filters
from footfall.dashboard.metrics import metrics_of, select_list
from footfall.dashboard.reports import Query, Reports, Row
from footfall.dashboard.sources import Listed
from footfall.dashboard.tables import Column, Table
from footfall.dashboard.views import sales, sales_charts
from footfall.dashboard.views.sales import Customer, Window

_BRIDGE = {
    "revenue_year_before": "Year before",
    "price_effect": "Price",
    "volume_effect": "Volume",
    "mix_effect": "Mix",
    "new_revenue": "New products",
    "lost_revenue": "Lost products",
    "revenue": "Last 12 months",
}


def show(reports: Reports, filters: Filters) -> None:
    window = sales.window_of(reports)
    customer = sales.select_customer(reports, filters)
    condition, currency = customer.condition, window.currency
    measures = select_list(metrics_of(reports, "customer_monthly").values())
    months = reports.rows(Query.of("monthly_sales", table="customer_monthly", measures=measures, condition=condition))
    periods = sales.period_totals(reports, condition)
    insights = Query(f"from customer_insights where {condition}")
    totals = months[-1] | reports.row(insights.then(select_list(metrics_of(reports, "customer_insights").values())))
    parts.cards(
        [
            *sales.sales_cards(reports, totals, periods.get("L12M", {}), currency),
            _health_card(reports.row(insights)),
            *sales.opportunity_cards(reports, totals, currency),
        ],
        per_row=4,
    )
    left, right = st.columns(2)
    with left:
        projection = reports.rows(Query(f"from customer_projection where {condition} order by pricing_month"))
        sales_charts.monthly(window, months[:-1], projection)
    with right:
        sales.show_periods(reports, filters, periods, currency)
    left, right = st.columns(2)
    with left:
        steps = reports.rows(Query(f"from customer_waterfall where {condition} order by position"))
        sales_charts.waterfall("waterfall", "Price waterfall", str(window), steps, currency)
    _product_types(reports, filters, customer, window)
    # Last, since it reads a whole year of lines.
    with right:
        bridge = reports.row(Query(f"from customer_revenue_bridge where {condition}"))
        steps = [
            {"step": label, "amount": bridge[name], "is_total": name.startswith("revenue")}
            for name, label in _BRIDGE.items()
            if bridge
        ]
        sales_charts.waterfall("bridge", "Revenue bridge", "What changed since the year before", steps, currency)


def _health_card(insights: Row) -> parts.Card:
    if not insights:
        return parts.Card("Health", "Lapsed", "No sales in these 12 months")
    score, trend = (
        formats.written(insights[name], unit)
        for name, unit in (("health_score", "quantity"), ("revenue_trend", "change"))
    )
    about = f"Score {score} · revenue trend {trend} · class {insights['revenue_class']}"
    tone = {"Excellent": "good", "Low": "bad", "Problematic": "bad"}.get(insights["health_class"])
    return parts.Card("Health", insights["health_class"], about, tone=tone)


def _product_types(reports: Reports, filters: Filters, customer: Customer, window: Window) -> None:
    metrics = metrics_of(reports, "customer_monthly")
    query = Query.of(
        "product_types", measures=select_list(metrics.values()), condition=customer.condition, none=sales.NONE
    )

    def portfolio(row: Row) -> Address:
        return Address.of("portfolio", customer=customer.customer_id, type=row["product_type"])

    columns = [
        Column("product_type", "Product type", link=portfolio),
        Column("products", "Products", "count"),
        Column.of(metrics["revenue"], has_bar=True),
        Column("revenue_share", "Share of revenue", "share"),
        *map(Column.of, metrics.named("margin", "margin_share")),
    ]
    threshold = formats.written(100 * reports.workspace.settings.insights.specialty_margin, "quantity")
    about = f"A specialty has a margin of over {threshold}% across all customers."
    with parts.panel("types", "Specialty and commodity", about) as header:
        source = Listed(reports.rows(query))
        Table("types", columns, source, "-revenue", window.currency, when_empty="No sales.").show(filters, header)
