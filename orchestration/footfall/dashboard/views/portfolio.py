"""One customer's products: their health and trends, and the pricing, up-sell and cross-sell opportunities."""

import streamlit as st

from footfall.dashboard import parts
from footfall.dashboard.filters import Filters
from footfall.dashboard.metrics import metrics_of, select_list
from footfall.dashboard.reports import Query, Reports
from footfall.dashboard.sources import Queried
from footfall.dashboard.tables import Column, Table
from footfall.dashboard.views import sales, sales_charts
from footfall.dashboard.views.sales import NONE, Window

_NOT_BOUGHT = "Not bought"
_HEALTH = (*sales.HEALTH_CLASSES, _NOT_BOUGHT)
_WHAT = (Column("product_id", "Product id", "download"), Column("name", "Product"))


def show(reports: Reports, filters: Filters) -> None:
    window = sales.window_of(reports)
    customer = sales.select_customer(reports, filters)
    products = Query.of("portfolio", condition=customer.condition, not_bought=_NOT_BOUGHT, none=NONE)
    # Everything below reads this one query, so a filter reaches every figure.
    inputs = {"products": products, "lines": Query(f"from customer_product_monthly where {customer.condition}")}
    chosen = Query(f"from products where {_select(reports, filters, products)}", tuple(inputs.items()))
    months = reports.rows(
        Query.of(
            "monthly_sales",
            inputs,
            table=f"lines semi join ({chosen.text}) as kept on lines.product_id is not distinct from kept.product_id",
            measures=select_list(metrics_of(reports, "customer_monthly").values()),
            condition="true",
        )
    )
    opportunities = metrics_of(reports, "customer_insights")
    totals = months[-1] | reports.row(chosen.then(f"count(revenue) as products, {select_list(opportunities.values())}"))
    parts.cards(
        [
            parts.Card("Products", f"{totals['products']:,}", str(window)),
            *sales.sales_cards(reports, totals, {}, window.currency),
            *sales.opportunity_cards(reports, totals, window.currency),
        ],
        per_row=4,
    )
    left, right = st.columns(2)
    with left:
        sales_charts.monthly(window, months[:-1])
    with right:
        sales.show_classes(reports, filters, chosen, window, "health", _HEALTH, "Products")
    _opportunities(reports, filters, chosen, window)
    columns = [
        *_WHAT,
        Column("category", "Category"),
        Column("product_type", "Type", "label"),
        Column("revenue", "Revenue", "money", has_bar=True),
        Column("margin", "Margin", "download"),
        Column("margin_share", "Margin %", "share"),
        Column("quantity", "Quantity", "quantity"),
        *sales.HEALTH_COLUMNS,
    ]
    source = Queried(reports, chosen.then(rest="where revenue is not null"), ["product_id"])
    with parts.panel("products", "Trends by product", sales.TRENDS_ABOUT) as header:
        Table("products", columns, source, "-revenue", window.currency).show(filters, header)


def _select(reports: Reports, filters: Filters, products: Query) -> str:
    def values_of(column: str) -> list[str]:
        query = Query(f"select distinct {column} from products order by all", (("products", products),))
        return [row[column] for row in reports.rows(query)]

    search, *columns = st.columns(5)
    with search:
        conditions = [sales.containing(filters.text("product", "Product", "Name or id"), "product_id", "name")]
    # What was chosen for another customer stays a choice, even if this one has nothing of the kind.
    categories = sorted({*values_of("category"), *filters.address.all("category")})
    choices = [
        ("category", "Category", "category", categories),
        ("type", "Product type", "product_type", ["Specialty", "Commodity", NONE]),
        ("class", "Revenue class", "revenue_class", sales.REVENUE_CLASSES),
        ("health", "Health", "health_class", _HEALTH),
    ]
    for place, (name, label, column, options) in zip(columns, choices, strict=True):
        with place:
            conditions.append(sales.among(column, filters.some(name, label, options)))
    return " and ".join(conditions)


def _opportunities(reports: Reports, filters: Filters, chosen: Query, window: Window) -> None:
    def show_one(name: str, title: str, about: str, *columns: Column) -> None:
        amount = Column(f"{name}_opportunity", "Opportunity", "money", has_bar=True)
        source = Queried(reports, chosen.then(rest=f"where {amount.name} > 0"), ["product_id"])
        table = Table(name, [*_WHAT, *columns, amount], source, f"-{amount.name}", window.currency, 6, "There is none.")
        with parts.panel(name, title, about) as header:
            table.show(filters, header)

    quantity = Column("quantity", "Quantity", "quantity")
    prices = Column("unit_price", "Own price", "price"), Column("segment_unit_price", "Segment's price", "price")
    show_one(
        "pricing",
        "Pricing",
        "Products bought for less than the segment pays",
        Column("category", "Category"),
        Column("revenue", "Revenue", "money"),
        Column("margin_share", "Margin %", "share"),
        quantity,
        *prices,
    )
    left, right = st.columns(2)
    with left:
        median = Column("median_quantity", "Segment's median", "quantity")
        show_one("upsell", "Up-sell", "Products of which the segment's buyers take more", quantity, median)
    with right:
        share = Column("buyer_share", "Bought by", "share")
        show_one(
            "cross_sell",
            "Cross-sell",
            "Products that the segment buys and this customer does not",
            Column("category", "Category"),
            share,
        )
