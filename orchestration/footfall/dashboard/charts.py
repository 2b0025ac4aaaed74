"""What all charts share."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from footfall.dashboard import formats

INK, MUTED, GRID = "#1c2430", "#667085", "#eceef2"
MAIN, PALE, GREY = "#1f6f8b", "#a9cfdc", "#aab2bf"
GOOD, BAD, ACCENT = "#2e8b62", "#cf5246", "#e0912f"

FONT_PIXELS, CHARACTER_PIXELS = 13, 6.5
_AXIS_PIXELS, _TICK_GAP_PIXELS = 80, 8
_TICK_STRIDES = (1, 2, 4, 12, 24, 48)
"""Each divides the next, and those up to a year divide its months."""
_SCROLLING = """<style>
.st-key-chart_{name} {{ min-width: {width}px }}
@container (width < {width}px) {{ .st-key-frame_{name}::before {{ content: "Scroll sideways for more" }} }}
</style>"""

Trace = dict[str, Any]


def plain(text: str, longest: int = 200) -> str:
    """Users' text for Plotly, which would read tags in it."""
    return escape(formats.without_middle(text, longest), quote=False)


def labels(texts: Iterable[str], longest: int = 200) -> dict[str, str]:
    """Like `plain`, for texts that stand side by side and must be told apart."""
    return {text: escape(label, quote=False) for text, label in formats.shortened(texts, longest).items()}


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


def show(name: str, traces: Sequence[Trace], height: int = 280, least_width: int = 0, **layout: Any) -> None:
    """With less room than `least_width` it scrolls sideways. Labels of time give way where they would overprint."""
    for axis in ("xaxis", "yaxis"):
        usual = {"fixedrange": True, "automargin": True, "ticklabelstandoff": 6, "showgrid": axis == "yaxis"}
        layout[axis] = usual | layout.get(axis, {})
    if layout["xaxis"].get("ticktext") and all(trace.get("type") != "waterfall" for trace in traces):
        layout["xaxis"] |= {"ticktext": _giving_way(layout["xaxis"]["ticktext"]), "tickangle": 0}
    shared = {
        "template": {},
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "font": {"family": "Source Sans, sans-serif", "size": FONT_PIXELS, "color": MUTED},
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "hoverlabel": {"bgcolor": "white", "bordercolor": GREY, "font": {"color": INK}},
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        "height": height,
    }
    figure = go.Figure(list(traces), shared | layout)
    with st.container(key=f"frame_{name}"):
        if least_width:
            st.html(_SCROLLING.format(name=name, width=least_width))
        st.plotly_chart(figure, theme=None, key=f"chart_{name}", height=height, config={"displayModeBar": False})


def _giving_way(ticks: Sequence[str]) -> list[str]:
    """Only the browser knows the chart's width, so each label has a font size that is 0 below the width it needs."""
    widest = max(len(re.sub("<.*?>", "", line)) for tick in ticks for line in tick.split("<br>"))
    side_by_side = len(ticks) * (widest * CHARACTER_PIXELS + _TICK_GAP_PIXELS)
    # A label with a second line names the year, and is the last to go.
    anchor = max((n for n, tick in enumerate(ticks) if "<br>" in tick), default=0)

    def sized(n: int, tick: str) -> str:
        stride = max(stride for stride in _TICK_STRIDES if (n - anchor) % stride == 0)
        needed = round(_AXIS_PIXELS + side_by_side / stride)
        return f'<span style="font-size: clamp(0px, (100cqw - {needed}px) * 100, {FONT_PIXELS}px)">{tick}</span>'

    return [sized(n, tick) for n, tick in enumerate(ticks)]


def warm_up() -> None:
    """Plotly imports most of itself when the first figure is made. No reader should wait for that."""
    go.Figure([{"type": kind} for kind in ("scatter", "bar", "sankey", "waterfall")], {"template": {}}).to_json()
