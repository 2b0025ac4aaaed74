"""Health, revenue class and status: what each class means, and why a customer is in theirs."""

from collections.abc import Mapping

from footfall.analysis.metrics import metrics_of, select_list
from footfall.analysis.reports import Row
from footfall.dashboard import formats, parts
from footfall.dashboard.address import Address
from footfall.dashboard.parts import Card
from footfall.dashboard.reports import Query
from footfall.dashboard.sources import Listed
from footfall.dashboard.tables import Column, Table
from footfall.dashboard.views.sales import SalesPage
from footfall.settings.jobs import Insights
from footfall.storage import sql

UNRATED = "Too little history"
HEALTH_CLASSES = ("Excellent", "Normal", "Low", "Problematic", UNRATED)
REVENUE_CLASSES = ("A", "B", "C", "D")
STATUSES = {
    "Active": "Buying as usual",
    "New": "First bought lately",
    "One-time": "Bought on one day only",
    "Shrinking": "Still buying, but clearly less",
    "At risk": "Silent for far longer than is usual for them",
    "Lapsed": "No purchase in the last 12 months",
}
RATINGS = Query.of("customer_ratings", unrated=sql.text(UNRATED))
HEALTH = Column("health_class", "Health", "badge", sorts_by="health_rank")
_FILTERS = {"health_class": "health", "revenue_class": "class", "status": "status"}
_STEADY_SCORE = 50


def health_meanings(settings: Insights) -> dict[str, str]:
    problematic, normal, excellent = (f"{score:g}" for score in settings.health_thresholds)
    scores = (
        f"over {excellent}",
        f"{normal} to {excellent}",
        f"over {problematic}, under {normal}",
        f"up to {problematic}",
    )
    unrated = f"Sales in fewer than {formats.counted(settings.min_active_months, 'month')}"
    return dict(zip(HEALTH_CLASSES, (*(f"Score {each}" for each in scores), unrated), strict=True))


def revenue_class_meanings(settings: Insights) -> dict[str, str]:
    a, b, c = settings.revenue_class_shares
    meanings = (
        f"The largest, with the first {100 * a:.3g}% of revenue",
        f"The next {100 * (b - a):.3g}% of revenue",
        f"The next {100 * (c - b):.3g}% of revenue",
        f"The smallest, with the last {100 * (1 - c):.3g}% of revenue",
    )
    return dict(zip(REVENUE_CLASSES, meanings, strict=True))


def about_health(page: SalesPage) -> str:
    trends = "trends of revenue and margin" if page.window.has_costs else "trend of revenue"
    return f"The score rates the {trends} from 0 to 100, and {_STEADY_SCORE} is steady."


def note_window(page: SalesPage, figures: str) -> None:
    parts.note(f"{figures} do not follow the period. They are for the 12 months to {page.as_of}.")


def about_trends(page: SalesPage) -> str:
    return (
        f"Sales follow the period. Trends and ratings are always for {page.window.days}. "
        "A trend is the change from month to month, as a share of the average month."
    )


def about_types(page: SalesPage) -> str:
    return (
        f"A specialty has a margin of over {100 * page.settings.specialty_margin:.3g}% across all customers in the "
        "last 12 months, and a commodity has less. A product with no known margin has no type."
    )


def trend_columns(page: SalesPage) -> list[Column]:
    return [
        Column("revenue_trend", "Revenue trend", "change"),
        *page.if_costed(Column("margin_trend", "Margin trend", "change")),
        Column("volume_trend", "Volume trend", "download" if page.window.has_costs else "change"),
        Column("revenue_trend_ytd", "Revenue trend, year to date", "download"),
        *page.if_costed(Column("margin_trend_ytd", "Margin trend, year to date", "download")),
        Column("volume_trend_ytd", "Volume trend, year to date", "download"),
        Column("health_rank", "Health score", "download"),
        HEALTH,
    ]


def show_classes(
    page: SalesPage, rows: Query, column: str, meanings: Mapping[str, str], members: str, about: str = ""
) -> None:
    """Totals for each class, which is a link that filters the page."""
    opportunity = metrics_of(page.reports, "customer_insights")["opportunity"]
    query = Query.of("classes", dict(rows.inputs), rows=rows.text, column=column, measures=select_list([opportunity]))
    totals = {row[column]: row for row in page.reports.rows(query)}
    names = [name for name in {**meanings, **totals} if name in totals]
    found = [{**totals[name], "meaning": meanings.get(name), "position": n} for n, name in enumerate(names)]
    title = formats.title_of(column)

    def filtered(row: Row) -> Address:
        return page.filters.address.changed(**{_FILTERS[column]: row[column]})

    columns = [
        Column(column, title, "badge", filtered, sorts_by="position"),
        Column("members", members, "count"),
        Column("revenue", "Revenue", "money"),
        Column("revenue_share", "Share", "download"),
        Column.of(opportunity),
        Column("meaning", "Means", "prose"),
    ]
    with parts.panel(column, f"By {title.lower()}", f"For {page.window.days}. {about}".strip()) as header:
        Table(column, columns, Listed(found), currency=page.currency).show(page.filters, header)


def health_card(page: SalesPage, rating: Row) -> Card:
    health = rating["health_class"]
    if health is None:
        return Card("Health", "Lapsed", "No sales in the last 12 months")
    if health == UNRATED:
        months = formats.counted(rating["active_months"], "month")
        return Card("Health", health, f"Sales in {months}, and a rating needs {page.settings.min_active_months}")
    score = formats.written(rating["health_score"], "quantity")
    tone = {"Excellent": "good", "Low": "bad", "Problematic": "bad"}.get(health)
    return Card("Health", health, f"Score {score}: {cause_of_health(rating, page.settings.revenue_weight)}", tone=tone)


def cause_of_health(rating: Row, revenue_weight: float) -> str:
    """The trends, with the one first that has pulled the score furthest to where it is."""
    weights = {"revenue": 1.0}
    if rating["margin_score"] is not None:
        weights = {"revenue": revenue_weight, "margin": 1 - revenue_weight}
    direction = 1 if rating["health_score"] > _STEADY_SCORE else -1
    pulls = {
        name: direction * weight * float(rating[f"{name}_score"] - _STEADY_SCORE) for name, weight in weights.items()
    }

    def described(name: str) -> str:
        trend = rating[f"{name}_trend"]
        if trend is None:
            return f"{name} has no trend"
        if rating[f"{name}_score"] == _STEADY_SCORE:
            return f"{name} is steady"
        return f"{name} {'rises' if trend > 0 else 'falls'} by {formats.written(abs(trend), 'share')} a month"

    return ", and ".join(map(described, sorted(pulls, key=lambda name: -pulls[name])))


def status_card(page: SalesPage, rating: Row) -> Card:
    status = rating["status"]
    if status is None:
        return Card("Status", "No purchase", f"Nothing bought up to {page.as_of}")
    silence = f"Last bought on {formats.day(rating['last_purchase_date'])}"
    if rating["usual_gap_days"] is not None:
        gap = round(rating["usual_gap_days"])
        silence += f", usually every {gap:,} days" if gap > 1 else ", usually every day"
    at_stake = f"{page.money(rating['revenue_at_risk'])} a year at stake" if rating["revenue_at_risk"] else ""
    about = ". ".join(filter(None, (STATUSES.get(status), silence, at_stake)))
    return Card("Status", status, about, tone="bad" if at_stake else None)
