"""Marketing: what each channel and campaign cost and earned, under any attribution model."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import streamlit as st

from footfall.analysis.comparison import caveats
from footfall.analysis.left_out import LOAD_RATES, sales_without_rate, spend_without_rate
from footfall.analysis.marketing import (
    MARKETING,
    MODELS,
    USUAL_MODEL,
    advertised,
    loaded_for_marketing,
    marketing_extent,
    marketing_figures,
    needs_spend,
    unknown_to_spend,
)
from footfall.analysis.metrics import Metrics, metrics_of, select_list
from footfall.analysis.reports import Query, Reports, Row
from footfall.analysis.selection import Extent, Selection
from footfall.dashboard import charts, formats, parts
from footfall.dashboard.address import Address
from footfall.dashboard.filters import Filters
from footfall.dashboard.sources import Queried
from footfall.dashboard.tables import Column, Table
from footfall.dashboard.views import changes, chips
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
_HEADLINES = "revenue orders margin spend margin_after_spend new_customers cost_per_new_customer"
_OF_ADS = {
    "revenue": "Their revenue",
    "margin": "Their margin",
    "return_on_spend": "Their return on spend",
    "margin_after_spend": "Their margin after spend",
}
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
    loaded, extent = loaded_for_marketing(reports), marketing_extent(reports)
    if extent is None:
        raise parts.NothingToShowError(*NO_MARKETING)
    selection = choose_visits(reports, filters, "Marketing", compares=True, extent=extent)
    with st.container(width=220):
        model = filters.one("model", "Attribution model", MODELS, USUAL_MODEL)
    has_spend = loaded["has_spend"] and not unknown_to_spend(selection)
    metrics = Metrics(
        {n: each for n, each in metrics_of(reports, MARKETING).items() if has_spend or not needs_spend(each)}
    )
    view = View(reports, filters, selection, model, metrics, reports.workspace.settings.currency or loaded["currency"])
    if lines := [*_missing(loaded), *(_left_out_spend(view) if loaded["has_spend"] else ()), *_left_out_sales(view)]:
        parts.notice(*lines)
    _headlines(view, extent)
    if has_spend:
        _spend(view, loaded)
    level = _breakdown(view)
    if loaded["has_touches"]:
        _models(view, level)
        changes.show(reports, filters, selection, "revenue", model)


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
    amounts = _listed(spend_without_rate(view.reports, view.selection))
    sentence = f"Spend of {amounts} has no exchange rate and is left out, so the return looks too good. {LOAD_RATES}."
    return [sentence] if amounts else []


def _left_out_sales(view: View) -> list[str]:
    amounts = _listed(sales_without_rate(view.reports, view.selection))
    return [f"Revenue of {amounts} has no exchange rate and is left out. {LOAD_RATES}."] if amounts else []


def _listed(totals: list[Row]) -> str:
    return " and ".join(formats.written(row["amount"], "money", row["currency"]) for row in totals)


def _headlines(view: View, extent: Extent) -> None:
    totals, pair = view.reports.row(view.figures()), view.selection.compared
    is_comparable = pair and pair[1].start >= extent.first_date
    now, before = (
        (view.reports.row(view.figures(selection=each)) for each in pair) if pair and is_comparable else ({}, {})
    )
    cards = []
    for metric in view.metrics.named(*view.named(_HEADLINES)):
        card = parts.compared(metric, now.get(metric.name), before.get(metric.name), view.currency)
        # More spend is neither good nor bad in itself.
        tone = None if metric.name == "spend" or any(caveats(view.selection, extent)) else card.tone
        cards.append(replace(card, value=view.written(totals, metric.name), tone=tone))
        if metric.name == "margin":
            cards.append(
                parts.Card(view.metrics["costed_share"].label, view.written(totals, "costed_share"), "of the revenue")
            )
    parts.cards(cards, per_row=4 if len(cards) > 5 else None)
    if unknown_to_spend(view.selection):
        parts.note("These figures have only the credit of the visits that match, and no orders without a visit.")


def _spend(view: View, loaded: Row) -> None:
    """Sales that no advertising touched would flatter the return, so this has only the campaigns with spend."""
    campaigns, measures = advertised(view.reports, view.selection, view.model), select_list(view.metrics.values())
    rows = view.reports.rows(
        campaigns.then(f"name, {measures}", "group by name").then(rest="order by spend desc, name")
    )
    if not rows:
        parts.note("There is no spend for these dates and filters.")
        return
    totals, of_all = view.reports.row(campaigns.then(measures)), view.reports.row(view.figures())
    about = (
        f"Counting all sales, with or without an ad, the return on spend is {view.written(of_all, 'return_on_spend')}."
    )
    with parts.panel("spend", "Campaigns with spend", about):
        parts.cards([parts.Card(label, view.written(totals, name)) for name, label in _OF_ADS.items()])
        _bars(view, rows[:_MOST_BARS], "margin" if loaded["has_costs"] else "revenue")
        if rows[_MOST_BARS:]:
            parts.note(f"The chart has the {_MOST_BARS} of {len(rows):,} campaigns with the most spend.")
        if loaded["has_visits"] and (unmatched := [row["name"] for row in rows if not row["visits"]]):
            more = f" and {len(unmatched) - _MOST_NAMED:,} more" if unmatched[_MOST_NAMED:] else ""
            parts.note(
                f"No visit in these dates matches the spend on {', '.join(unmatched[:_MOST_NAMED])}{more}. "
                "If the visits have another channel or campaign name, give the spend the same."
            )


def _bars(view: View, rows: list[Row], earned: str) -> None:
    labels = charts.labels([row["name"] for row in rows], 28)

    def bars(name: str, colour: str) -> charts.Trace:
        label = view.metrics[name].label
        texts = [f"{label}: <b>{charts.plain(view.written(row, name))}</b>" for row in rows]
        points = {"x": [float(row[name] or 0) for row in rows], "y": [labels[row["name"]] for row in rows]}
        return {"type": "bar", "orientation": "h", "name": label, "marker_color": colour} | points | charts.hover(texts)

    amounts = charts.value_axis("money", view.currency) | {"showgrid": True}
    names = {"autorange": "reversed", "showgrid": False, "type": "category"}
    traces = [bars("spend", charts.ACCENT), bars(earned, charts.MAIN)]
    charts.show("spend", traces, 70 + 38 * len(rows), xaxis=amounts, yaxis=names)


def _keys(level: str) -> list[str]:
    return ["campaign", "channel"] if level == "campaign" else ["channel"]


def _breakdown(view: View) -> str:
    about = "Choose a row to filter on it. Orders whose buyer is not known to have visited lately are under (no visit)."
    with parts.panel("marketing", "Channels and campaigns", about) as header:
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
    about = "First touch favours what brings people in, and last touch what closes the sale."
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
