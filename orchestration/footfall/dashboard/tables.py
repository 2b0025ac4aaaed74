"""Tables that sort, turn pages and download. Streamlit's grid would sort only the rows sent, and export formulas."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from footfall.analysis.conditions import EMPTY
from footfall.analysis.metrics import Metric
from footfall.analysis.reports import Row
from footfall.dashboard import formats, parts
from footfall.dashboard.address import ROWS_SUFFIX, Address
from footfall.dashboard.downloads import as_csv, offer
from footfall.dashboard.filters import Filters
from footfall.dashboard.markup import Html, put, tag
from footfall.dashboard.sources import Order, Source

_LONGEST_NAME, _LONGEST_TEXT = 120, 2000
_AS_GIVEN = "position"


@dataclass(frozen=True)
class Column:
    name: str
    label: str
    unit: str = "text"
    """One of `formats.NUMERIC`, or `text`, `label` (never wrapped), `badge`, `prose` (its first lines, and all on a
    click), or `download` for what is only there."""
    link: Callable[[Row], Address] | None = None
    has_bar: bool = False
    sorts_by: str | None = None

    @classmethod
    def of(cls, metric: Metric, has_bar: bool = False) -> "Column":
        return cls(metric.name, metric.label, metric.unit, has_bar=has_bar)

    @property
    def is_numeric(self) -> bool:
        return self.unit in formats.NUMERIC


class _Cell(NamedTuple):
    content: str
    classes: str | None = None
    style: str | None = None
    title: str | None = None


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
        roles = self._roles(shown)
        head = tag("tr", *(self._heading(column, sort, filters.address, roles.get(column.name)) for column in shown))
        scale = max((abs(row[c.name] or 0) for c in shown if c.unit == "money" for row in rows), default=0)
        cells = [self._figures(c, rows, scale) if c.is_numeric else self._words(c, rows) for c in shown]
        body = [
            tag("tr", *(_cell(c, row, cell, roles.get(c.name)) for c, cell in zip(shown, of_row, strict=True)))
            for row, *of_row in zip(rows, *cells, strict=True)
        ]
        # A phone has no room for sentences beside other columns.
        layout = "stacks" if any(column.unit == "prose" for column in shown) else "columns"
        content = tag("thead", head), tag("tbody", *body)
        table = tag("table", *content, data_table=self.name, class_=layout, style=f"--columns: {len(shown)}")
        put(tag("div", table, class_="scrolls"), self._pager(filters.address, start, total), class_="table")

    def offer_download(self, header: Any, sort: str | None = None) -> None:
        def content() -> bytes:
            rows = self.source.every(self._order(sort or self.order))
            return as_csv([c.label for c in self.columns], ([row[c.name] for c in self.columns] for row in rows))

        with header:
            offer(self.name, f"{self.name}.csv", content)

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

    def _roles(self, shown: Sequence[Column]) -> dict[str, str]:
        """A row's `name` stays in view as the table scrolls. On a phone, its `main` figure comes next to that."""
        name = next((n for n, column in enumerate(shown) if column.link and not column.is_numeric), 0)
        figures = [column for column in shown[name + 1 :] if column.is_numeric]
        main = [c for c in figures if c.name == Order.parse(self.order).column] or [c for c in figures if c.has_bar]
        before = {column.name: "before" for column in shown[:name]}
        return before | {shown[name].name: "name"} | {column.name: "main" for column in main[:1]}

    def _heading(self, column: Column, sort: str, address: Address, role: str | None) -> Html:
        first, second = (f"-{column.name}", column.name) if column.is_numeric else (column.name, f"-{column.name}")
        target = address.changed(**{f"{self.name}_sort": second if sort == first else first})
        return tag(
            "th",
            tag("a", column.label, href=target.href, data_stays=""),
            class_="number" if column.is_numeric else None,
            aria_sort={column.name: "ascending", f"-{column.name}": "descending"}.get(sort),
            scope="col",
            data_role=role,
        )

    def _figures(self, column: Column, rows: Sequence[Row], scale: Any) -> Iterator[_Cell]:
        largest = max(abs(row[column.name] or 0) for row in rows)
        for row in rows:
            value = row[column.name]
            tone = parts.tone_of(value) if column.unit == "change" else None
            bar = f"--bar: {max(value or 0, 0) / largest:.1%}" if column.has_bar and largest else None
            classes = " ".join(filter(None, ("number", tone, bar and "bar")))
            yield _Cell(formats.written(value, column.unit, self.currency, scale), classes, style=bar)

    def _words(self, column: Column, rows: Sequence[Row]) -> Iterator[_Cell]:
        texts = [formats.written(row[column.name], column.unit) for row in rows]
        labels = formats.shortened(texts, _LONGEST_TEXT if column.unit == "prose" else _LONGEST_NAME)
        for row, text in zip(rows, texts, strict=True):
            value, label = row[column.name], labels[text]
            if column.unit == "badge" and value is not None:
                yield _Cell(tag("span", label, class_="badge", data_value=text))
            elif column.unit == "prose" and value is not None:
                yield _Cell(tag("details", tag("summary", label)), "prose")
            else:
                wraps = "text" if column.unit == "text" and isinstance(value, str) else None
                yield _Cell(label, wraps, title=None if label == text else text[:_LONGEST_TEXT])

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


def _cell(column: Column, row: Row, cell: _Cell, role: str | None) -> Html:
    content = tag("a", cell.content or EMPTY, href=column.link(row).href) if column.link else cell.content
    label = None if row[column.name] is None else column.label
    return tag("td", content, class_=cell.classes, style=cell.style, title=cell.title, data_label=label, data_role=role)
