"""The charts of the sales pages."""

from collections.abc import Sequence
from datetime import date
from textwrap import wrap
from typing import Any

from footfall.analysis.reports import Row
from footfall.dashboard import charts, formats, parts
from footfall.dashboard.markup import tag
from footfall.dashboard.reports import Query
from footfall.dashboard.sources import Listed
from footfall.dashboard.tables import Column, Table
from footfall.dashboard.views.sales import SalesPage
from footfall.dashboard.views.sales_figures import COSTED_SHARE, cost_known
from footfall.dashboard.views.sales_period import Days, month_of

_WHOLE, _PART, _PROJECTED = "Whole month", "Part of the month", "Projected"
_BRIDGE = {
    "revenue_before": "Before",
    "price_effect": "Price",
    "volume_effect": "Volume",
    "mix_effect": "Mix",
    "new_revenue": "New",
    "lost_revenue": "Lost",
    "revenue": "This period",
}
_ABOUT_EFFECTS = "Price, volume and mix are of products that a customer bought in both. The others are new or lost."
_NO_DEDUCTIONS = (
    "These sales have no discounts or costs. To show them, load lines with a list_price, discounts or a cost."
)
_WORD_ROOM, _LEAST_MONTHS = 18, 5
_PIXELS_PER_STEP, _PIXELS_PER_DIGIT = 34, 7


def monthly(page: SalesPage, actual: Sequence[Row], projected: Sequence[Row] = (), about: str = "") -> None:
    """Rows have a `pricing_month`, a `revenue`, a `margin` and a `costed_share`. Months without a row had no sales."""
    by_month = {row["pricing_month"]: row for row in actual}
    has_margin = any(row["margin"] is not None for row in actual)
    nothing = {"revenue": 0, "margin": 0 if has_margin else None, "costed_share": None}
    months = [
        {**by_month.get(month, nothing), "pricing_month": month, "kind": kind}
        for month, kind in _months(page.period.days)
    ]
    ahead = [{**row, "kind": _PROJECTED} for row in projected]

    def trace(measure: str, name: str, rows: Sequence[Row], **style: object) -> charts.Trace:
        texts = [_about_month(row, measure, page.currency) for row in rows]
        y = [None if row[measure] is None else float(row[measure]) for row in rows]
        x = [formats.written(row["pricing_month"], "month") for row in rows]
        return {"name": name, "x": x, "y": y, **charts.hover(texts), **style}

    hatched = {
        "color": "white",
        "line": {"color": charts.PALE, "width": 1},
        "pattern": {"shape": "/", "fgcolor": charts.PALE},
    }
    hollow = {"size": 6, "color": "white", "line": {"color": charts.ACCENT, "width": 1.5}}
    line = {"type": "scatter", "mode": "lines+markers", "marker": {"size": 6}}
    whole, part = ([row for row in months if row["kind"] == kind] for kind in (_WHOLE, _PART))
    traces = [
        trace("revenue", "Projection", ahead, type="bar", marker=hatched, legendrank=4),
        trace("revenue", "Revenue", whole, type="bar", marker={"color": charts.MAIN}, legendrank=1),
        trace("revenue", _PART, part, type="bar", marker={"color": charts.PALE}, legendrank=3),
        trace("margin", "Margin", whole, **line, line={"color": charts.ACCENT}, legendrank=2),
        # Joined to the others, a few days would look like a collapse.
        trace("margin", "Margin", part, type="scatter", mode="markers", marker=hollow, showlegend=not whole),
        trace("margin", "", ahead, **line, line={"color": charts.ACCENT, "dash": "dot"}, showlegend=False),
    ]
    order = sorted({row["pricing_month"] for row in (*months, *ahead)})
    names = [formats.written(month, "month") for month in order]
    ticks = [f"{m:%b}<br>{m.year}" if m.month == 1 or m == order[0] else f"{m:%b}" for m in order]
    axis = {"type": "category", "categoryarray": names, "tickvals": names, "ticktext": ticks, "tickangle": 0}
    # One or two bars would otherwise fill the panel.
    spare = max(_LEAST_MONTHS - len(order), 0) / 2
    axis["range"] = [-0.5 - spare, len(order) - 0.5 + spare]
    title = "Monthly revenue and margin" if page.window.has_costs else "Monthly revenue"
    with parts.panel("monthly", title, about) as header:
        drawn = [each for each in traces if any(value is not None for value in each["y"])]
        charts.show(
            "monthly", drawn, 275, xaxis=axis, yaxis=charts.value_axis("money", page.currency), barmode="overlay"
        )
        columns = [
            Column("pricing_month", "Month"),
            Column("kind", "Kind"),
            Column("revenue", "Revenue"),
            *page.if_costed(Column("margin", "Margin"), COSTED_SHARE),
        ]
        Table("monthly", columns, Listed([*months, *ahead])).offer_download(header)


def bridge(page: SalesPage, bridges: Query | None, condition: str = "true", **inputs: Query) -> None:
    """The sum of the bridges of the customers who meet the condition. Without `bridges`, a link asks for them."""
    period = page.period
    about = f"Against {period.earlier}. {_ABOUT_EFFECTS}" if period.is_compared else ""
    with parts.panel("bridge", "Revenue bridge", about) as header:
        if not period.is_compared:
            parts.note(f"There is none for this period. {period.why_not_compared} Choose a shorter or later period.")
        elif bridges is None:
            link = tag("a", "Work out the bridge", href=page.filters.address.changed(bridge="show").href, data_stays="")
            parts.note("It compares millions of lines by customer and product, which takes a while. ", link)
        else:
            totals = page.reports.row(Query.of("bridge_totals", {"bridges": bridges, **inputs}, condition=condition))
            steps = [
                {"step": label, "amount": totals[name], "is_total": name.startswith("revenue")}
                for name, label in _BRIDGE.items()
            ]
            _steps("bridge", steps, page.currency, header)
            if inputs and totals["revenue"] is not None:
                parts.note(
                    f"Of New, {page.money(totals['from_new_customers'])} is from customers with no revenue before. "
                    f"Of Lost, {page.money(totals['from_lost_customers'])} is from those with none in this period."
                )


def waterfall(page: SalesPage, steps: Sequence[Row], about: str) -> None:
    with parts.panel("waterfall", "Price waterfall", about) as header:
        if steps and all(step["is_total"] for step in steps):
            parts.note(_NO_DEDUCTIONS)
        else:
            _steps("waterfall", steps, page.currency, header)


def _steps(name: str, steps: Sequence[Row], currency: str | None, header: Any) -> None:
    """Rows have a `step`, an `amount` and `is_total`. Each gets a line, so that its words fit on any screen."""
    if not any(step["amount"] for step in steps):
        parts.note("There are no sales to show.")
        return
    scale = max(abs(step["amount"]) for step in steps)
    texts = [charts.plain(formats.written(step["amount"], "money", currency, scale)) for step in steps]
    positions = list(range(len(steps)))
    trace = {
        "type": "waterfall",
        "orientation": "h",
        "y": positions,
        "x": [float(step["amount"]) for step in steps],
        "measure": ["absolute" if step["is_total"] else "relative" for step in steps],
        "connector": {"line": {"color": charts.GREY, "width": 1}},
        "increasing": {"marker": {"color": charts.GOOD}},
        "decreasing": {"marker": {"color": charts.BAD}},
        "totals": {"marker": {"color": charts.MAIN}},
        **charts.hover([f"{charts.plain(s['step'])}: <b>{text}</b>" for s, text in zip(steps, texts, strict=True)]),
    }
    beside = {"xref": "paper", "x": 1, "xanchor": "right", "showarrow": False, "font": {"color": charts.INK}}
    room = _PIXELS_PER_DIGIT * max(map(len, texts)) + 12
    labels = [
        "<br>".join(map(charts.plain, wrap(step["step"], _WORD_ROOM, max_lines=2, placeholder="…"))) for step in steps
    ]
    charts.show(
        name,
        [trace],
        _PIXELS_PER_STEP * len(steps) + 16,
        xaxis={"showticklabels": False, "zerolinecolor": charts.GREY},
        yaxis={
            "tickvals": positions,
            "ticktext": labels,
            "range": [len(steps) - 0.5, -0.5],
            "showgrid": False,
            "zeroline": False,
        },
        margin={"l": 8, "r": room, "t": 8, "b": 8},
        annotations=[{**beside, "xshift": room, "y": n, "text": text} for n, text in enumerate(texts)],
    )
    Table(name, [Column("step", "Step"), Column("amount", "Amount")], Listed(steps)).offer_download(header)


def _about_month(row: Row, measure: str, currency: str | None) -> str:
    kind = "" if row["kind"] == _WHOLE else f", {row['kind'].lower()}"
    amount = charts.plain(formats.written(row[measure], "money", currency))
    known = f"<br>{cost_known(row['costed_share'])}" if measure == "margin" else ""
    return f"{formats.written(row['pricing_month'], 'month')}{kind}<br>{measure.capitalize()}: <b>{amount}</b>{known}"


def _months(days: Days) -> list[tuple[date, str]]:
    return [(month, _WHOLE if month_of(month).within(days) == month_of(month) else _PART) for month in days.months]
