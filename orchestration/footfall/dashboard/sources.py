"""Where a table's rows come from. They are sorted and cut here, so the browser gets only those that it shows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from footfall.analysis.reports import Query, Reports, Row
from footfall.storage import sql


@dataclass(frozen=True)
class Order:
    column: str
    is_descending: bool

    @classmethod
    def parse(cls, text: str) -> "Order":
        """`-visits` is the most visits first."""
        return cls(text.removeprefix("-"), text.startswith("-"))


class Source(Protocol):
    def some(self, order: Order, start: int, count: int) -> tuple[list[Row], int]:
        """The rows, and how many there are in all."""

    def every(self, order: Order) -> Iterable[Row]:
        """Called for a download, after the request has ended."""


@dataclass(frozen=True)
class Queried:
    reports: Reports
    query: Query
    key: Sequence[str]
    """The orders that break ties."""

    def some(self, order: Order, start: int, count: int) -> tuple[list[Row], int]:
        cut = f"{self._order_by(order)} limit {count} offset {start}"
        rows = self.reports.rows(self.query.then("*, count(*) over () as all_rows", cut))
        return rows, rows[0]["all_rows"] if rows else 0

    def every(self, order: Order) -> Iterator[Row]:
        with self.reports.reopened() as reports:
            yield from reports.stream(self.query.then(rest=self._order_by(order)))

    def _order_by(self, order: Order) -> str:
        orders = (order, *map(Order.parse, self.key))
        terms = [f"{sql.name(each.column)} {'desc' if each.is_descending else 'asc'} nulls last" for each in orders]
        return f"order by {', '.join(terms)}"


@dataclass(frozen=True)
class Listed:
    rows: Sequence[Row]
    complete: Callable[[], Iterable[Row]] | None = None
    """For the download, where `rows` are only the first."""

    def some(self, order: Order, start: int, count: int) -> tuple[list[Row], int]:
        return _sorted(self.rows, order)[start : start + count], len(self.rows)

    def every(self, order: Order) -> Iterable[Row]:
        rows = self.complete() if self.complete else self.rows
        return _sorted(list(rows), order) if any(order.column in row for row in self.rows) else rows


def _sorted(rows: Sequence[Row], order: Order) -> list[Row]:
    known = [row for row in rows if row.get(order.column) is not None]
    known.sort(key=lambda row: row[order.column], reverse=order.is_descending)
    return known + [row for row in rows if row.get(order.column) is None]
