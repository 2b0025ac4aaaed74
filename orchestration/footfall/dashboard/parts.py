"""What pages are made of, apart from tables and charts."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import streamlit as st

from footfall.analysis.metrics import Metric
from footfall.dashboard import formats
from footfall.dashboard.markup import Html, put, tag


class NothingToShowError(Exception):
    """The data that a page needs is missing. The arguments are a heading, a sentence, and commands that would help."""


@dataclass(frozen=True)
class Card:
    label: str
    value: str
    note: str = ""
    change: str = ""
    tone: str | None = None
    """Of the change, or else of the value: `good`, `bad` or None."""


def heading(title: str, *about: str | None) -> None:
    put(tag("h1", title), tag("p", *about), class_="heading")


def notice(*lines: str, tone: str = "warning") -> None:
    put(*(tag("p", *with_code(line)) for line in lines), class_=f"notice {tone}", role="status")


def note(*content: str) -> None:
    put(*content, class_="note")


def empty_state(title: str, sentence: str, *commands: str) -> None:
    put(tag("h2", title), tag("p", sentence), tag("pre", "\n".join(commands)) if commands else None, class_="empty")


def with_code(text: str) -> list[str]:
    """Footfall's messages put commands in backticks."""
    pieces = text.split("`")
    is_code = [n % 2 == 1 and piece.startswith("footfall ") for n, piece in enumerate(pieces)]
    return [
        tag("code", piece) if is_code[n] else ("`" if n and not is_code[n - 1] else "") + piece
        for n, piece in enumerate(pieces)
    ]


@contextmanager
def panel(name: str, title: str, about: str = "") -> Iterator[Any]:
    """A white box. Yields the row of its title, for filters and a download button."""
    with st.container(key=f"panel_{name}", height="stretch"):
        header = st.container(horizontal=True, vertical_alignment="center", key=f"header_{name}")
        with header:
            put(tag("h2", title), tag("p", about) if about else None, class_="panel-title")
        yield header


def cards(items: Sequence[Card], per_row: int | None = None) -> None:
    put(*map(_card, items), class_="cards", style=f"--per-row: {per_row or len(items)}")


def compared(metric: Metric, now: Any, before: Any, currency: str | None, period: str = "before") -> Card:
    """A share changes by points, and anything else by a part of what it was."""
    value, earlier = (formats.written(each, metric.unit, currency) for each in (now, before))
    if now is None or before is None or (not before and metric.unit != "share"):
        return Card(metric.label, value, f"{earlier} {period}" if before is not None else "")
    difference = float(now - before) / (1 if metric.unit == "share" else abs(float(before)))
    change = formats.written(difference, "points" if metric.unit == "share" else "change")
    tone = tone_of(-difference if metric.is_lower_better else difference)
    return Card(metric.label, value, f"{earlier} {period}", change, tone)


def tone_of(change: Any) -> str | None:
    """None for one that rounds to nothing."""
    return {"+": "good", formats.MINUS: "bad"}.get(formats.written(change, "change")[0])


def _card(card: Card) -> Html:
    return tag(
        "div",
        tag("div", card.label, class_="label"),
        tag("div", card.value, class_=f"value {'' if card.change else card.tone or ''}"),
        tag("div", tag("b", card.change, class_=card.tone) if card.change else None, card.note, class_="about"),
        class_="card",
    )
