"""One customer's products: the opportunities, the period's sales, and each product's health and trends."""

import streamlit as st

from footfall.analysis.reports import Reports
from footfall.dashboard import parts
from footfall.dashboard.filters import Filters
from footfall.dashboard.reports import Query
from footfall.dashboard.sources import Queried
from footfall.dashboard.tables import Column, Table
from footfall.dashboard.views import sales, sales_actions, sales_charts, sales_figures, sales_ratings
from footfall.dashboard.views.sales import NONE, Customer, SalesPage
from footfall.dashboard.views.sales_sums import Monthly, Sales
from footfall.storage import sql

_NOT_BOUGHT = "Not bought"
_IS_CHOSEN = "exists (from chosen_ids where chosen_ids.product_id is not distinct from sales.product_id)"


def show(reports: Reports, filters: Filters) -> None:
    window = sales.window_of(reports)
    customer = sales.select_customer(reports, filters)
    page = SalesPage.with_period(reports, filters, window)
    everything = Monthly.by_product(window.days, customer.condition).during(page.period)
    products = _products(reports, customer, everything)
    # Everything below reads this one query, so a filter reaches every figure.
    chosen = Query(f"from portfolio where {_select(page, products)}", (("portfolio", products),))
    ids = chosen.then("product_id")
    sold = everything.where(_IS_CHOSEN, chosen_ids=ids)
    months, totals = sold.months(reports)
    cards = sales_figures.sales_cards(page, totals, sold.earlier_totals(reports))
    parts.cards([sales_figures.count_card(page, "Products", chosen), *cards])
    sales_figures.note_missing_costs(page)
    sales_ratings.note_window(page, "Opportunities, health and classes")
    sales_actions.action_cards(page, chosen)
    sales_actions.show_opportunities(page, customer, f"{customer.condition} and {_IS_CHOSEN}", chosen_ids=ids)
    left, right = st.columns(2)
    with left:
        sales_charts.monthly(page, months)
    with right:
        sales_charts.bridge(page, sold.bridges(reports))
    _trends(page, chosen)
    meanings = {**sales_ratings.health_meanings(page.settings), _NOT_BOUGHT: "No sales in these 12 months"}
    left, right = st.columns(2)
    with left:
        sales_ratings.show_classes(page, chosen, "health_class", meanings, "Products", sales_ratings.about_health(page))
    with right:
        meanings = sales_ratings.revenue_class_meanings(page.settings)
        about = "Products are ranked by their sales to all customers."
        sales_ratings.show_classes(page, chosen, "revenue_class", meanings, "Products", about)
    sales_actions.show_not_goods(page, "product_id in (from chosen_ids)", chosen_ids=ids)


def _products(reports: Reports, customer: Customer, sold: Sales) -> Query:
    records = "select product_id, product_name, category from "
    records += "collection.products" if sales.is_published(reports, "products") else "product_insights"
    inputs = {
        "product_sales": sold.by(reports, "product_id"),
        "product_health": Query(f"from customer_product_insights where {customer.condition}"),
        "product_names": Query.of("product_names", records=records),
    }
    words = {"none": NONE, "not_bought": _NOT_BOUGHT, "unrated": sales_ratings.UNRATED}
    return Query.of("portfolio", inputs, condition=customer.condition, **{k: sql.text(v) for k, v in words.items()})


def _select(page: SalesPage, products: Query) -> str:
    filters = page.filters
    found = page.reports.rows(Query("select distinct category from portfolio", (("portfolio", products),)))
    # What was chosen for another customer stays a choice, even if this one has nothing of the kind.
    categories = sorted({*(row["category"] for row in found), *filters.address.all("category")})
    types = ("type", "Product type", "product_type", ["Specialty", "Commodity", NONE])
    choices = [
        ("category", "Category", "category", categories),
        *([types] if page.window.has_costs else []),
        ("class", "Revenue class", "revenue_class", sales_ratings.REVENUE_CLASSES),
        ("health", "Health", "health_class", (*sales_ratings.HEALTH_CLASSES, _NOT_BOUGHT)),
    ]
    search, *columns = st.columns(1 + len(choices))
    with search:
        found_by = sales.containing(filters.text("product", "Product", "Name or id"), "product_id", "name")
    return " and ".join([found_by, *sales.select_among(filters, columns, choices)])


def _trends(page: SalesPage, chosen: Query) -> None:
    has_categories = page.reports.rows(chosen.then("category", f"where category <> {sql.text(NONE)} limit 1"))
    columns = [
        Column("name", "Product"),
        *sales_figures.sales_columns(page, margin_unit="download"),
        Column("quantity", "Quantity", "quantity"),
        *sales_ratings.trend_columns(page),
        page.product_id,
        Column("category", "Category", "text" if has_categories else "download"),
        *page.if_costed(Column("product_type", "Type", "label")),
    ]
    source = Queried(page.reports, chosen.then(rest="where has_sales"), ["product_id"])
    about = sales_ratings.about_trends(page) + (f" {sales_ratings.about_types(page)}" if page.window.has_costs else "")
    with parts.panel("products", "Sales and trends by product", about) as header:
        Table("products", columns, source, "-revenue", page.currency).show(page.filters, header)
