"""The charts of the customer pages."""

from collections.abc import Sequence
from datetime import date, timedelta
from textwrap import wrap

from footfall.dashboard import charts, formats, parts
from footfall.dashboard.reports import Row
from footfall.dashboard.sources import Listed
from footfall.dashboard.tables import Column, Table
from footfall.dashboard.views.sales import Window

_WHOLE, _PART, _PROJECTED = "Whole month", "Part of the month", "Projected"
_WORD_ROOM = 11


def monthly(window: Window, actual: Sequence[Row], projected: Sequence[Row] = ()) -> None:
    """Rows have a `pricing_month`, a `revenue` and a `margin`. Months without a row had no sales."""
    by_month = {row["pricing_month"]: row for row in actual}
    has_margin = any(row["margin"] is not None for row in actual)
    nothing = {"revenue": 0, "margin": 0 if has_margin else None}
    months = [{**by_month.get(month, nothing), "pricing_month": month, "kind": kind} for month, kind in _months(window)]
    ahead = [{**row, "kind": _PROJECTED} for row in projected]

    def trace(measure: str, name: str, rows: Sequence[Row], **style: object) -> charts.Trace:
        texts = [_about_month(row, measure, window.currency) for row in rows]
        y = [None if row[measure] is None else float(row[measure]) for row in rows]
        x = [formats.written(row["pricing_month"], "month") for row in rows]
        return {"name": name, "x": x, "y": y, **charts.hover(texts), **style}

    hatched = {
        "color": "white",
        "line": {"color": charts.PALE, "width": 1},
        "pattern": {"shape": "/", "fgcolor": charts.PALE},
    }
    line = {"type": "scatter", "mode": "lines+markers", "marker": {"size": 6}}
    whole, part = ([row for row in months if row["kind"] == kind] for kind in (_WHOLE, _PART))
    traces = [
        trace("revenue", "Projection", ahead, type="bar", marker=hatched, legendrank=4),
        trace("revenue", "Revenue", whole, type="bar", marker={"color": charts.MAIN}, legendrank=1),
        trace("revenue", _PART, part, type="bar", marker={"color": charts.PALE}, legendrank=3),
        trace("margin", "Margin", months, **line, line={"color": charts.ACCENT}, legendrank=2),
        trace("margin", "", ahead, **line, line={"color": charts.ACCENT, "dash": "dot"}, showlegend=False),
    ]
    order = sorted({row["pricing_month"] for row in (*months, *ahead)})
    names = [formats.written(month, "month") for month in order]
    ticks = [f"{m:%b}<br>{m.year}" if m.month == 1 or m == order[0] else f"{m:%b}" for m in order]
    axis = {"type": "category", "categoryarray": names, "tickvals": names, "ticktext": ticks, "tickangle": 0}
    with parts.panel("monthly", "Monthly revenue and margin") as header:
        drawn = [each for each in traces if any(value is not None for value in each["y"])]
        charts.show(
            "monthly", drawn, 275, xaxis=axis, yaxis=charts.value_axis("money", window.currency), barmode="overlay"
        )
        columns = [
            Column("pricing_month", "Month"),
            Column("kind", "Kind"),
            Column("revenue", "Revenue"),
            Column("margin", "Margin"),
        ]
        Table("monthly", columns, Listed([*months, *ahead])).offer_download(header)


def waterfall(name: str, title: str, about: str, steps: Sequence[Row], currency: str | None) -> None:
    """Rows have a `step`, an `amount` and `is_total`."""
    with parts.panel(name, title, about) as header:
        if not any(step["amount"] for step in steps):
            parts.note("There are no sales to show.")
            return
        scale = max(abs(step["amount"]) for step in steps)
        texts = [charts.plain(formats.written(step["amount"], "money", currency, scale)) for step in steps]
        positions = list(range(len(steps)))
        trace = {
            "type": "waterfall",
            "x": positions,
            "y": [float(step["amount"]) for step in steps],
            "measure": ["absolute" if step["is_total"] else "relative" for step in steps],
            "text": texts,
            "textposition": "outside",
            "textfont": {"color": charts.INK},
            "cliponaxis": False,
            "connector": {"line": {"color": charts.GREY, "width": 1}},
            "increasing": {"marker": {"color": charts.GOOD}},
            "decreasing": {"marker": {"color": charts.BAD}},
            "totals": {"marker": {"color": charts.MAIN}},
            **charts.hover([f"{charts.plain(s['step'])}: <b>{text}</b>" for s, text in zip(steps, texts, strict=True)]),
        }
        labels = ["<br>".join(map(charts.plain, wrap(step["step"], _WORD_ROOM))) for step in steps]
        margin = {"l": 8, "r": 8, "t": 24, "b": 8}
        axis = {"tickvals": positions, "ticktext": labels}
        bare = {"showticklabels": False, "showgrid": False, "zerolinecolor": charts.GREY}
        charts.show(name, [trace], 260, xaxis=axis, yaxis=bare, margin=margin)
        Table(name, [Column("step", "Step"), Column("amount", "Amount")], Listed(steps)).offer_download(header)


def _about_month(row: Row, measure: str, currency: str | None) -> str:
    kind = "" if row["kind"] == _WHOLE else f", {row['kind'].lower()}"
    amount = charts.plain(formats.written(row[measure], "money", currency))
    return f"{formats.written(row['pricing_month'], 'month')}{kind}<br>{measure.capitalize()}: <b>{amount}</b>"


def _months(window: Window) -> list[tuple[date, str]]:
    months, month = [], window.start_date.replace(day=1)
    while month < window.end_date:
        following = (month + timedelta(days=31)).replace(day=1)
        months.append((month, _WHOLE if month >= window.start_date and following <= window.end_date else _PART))
        month = following
    return months
