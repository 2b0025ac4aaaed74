"""Tables that sort, turn pages and download. Streamlit's grid would sort only the rows sent, and export formulas."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from footfall.dashboard import formats, parts
from footfall.dashboard.address import ROWS_SUFFIX, Address
from footfall.dashboard.downloads import as_csv
from footfall.dashboard.filters import Filters
from footfall.dashboard.markup import Html, put, tag
from footfall.dashboard.metrics import Metric
from footfall.dashboard.reports import Row
from footfall.dashboard.sources import Order, Source

_LONGEST_TEXT = 400
_AS_GIVEN = "position"


@dataclass(frozen=True)
class Column:
    name: str
    label: str
    unit: str = "text"
    """One of `formats.NUMERIC`, or `text`, `label` (never wrapped), `badge`, or `download` for what is only there."""
    link: Callable[[Row], Address] | None = None
    has_bar: bool = False
    sorts_by: str | None = None

    @classmethod
    def of(cls, metric: Metric, has_bar: bool = False) -> "Column":
        return cls(metric.name, metric.label, metric.unit, has_bar=has_bar)

    @property
    def is_numeric(self) -> bool:
        return self.unit in formats.NUMERIC


@dataclass(frozen=True)
class Table:
    name: str
    columns: Sequence[Column]
    source: Source
    order: str = _AS_GIVEN
    currency: str | None = None
    page_rows: int = 15
    when_empty: str = "Nothing matches the filters."

    def show(self, filters: Filters, header: Any) -> None:
        """The download button goes into the `header` of the panel."""
        shown = [column for column in self.columns if column.unit != "download"]
        orders = [sign + column.name for column in shown for sign in ("", "-")]
        sort = filters.chosen(f"{self.name}_sort", orders, self.order)
        start = self._start(filters)
        rows, total = self.source.some(self._order(sort), start, self.page_rows)
        if start and not rows:
            filters.ignore(self.name + ROWS_SUFFIX, str(start), "the table is not that long")
            start, (rows, total) = 0, self.source.some(self._order(sort), 0, self.page_rows)
        if not rows:
            parts.note(self.when_empty)
            return
        self.offer_download(header, sort)
        largest = {c.name: max(abs(row[c.name] or 0) for row in rows) for c in shown if c.is_numeric}
        head = tag("tr", *(self._heading(column, sort, filters.address) for column in shown))
        scale = max((largest[column.name] for column in shown if column.unit == "money"), default=0)
        body = [tag("tr", *(self._cell(c, row, largest.get(c.name), scale) for c in shown)) for row in rows]
        table = tag("table", tag("thead", head), tag("tbody", *body), data_table=self.name)
        put(tag("div", table, class_="scrolls"), self._pager(filters.address, start, total), class_="table")

    def offer_download(self, header: Any, sort: str | None = None) -> None:
        def content() -> bytes:
            rows = self.source.every(self._order(sort or self.order))
            return as_csv([c.label for c in self.columns], ([row[c.name] for c in self.columns] for row in rows))

        with header:
            st.download_button(
                "CSV",
                content,
                file_name=f"{self.name}.csv",
                mime="text/csv",
                key=f"download_{self.name}",
                on_click="ignore",
                type="tertiary",
                icon=":material/download:",
            )

    def _order(self, sort: str) -> Order:
        order = Order.parse(sort)
        stand_in = next((column.sorts_by for column in self.columns if column.name == order.column), None)
        return Order(stand_in or order.column, order.is_descending)

    def _start(self, filters: Filters) -> int:
        text = filters.address.get(self.name + ROWS_SUFFIX) or "0"
        if text.isdecimal() and len(text) < 12:
            return int(text)
        filters.ignore(self.name + ROWS_SUFFIX, text, "it is not a row number")
        return 0

    def _heading(self, column: Column, sort: str, address: Address) -> Html:
        first, second = (f"-{column.name}", column.name) if column.is_numeric else (column.name, f"-{column.name}")
        target = address.changed(**{f"{self.name}_sort": second if sort == first else first})
        return tag(
            "th",
            tag("a", column.label, href=target.href, data_stays=""),
            class_="number" if column.is_numeric else None,
            aria_sort={column.name: "ascending", f"-{column.name}": "descending"}.get(sort),
            scope="col",
        )

    def _cell(self, column: Column, row: Row, largest: Any, scale: Any) -> Html:
        value = row[column.name]
        text = formats.written(value, column.unit, self.currency, scale)
        content = text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…"
        if column.unit == "badge" and value is not None:
            content = tag("span", content, class_="badge", data_value=text)
        if column.link:
            content = tag("a", content, href=column.link(row).href)
        if not column.is_numeric:
            return tag("td", content, class_="text" if isinstance(value, str) and column.unit == "text" else None)
        tone = parts.tone_of(value) if column.unit == "change" else None
        bar = f"--bar: {max(value or 0, 0) / largest:.1%}" if column.has_bar and largest else None
        return tag("td", content, class_=f"number {tone or ''} {'bar' if bar else ''}".strip(), style=bar)

    def _pager(self, address: Address, start: int, total: int) -> Html | None:
        def link(label: str, to: int, is_possible: bool) -> Html:
            target = address.changed(**{self.name + ROWS_SUFFIX: str(to) if to > 0 else None})
            return tag("a", label, href=target.href, data_stays="") if is_possible else tag("span", label, class_="off")

        end = min(start + self.page_rows, total)
        if not start and end == total:
            return None
        return tag(
            "div",
            tag("span", f"{start + 1:,} to {end:,} of {total:,}"),
            link("Previous", start - self.page_rows, start > 0),
            link("Next", end, end < total),
            class_="pager",
        )
