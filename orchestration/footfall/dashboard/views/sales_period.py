"""The period of the sales pages, and the earlier one that it is compared with."""

from calendar import monthrange
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta

import streamlit as st

from footfall.dashboard import formats, parts
from footfall.dashboard.filters import Filters

PERIOD_FILTERS = ("period", "against")
NAMED_PERIODS = {
    "MTD": ("Month to date", 1),
    "QTD": ("Quarter to date", 3),
    "YTD": ("Year to date", 12),
    "L3M": ("Last 3 months", 3),
    "L6M": ("Last 6 months", 6),
    "L12M": ("Last 12 months", 12),
}
"""Each one's label, and how many months earlier the period before it starts."""
_DEFAULT, _RANGE = "L12M", "months"
_AGAINST = {"period": "The period before", "year": "A year before"}
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Days:
    """A half-open range."""

    start: date
    end: date

    def __str__(self) -> str:
        return formats.span(self.start, self.end)

    @property
    def last(self) -> date:
        return self.end - _DAY

    @property
    def months(self) -> list[date]:
        """The first day of each month that it touches."""
        first, last = self.start.replace(day=1), self.last
        count = 12 * (last.year - first.year) + last.month - first.month + 1
        return [_shifted(first, number) for number in range(count if self.start < self.end else 0)]

    def within(self, other: "Days") -> "Days":
        return Days(max(self.start, other.start), min(self.end, other.end))

    def earlier(self, months: int) -> "Days":
        """The same days of earlier months. One that ends with a month still does, however long that month is."""
        end, last_day = _shifted(self.end, -months), _shifted(self.last, -months)
        # A month's shorter length must not make a range overlap the one before it.
        latest = self.start if end <= self.start else self.end
        return Days(_shifted(self.start, -months), min(max(end, last_day + _DAY), latest))


def month_of(day: date) -> Days:
    first = day.replace(day=1)
    return Days(first, _shifted(first, 1))


def _shifted(day: date, months: int) -> date:
    year, month = divmod(12 * day.year + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


@dataclass(frozen=True)
class History:
    """The days from the first sale to the as-of date."""

    days: Days
    comparable_from: date
    named_starts: Mapping[str, date]


@dataclass(frozen=True)
class Period:
    days: Days
    earlier: Days
    is_compared: bool
    """False if the loaded history does not cover `earlier`."""
    first_sale_date: date

    @property
    def before(self) -> str:
        """What follows an earlier figure on a card."""
        return "a year before" if self.earlier.start == _shifted(self.days.start, -12) else "before"

    @property
    def comparison(self) -> str:
        if self.is_compared:
            return f"{self.days}, compared with {self.earlier}."
        return f"{self.days}. {self.why_not_compared}"

    @property
    def why_not_compared(self) -> str:
        return f"It is not compared with {self.earlier}, since your sales begin on {formats.day(self.first_sale_date)}."


def select_period(filters: Filters, history: History, today: date) -> Period:
    """Draws the choice of a period in a row."""
    chosen = filters.address.get("period") or _DEFAULT
    months = None if chosen in NAMED_PERIODS else _range_of(chosen, history.days)
    if chosen not in NAMED_PERIODS and not months:
        example = _written(history.days.months[0], history.days.months[-1])
        filters.ignore("period", chosen, f"choose from {', '.join(NAMED_PERIODS)}, or months within {example}")
        chosen = _DEFAULT
    days = months or Days(history.named_starts[chosen], history.days.end)
    places = iter(st.columns([1, 1, 1, 1, 2] if months else [1, 1, 3], vertical_alignment="bottom"))
    with next(places):
        as_range = _written(max(days.months[0], history.days.months[0]), days.months[-1])
        options = {**{name: label for name, (label, _) in NAMED_PERIODS.items()}, _RANGE: "A range of months"}
        shown = _RANGE if months else chosen
        filters.select("period", "Period", options, shown, lambda new: {"period": as_range if new == _RANGE else new})
    if months:
        first, last = months.months[0], months.months[-1]
        with next(places):
            _select_month(filters, "first_month", history, first, lambda new: _written(new, max(new, last)))
        with next(places):
            _select_month(filters, "last_month", history, last, lambda new: _written(min(new, first), new))
    with next(places):
        against = filters.one("against", "Compared with", _AGAINST)
    length = len(days.months) if months else NAMED_PERIODS[chosen][1]
    earlier = days.earlier(12 if against == "year" else length)
    is_covered = earlier.start >= history.comparable_from and earlier.end > history.days.start
    period = Period(days, earlier, is_covered, history.days.start)
    with next(places):
        parts.note(period.comparison, " Today is not over yet." if days.last == today else "")
    return period


def _select_month(filters: Filters, name: str, history: History, month: date, period: Callable[[date], str]) -> None:
    options = {str(each): formats.written(each, "month") for each in reversed(history.days.months)}
    filters.select(
        name, formats.title_of(name), options, str(month), lambda new: {"period": period(date.fromisoformat(new))}
    )


def _range_of(text: str, history: Days) -> Days | None:
    """`2026-01..2026-03`, cut off at the as-of date. None unless both are months of the history, in order."""
    known = {month.isoformat()[:7]: month for month in history.months}
    first, _, last = text.partition("..")
    if first not in known or last not in known or last < first:
        return None
    return Days(known[first], min(month_of(known[last]).end, history.end))


def _written(first: date, last: date) -> str:
    return f"{first.isoformat()[:7]}..{last.isoformat()[:7]}"
