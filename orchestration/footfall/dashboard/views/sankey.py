"""Draws a path map: a column for each step, in which the busiest pages stand above the other pages and the exits."""

from collections import Counter
from typing import NamedTuple

import streamlit as st

from footfall.analysis.reports import Row
from footfall.dashboard import charts, formats

OTHER = "(other)"
_PAGE, _OTHER, _END = range(3)
_COLOURS = {_PAGE: charts.MAIN, _OTHER: charts.GREY, _END: charts.BAD}
_LINK_COLOURS = {_PAGE: "rgba(31,111,139,0.17)", _OTHER: "rgba(140,150,165,0.2)", _END: "rgba(207,82,70,0.14)"}
_GAP, _TOP, _BOTTOM, _BESIDE_LABEL = 20, 34, 14, 24
_CHARACTERS_ACROSS, _FEWEST_CHARACTERS = 160, 20


class Node(NamedTuple):
    step: int
    kind: int
    page: str = ""


def show(flows: list[Row], ending: str, is_reversed: bool, name: str = "flows", is_around: bool = False) -> None:
    """Each flow is the visits that come to a page, or to the other pages, from one of the step before."""
    sizes: Counter[Node] = Counter()
    links: Counter[tuple[Node, Node]] = Counter()
    for flow in flows:
        node, end = _node(flow["depth"], flow["page"]), Node(flow["depth"] + 1, _END)
        sizes[node] += flow["visits"]
        if node.step > 1:
            links[_node(node.step - 1, flow["previous_page"]), node] += flow["visits"]
        sizes[end] += flow["exits"]
        links[node, end] += flow["exits"]
    last_step = max(flow["depth"] for flow in flows)
    # Without these, a page of the last step would be drawn only as large as its exits, or not at all.
    for node in [node for node in sizes if node.step == last_step and node.kind != _END]:
        onward = sizes[node] - links[node, Node(last_step + 1, _END)]
        links[node, Node(last_step + 1, _OTHER)] += onward
        sizes[Node(last_step + 1, _OTHER)] += onward
    nodes = sorted(+sizes, key=lambda node: (node.step, node.kind, -sizes[node], node.page))
    names = {node: _name(node, ending, last_step) for node in nodes}
    in_full = charts.labels(names.values())
    height = 300 + _GAP * max(Counter(node.step for node in nodes).values())
    x = [0.001 + 0.998 * (node.step - 1) / last_step for node in nodes]
    x = [1 - each for each in x] if is_reversed else x
    y = _middles(nodes, sizes, height)
    colours = _COLOURS | ({} if ending == "Exit" else {_END: charts.GOOD})
    link_colours = _LINK_COLOURS | ({} if ending == "Exit" else {_END: "rgba(46,139,98,0.16)"})
    drawn = [((b, a) if is_reversed else (a, b), b.kind, visits) for (a, b), visits in (+links).items()]
    trace = {
        "type": "sankey",
        "arrangement": "fixed",
        "node": {
            "align": "right" if is_reversed else "left",
            "x": x,
            "y": y,
            "pad": _GAP,
            "thickness": 12,
            "line": {"width": 0},
            "color": [colours[node.kind] for node in nodes],
            **charts.hover([f"{in_full[names[n]]}<br><b>{formats.counted(sizes[n], 'visit')}</b>" for n in nodes]),
        },
        "link": {
            "source": [nodes.index(a) for (a, _), _, _ in drawn],
            "target": [nodes.index(b) for (_, b), _, _ in drawn],
            "value": [visits for _, _, visits in drawn],
            "color": [link_colours[kind] for _, kind, _ in drawn],
            **charts.hover(
                [
                    f"{in_full[names[a]]} → {in_full[names[b]]}<br><b>{formats.counted(visits, 'visit')}</b>"
                    for (a, b), _, visits in drawn
                ]
            ),
        },
    }
    # Plotly's own labels would put those of the last two columns on top of each other.
    longest = min(26 if is_reversed else 48, max(_FEWEST_CHARACTERS, _CHARACTERS_ACROSS // last_step - 7))
    short = formats.shortened(names.values(), longest)
    label = {"xref": "paper", "yref": "paper", "xanchor": "left", "showarrow": False, "font": {"color": charts.INK}}
    labels = [
        {**label, "x": x[n], "y": 1 - y[n], "xshift": 8, "yanchor": "middle"}
        | {"text": f"{charts.plain(short[names[node]])}  <b>{sizes[node]:,}</b>"}
        for n, node in enumerate(nodes)
    ]
    titles = [
        {**label, "x": at, "y": 1, "xshift": -8, "yshift": 10, "yanchor": "bottom", "font": {"color": charts.MUTED}}
        | {"text": _step_title(step, is_reversed, is_around)}
        for step, at in {node.step: x[n] for n, node in enumerate(nodes) if node.step <= last_step}.items()
    ]
    room = {n: round(len(f"{short[names[n]]}  {sizes[n]:,}") * charts.CHARACTER_PIXELS) + _BESIDE_LABEL for n in nodes}
    rightmost = 1 if is_reversed else last_step + 1
    margin = {"l": 10, "r": max(room[node] for node in nodes if node.step == rightmost), "t": _TOP, "b": _BOTTOM}
    width = margin["l"] + last_step * max(room[node] for node in nodes if node.step != rightmost) + margin["r"]
    with st.container(key=f"{'leftward' if is_reversed else 'rightward'}_{name}"):
        charts.show(name, [trace], height + _TOP + _BOTTOM, width, annotations=labels + titles, margin=margin)


def _node(step: int, page: str | None) -> Node:
    return Node(step, _OTHER) if page is None else Node(step, _PAGE, page)


def _name(node: Node, ending: str, last_step: int) -> str:
    if node.kind == _OTHER:
        return OTHER if node.step <= last_step else "More steps"
    return ending if node.kind == _END else node.page


def _step_title(step: int, is_reversed: bool, is_around: bool) -> str:
    if is_around:
        return "The page" if step == 1 else f"{step - 1} {'before' if is_reversed else 'after'}"
    if not is_reversed:
        return f"Step {step}"
    return "Last page" if step == 1 else f"{step - 1} before"


def _middles(nodes: list[Node], sizes: Counter[Node], height: int) -> list[float]:
    """Each node's middle as a share of the height, with the scale at which Plotly fits the fullest column."""
    columns = {step: [node for node in nodes if node.step == step] for step in {node.step for node in nodes}}
    scale = min((height - _GAP * (len(each) - 1)) / sum(sizes[node] for node in each) for each in columns.values())
    middles = {}
    for column in columns.values():
        top = 0.0
        for node in column:
            middles[node] = (top + sizes[node] * scale / 2) / height
            top += sizes[node] * scale + _GAP
    return [middles[node] for node in nodes]
