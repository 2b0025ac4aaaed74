"""What to do: the customers at risk, the opportunities, and the products to leave out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from footfall.analysis.metrics import Metric, metrics_of, select_list
from footfall.analysis.reports import Reports, Row
from footfall.dashboard import formats, parts
from footfall.dashboard.downloads import as_csv, file_name, offer
from footfall.dashboard.markup import put, tag
from footfall.dashboard.parts import Card
from footfall.dashboard.reports import Query
from footfall.dashboard.sources import Listed, Queried
from footfall.dashboard.tables import Column, Table
from footfall.dashboard.views.sales import Customer, SalesPage, is_published
from footfall.insights.not_goods import exclude_line
from footfall.storage import sql

KINDS = {"pricing": "Pricing", "upsell": "Up-sell", "cross_sell": "Cross-sell"}
_AT_RISK_FIELDS = (
    *("customer_id", "customer_name", "email", "customer_group", "status", "revenue_at_risk", "currency"),
    *("yearly_revenue", "last_purchase_date", "silent_days", "usual_gap_days", "purchase_days", "as_of_date"),
)
_OPPORTUNITY_FIELDS = (
    *("customer_id", "customer_name", "kind", "product_id", "product_name", "opportunity", "currency"),
    *("own_value", "benchmark", "peers", "buyer_share", "uncapped_opportunity", "evidence", "as_of_date"),
)
_PLACES = {"own_value": 4, "benchmark": 4, "buyer_share": 4}
_MOST_OPPORTUNITIES = 200


@dataclass(frozen=True, kw_only=True)
class _Handout(Table):
    """A table whose file is for another program: it has plain headings and more columns, and is always ranked."""

    page: SalesPage
    file: str
    fields: Sequence[str]
    rows: Callable[[Reports], Iterable[Row]]

    def offer_download(self, header: Any, sort: str | None = None) -> None:
        def content() -> bytes:
            shared = {"currency": self.currency, "as_of_date": self.page.window.days.last}
            with self.page.reports.reopened() as reports:
                rows = ([_plain(row | shared, name) for name in self.fields] for row in self.rows(reports))
                return as_csv(self.fields, rows, is_for_import=True)

        with header:
            offer(self.name, self.file, content)


def action_cards(page: SalesPage, rows: Query, *first: Card) -> None:
    """`rows` have the three opportunities."""
    metrics = metrics_of(page.reports, "customer_insights").values()
    totals = page.reports.row(rows.then(f"coalesce(sum(window_revenue), 0) as revenue, {select_list(metrics)}"))
    revenue = totals["revenue"]
    scale = max(abs(revenue), totals["opportunity"])

    def card(metric: Metric) -> Card:
        amount = totals[metric.name]
        has_share = metric.unit == "money" and revenue > 0 and amount is not None
        about = f"{formats.written(amount / revenue, 'share')} of 12 months' revenue" if has_share else ""
        return Card(metric.label, formats.written(amount, metric.unit, page.currency, scale), about)

    parts.cards([*first, *map(card, metrics)])


def risk_card(page: SalesPage, customers: Query) -> Card:
    sums = "coalesce(sum(revenue_at_risk), 0) as revenue, count(*) as customers"
    lapsed = "sum(revenue_at_risk) filter (status = 'Lapsed') as lapsed"
    totals = page.reports.row(customers.then(f"{sums}, {lapsed}", "where revenue_at_risk > 0"))
    about = f"a year, from {formats.counted(totals['customers'], 'customer')}"
    if totals["lapsed"]:
        about += f". {page.money(totals['lapsed'], totals['revenue'])} of it has lapsed."
    return Card("Revenue at stake", page.money(totals["revenue"]), about)


def show_at_risk(page: SalesPage, customers: Query) -> None:
    at_risk = customers.then(rest="where revenue_at_risk > 0")
    columns = [
        Column("name", "Customer", link=page.link_to_customer),
        Column("revenue_at_risk", "Revenue at stake", "money", has_bar=True),
        Column("status", "Status", "badge"),
        Column("last_purchase_date", "Last bought", "label"),
        Column("silent_days", "Days since", "count"),
        Column("usual_gap_days", "Usual days between", "count"),
        page.customer_id,
        Column("customer_group", "Group"),
    ]

    def with_emails(reports: Reports) -> Iterator[Row]:
        tables = (name for name in ("order_items", "orders") if is_published(reports, name))
        sales = " union all ".join(f"select customer_id, email, ordered_at from collection.{name}" for name in tables)
        query = Query.of("customer_emails", dict(at_risk.inputs), customers=at_risk.text, sales=sales)
        return reports.stream(query.then(rest="order by revenue_at_risk desc, customer_id"))

    about = (
        f"As of {page.as_of}. At stake is what a silent customer spent in their last year of buying, or what a "
        "shrinking one's trend loses. The CSV is ready for a CRM, with e-mail addresses where known."
    )
    with parts.panel("at_risk", "Customers at risk", about) as header:
        _Handout(
            "at_risk",
            columns,
            Queried(page.reports, at_risk, ["customer_id"]),
            "-revenue_at_risk",
            page.currency,
            10,
            "Nobody is at risk, shrinking or lapsed.",
            page=page,
            file=file_name("customers at risk", str(page.window.days.last)),
            fields=_AT_RISK_FIELDS,
            rows=with_emails,
        ).show(page.filters, header)


def show_opportunities(page: SalesPage, customer: Customer | None, condition: str, **inputs: Query) -> None:
    """Those of one customer, or else the largest of all. The condition is on the rows of `customer_opportunities`."""
    if customer:
        title, about = "Opportunities", _about_peers(page, customer)
        file = file_name("opportunities", customer.name, customer.customer_id)
    else:
        title, file = "Largest single opportunities", file_name("opportunities")
        about = f"The first {_MOST_OPPORTUNITIES} for {page.window.days}. The CSV has them all."
    who = Column("name", "Customer", link=page.link_to_customer), page.customer_id
    columns = [
        *(() if customer else who),
        Column("product_name", "Product"),
        page.product_id,
        Column("kind_label", "Kind", "label"),
        Column("opportunity", "Opportunity", "money"),
        Column("evidence", "Evidence", "prose", sorts_by="peers"),
    ]
    with parts.panel("advice", title, about) as header:
        with header:
            kind = page.filters.one("kind", "Kind", {"all": "All kinds", **KINDS})
        condition += "" if kind == "all" else f" and kind = {sql.text(kind)}"
        largest = f"order by opportunity desc, customer_id, product_id, kind limit {_MOST_OPPORTUNITIES}"
        every, shown = (Query.of("opportunities", inputs, condition=condition, cut=cut) for cut in ("", largest))
        rows = [_explained(page, row) for row in page.reports.rows(every if customer else shown)]
        _Handout(
            "advice",
            columns,
            Listed(rows),
            "-opportunity",
            page.currency,
            8,
            f"There are none. A product is compared only if {page.settings.min_peers} or more peers buy it.",
            page=page,
            file=file,
            fields=_OPPORTUNITY_FIELDS,
            rows=lambda reports: (_explained(page, row) for row in reports.stream(every)),
        ).show(page.filters, header)


def show_not_goods(page: SalesPage, condition: str = "true", **inputs: Query) -> None:
    text = (
        "select product_id, coalesce(product_name, product_id) as name, revenue from product_insights "
        f"where is_probably_not_goods and {condition} order by abs(revenue) desc, product_id"
    )
    if not (rows := page.reports.rows(Query(text, tuple(inputs.items())))):
        return
    columns = [Column("name", "Product"), page.product_id, Column("revenue", "Revenue", "money")]
    about = (
        f"These look like postage, fees or the like, and have no opportunities. Revenue is from all sales of "
        f"{page.window.days}. To leave them out of every figure, put this line under [insights] in footfall.toml. "
        "If one is what you sell, list its id in the setting goods."
    )
    with parts.panel("not_goods", "Probably not goods", about) as header:
        put(tag("pre", exclude_line(page.settings.exclude, [row["product_id"] for row in rows])), class_="setting")
        Table("not_goods", columns, Listed(rows), currency=page.currency, page_rows=5).show(page.filters, header)


def _about_peers(page: SalesPage, customer: Customer) -> str:
    about = f"What they would add in a year by buying like their peers, from the sales of {page.window.days}."
    if not (own := page.reports.row(Query(f"from customer_insights where {customer.condition}"))):
        return about
    segment = "" if own["segment"] is None else f" in {own['segment']}"
    if own["size_band_to"] is not None:
        same = " and ".join(f"{name} is not distinct from own.{name}" for name in ("segment", "size_band"))
        counted = f"select (select count(*) from customer_insights where {same}) as peers from customer_insights as own"
        peers = page.reports.row(Query(f"{counted} where {customer.condition}"))["peers"]
        low, high = (page.money(own[name], own["size_band_to"]) for name in ("size_band_from", "size_band_to"))
        about += (
            f" Peers are the {peers:,}{segment} who spent {low} to {high}."
            if peers > 1
            else f" No other customer{segment} is of their size."
        )
    return about + (" The amounts are scaled down to stay in proportion to their revenue." if own["is_capped"] else "")


def _explained(page: SalesPage, row: Row) -> Row:
    unit = {"pricing": "price", "upsell": "quantity"}.get(row["kind"], "money")
    own, benchmark = (formats.written(row[name], unit, page.currency) for name in ("own_value", "benchmark"))
    peers = formats.counted(row["peers"], "peer")
    match row["kind"]:
        case "pricing":
            evidence = f"Pays {own}. The median of {peers} is {benchmark}."
        case "upsell":
            evidence = f"Takes {own}. The lower quartile of {peers} is {benchmark}."
        case _:
            evidence = f"Bought by {peers} ({row['buyer_share']:.0%}). Their lower quartile spends {benchmark}."
    return {**row, "kind_label": KINDS.get(row["kind"], row["kind"]), "evidence": evidence}


def _plain(row: Row, name: str) -> object:
    """Importers refuse exponents and long fractions."""
    value = row[name]
    return Decimal(f"{value:.{_PLACES.get(name, 2)}f}") if isinstance(value, float | Decimal) else value
