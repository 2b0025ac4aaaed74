"""What all charts share."""

from collections.abc import Sequence
from html import escape
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from footfall.dashboard import formats

INK, MUTED, GRID = "#1c2430", "#667085", "#eceef2"
MAIN, PALE, GREY = "#1f6f8b", "#a9cfdc", "#aab2bf"
GOOD, BAD, ACCENT = "#2e8b62", "#cf5246", "#e0912f"

Trace = dict[str, Any]


def plain(text: str, longest: int = 200) -> str:
    """Users' text for Plotly, which would read tags in it."""
    return escape(text if len(text) <= longest else f"{text[: longest // 2]}…{text[1 - longest // 2 :]}", quote=False)


def hover(lines: Sequence[str]) -> Trace:
    """Each point's finished text, so that a chart writes a number as the tables do."""
    return {"customdata": list(lines), "hovertemplate": "%{customdata}<extra></extra>"}


def value_axis(unit: str, currency: str | None) -> dict[str, Any]:
    by_unit: dict[str, dict[str, Any]] = {
        "share": {"tickformat": ".1~%"},
        "seconds": {"ticksuffix": " s"},
        "money": {"tickprefix": plain(formats.symbol(currency))},
    }
    return {
        "gridcolor": GRID,
        "zerolinecolor": GREY,
        "rangemode": "tozero",
        "separatethousands": True,
        **by_unit.get(unit, {}),
    }


def show(name: str, traces: Sequence[Trace], height: int = 280, **layout: Any) -> None:
    for axis in ("xaxis", "yaxis"):
        usual = {"fixedrange": True, "automargin": True, "ticklabelstandoff": 6, "showgrid": axis == "yaxis"}
        layout[axis] = usual | layout.get(axis, {})
    shared = {
        "template": {},
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "font": {"family": "Source Sans, sans-serif", "size": 13, "color": MUTED},
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "hoverlabel": {"bgcolor": "white", "bordercolor": GREY, "font": {"color": INK}},
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        "height": height,
    }
    figure = go.Figure(list(traces), shared | layout)
    st.plotly_chart(figure, theme=None, key=f"chart_{name}", height=height, config={"displayModeBar": False})


def warm_up() -> None:
    """Plotly imports most of itself when the first figure is made. No reader should wait for that."""
    go.Figure([{"type": kind} for kind in ("scatter", "bar", "sankey", "waterfall")], {"template": {}}).to_json()
