"""Marketing: what each channel and campaign cost and earned, under any attribution model."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import streamlit as st

from footfall.analysis.dimensions import NONE
from footfall.analysis.marketing import MARKETING, MODELS, USUAL_MODEL, marketing_figures, needs_spend, unknown_to_spend
from footfall.analysis.metrics import Metrics, metrics_of
from footfall.analysis.reports import Query, Reports, Row
from footfall.analysis.selection import Extent, Selection, extent_of
from footfall.dashboard import charts, formats, parts
from footfall.dashboard.address import Address
from footfall.dashboard.filters import Filters
from footfall.dashboard.sources import Queried
from footfall.dashboard.tables import Column, Table
from footfall.dashboard.views import chips
from footfall.dashboard.views.visits import choose_visits
from footfall.storage import sql

NO_MARKETING = (
    "No visits, sales or ad spend yet",
    "Load all three, and this page shows what each channel and campaign earns. Any one of them is a start.",
    "footfall ingest events FILE",
    "footfall ingest order_items FILE",
    "footfall ingest ad_spend FILE",
    "footfall run",
)
_HEADLINES = "spend revenue margin margin_after_spend return_on_spend orders new_customers cost_per_new_customer"
_COLUMNS = (
    "visits spend orders revenue margin costed_share return_on_spend margin_after_spend new_customers "
    "cost_per_new_customer"
)
_COMPARED = "revenue margin orders new_customers return_on_spend margin_after_spend cost_per_new_customer"
_LEVELS = {"channel": "By channel", "campaign": "By campaign"}
_MOST_BARS, _MOST_NAMED = 8, 3


@dataclass(frozen=True)
class View:
    """What the reader has chosen, and the metrics that can be given for it."""

    reports: Reports
    filters: Filters
    selection: Selection
    model: str
    metrics: Metrics
    currency: str | None

    def named(self, names: str) -> list[str]:
        return [name for name in names.split() if name in self.metrics]

    def figures(self, *by: str, selection: Selection | None = None) -> Query:
        return marketing_figures(self.reports, selection or self.selection, self.model, [*self.metrics.values()], by)

    def written(self, row: Row, name: str) -> str:
        return formats.written(row[name], self.metrics[name].unit, self.currency)

    def name_columns(self, keys: list[str]) -> list[Column]:
        def narrowed(row: Row) -> Address:
            chosen = replace(
                self.selection, conditions=self.selection.narrowed(self.reports, "channel", row["channel"])
            )
            return chips.narrowed_to(self.reports, self.filters, chosen, keys[0], row[keys[0]])

        return [Column(key, chips.label_of(key), link=narrowed if key == keys[0] else None) for key in keys]


def show(reports: Reports, filters: Filters) -> None:
    today = reports.workspace.today()
    loaded = reports.row(Query.of("marketing_loaded", today=today, model=USUAL_MODEL)) if reports.has(MARKETING) else {}
    if not loaded.get("first_date"):
        raise parts.NothingToShowError(*NO_MARKETING)
    days = {name: loaded[name] for name in ("first_date", "newest_date")}
    extent = replace(extent_of(reports) or Extent(today, today, today), **days)
    selection = choose_visits(reports, filters, "Marketing", compares=True, extent=extent)
    with st.container(width=220):
        model = filters.one("model", "Attribution model", MODELS, USUAL_MODEL)
    has_spend = loaded["has_spend"] and not unknown_to_spend(selection)
    metrics = Metrics(
        {n: each for n, each in metrics_of(reports, MARKETING).items() if has_spend or not needs_spend(each)}
    )
    view = View(reports, filters, selection, model, metrics, reports.workspace.settings.currency or loaded["currency"])
    if lines := [*_missing(loaded), *(_left_out_spend(view) if loaded["has_spend"] else ())]:
        parts.notice(*lines)
    _headlines(view, extent)
    if has_spend:
        _spend(view, loaded)
    level = _breakdown(view)
    if loaded["has_touches"]:
        _models(view, level)


def _missing(loaded: Row) -> Iterator[str]:
    if not loaded["has_visits"]:
        yield "There are no visits to credit orders to. Load them with `footfall ingest events FILE`."
    if not loaded["has_sales"]:
        yield "There are no sales yet. Load them with `footfall ingest order_items FILE`."
    if loaded["has_visits"] and loaded["has_sales"] and not loaded["has_touches"]:
        yield (
            "No order is tied to a visit. Send the order's id as order_id with the event of the purchase, "
            "or the customer's id as contact_id."
        )
    if loaded["has_sales"] and not loaded["has_costs"]:
        yield (
            "No sale has a cost, so the margin is unknown. Send cost with the lines, "
            "or unit_cost with `footfall ingest products FILE`."
        )
    if not loaded["has_spend"]:
        yield "To see the return on your advertising, load what it cost with `footfall ingest ad_spend FILE`."


def _left_out_spend(view: View) -> list[str]:
    if unknown := unknown_to_spend(view.selection):
        names = " or ".join(chips.label_of(name).lower() for name in unknown)
        return [f"Spend cannot be split by {names}, so it is not shown, nor is the return on it."]
    waiting = f"fct_ad_spend where spend is null and {view.selection.dates('spend_date')}"
    rows = view.reports.rows(
        Query(f"select source_currency, sum(source_spend) as spend from {waiting} group by all order by all")
    )
    amounts = " and ".join(formats.written(row["spend"], "money", row["source_currency"]) for row in rows)
    remedy = "Load rates with `footfall ingest exchange_rates FILE`."
    return (
        [f"Spend of {amounts} has no exchange rate and is left out, so the return looks too good. {remedy}"]
        if rows
        else []
    )


def _headlines(view: View, extent: Extent) -> None:
    totals, pair = view.reports.row(view.figures()), view.selection.compared
    is_comparable = pair and pair[1].start >= extent.first_date
    now, before = (
        (view.reports.row(view.figures(selection=each)) for each in pair) if pair and is_comparable else ({}, {})
    )
    cards = []
    for metric in view.metrics.named(*view.named(_HEADLINES)):
        card = parts.compared(metric, now.get(metric.name), before.get(metric.name), view.currency)
        cards.append(replace(card, value=view.written(totals, metric.name)))
        if metric.name == "margin":
            cards.append(
                parts.Card(view.metrics["costed_share"].label, view.written(totals, "costed_share"), "of the revenue")
            )
    parts.cards(cards, per_row=5)
    if unknown_to_spend(view.selection):
        parts.note("These figures have only the credit of the visits that match, and no orders without a visit.")


def _spend(view: View, loaded: Row) -> None:
    """The totals set all revenue against the spend. This is the part of it that the advertised campaigns brought."""
    rows = _advertised(view)
    if not rows:
        parts.note("There is no spend for these dates and filters.")
        return
    earned = "margin" if loaded["has_costs"] else "revenue"
    sums = {name: sum(float(row[name] or 0) for row in rows) for name in ("spend", "revenue", "margin")}
    margin = f" and a margin of {view.written(sums, 'margin')}" if any(row["margin"] for row in rows) else ""
    about = (
        f"The totals above count all sales. The campaigns with spend brought {view.written(sums, 'revenue')}{margin}, "
        f"for {view.written(sums, 'spend')}."
    )
    with parts.panel("spend", "Largest spend" if rows[_MOST_BARS:] else "Spend", about):
        shown = rows[:_MOST_BARS]
        names = [row["name"] for row in shown]
        labels = charts.labels(names, 28)

        def bars(name: str, colour: str) -> charts.Trace:
            label = view.metrics[name].label
            texts = [f"{label}: <b>{charts.plain(view.written(row, name))}</b>" for row in shown]
            x, y = [row[name] and float(row[name]) for row in shown], [labels[each] for each in names]
            return {
                "type": "bar",
                "orientation": "h",
                "name": label,
                "x": x,
                "y": y,
                "marker": {"color": colour},
                **charts.hover(texts),
            }

        axis = charts.value_axis("money", view.currency) | {"showgrid": True}
        traces = [bars("spend", charts.ACCENT), bars(earned, charts.MAIN)]
        charts.show(
            "spend",
            traces,
            70 + 38 * len(shown),
            xaxis=axis,
            yaxis={"autorange": "reversed", "showgrid": False, "type": "category"},
        )
        if loaded["has_visits"] and (unmatched := [row for row in rows if not row["visits"]]):
            named = ", ".join(row["name"] for row in unmatched[:_MOST_NAMED])
            more = f" and {len(unmatched) - _MOST_NAMED:,} more" if unmatched[_MOST_NAMED:] else ""
            parts.note(
                f"No visit in these dates matches the spend on {named}{more}. "
                "If the visits have another channel or campaign name, give the spend the same."
            )


def _advertised(view: View) -> list[Row]:
    """The campaigns with spend, the most first. Spend that names no campaign is set against its whole channel."""
    campaigns, channels = (
        view.reports.rows(view.figures(*by).then(rest="where spend <> 0")) for by in (_keys("campaign"), ["channel"])
    )
    whole = {row["channel"] for row in campaigns if row["campaign"] == NONE}
    rows = [
        *({**row, "name": f"{row['campaign']} ({row['channel']})"} for row in campaigns if row["channel"] not in whole),
        *({**row, "name": f"all of {row['channel']}"} for row in channels if row["channel"] in whole),
    ]
    return sorted(rows, key=lambda row: (-row["spend"], row["name"]))


def _keys(level: str) -> list[str]:
    return ["campaign", "channel"] if level == "campaign" else ["channel"]


def _breakdown(view: View) -> str:
    with parts.panel("marketing", "Channels and campaigns", "Choose a row to filter on it.") as header:
        with header:
            has_channel = any((each.name, each.operator) == ("channel", "=") for each in view.selection.conditions)
            level = view.filters.one(
                "level", "Rows", _LEVELS, "campaign" if has_channel else "channel", ["marketing_sort", "models_sort"]
            )
        keys = _keys(level)
        figures = [Column.of(each, each.name == "revenue") for each in view.metrics.named(*view.named(_COLUMNS))]
        source = Queried(view.reports, view.figures(*keys), keys)
        Table("marketing", [*view.name_columns(keys), *figures], source, "-revenue", view.currency).show(
            view.filters, header
        )
    return level


def _models(view: View, level: str) -> None:
    about = "Where a row differs much from model to model, it begins purchases or ends them, but not both."
    with parts.panel("models", "The models side by side", about) as header:
        with header:
            options = {name: view.metrics[name].label for name in view.named(_COMPARED)}
            metric = view.metrics[view.filters.one("models_of", "Metric", options)]
        keys = _keys(level)
        each = marketing_figures(view.reports, view.selection, None, [metric], [*keys, "model"])
        # A model that gives a row no credit may have no row for it.
        absent = "0" if metric.unit in ("money", "quantity") else "null"
        cells = ", ".join(
            f"if(bool_or(model = '{name}'), min({sql.name(metric.name)}) filter (model = '{name}'), {absent}) as {name}"
            for name in MODELS
        )
        source = Queried(view.reports, each.then(f"{', '.join(keys)}, {cells}", "group by all"), keys)
        columns = [*view.name_columns(keys), *(Column(name, label, metric.unit) for name, label in MODELS.items())]
        Table("models", columns, source, f"-{view.model}", view.currency).show(view.filters, header)
