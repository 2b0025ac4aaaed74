"""What the pages about visits share: a heading with the choice of days, sites and filters."""

from datetime import date, timedelta
from typing import Any

import streamlit as st

from footfall.analysis.comparison import caveats, why_not_compared
from footfall.analysis.reports import Reports
from footfall.analysis.selection import EARLIEST, PREVIOUS, YEAR, Extent, Selection, extent_of
from footfall.dashboard import formats, parts
from footfall.dashboard.address import Value
from footfall.dashboard.filters import Filters
from footfall.dashboard.views import chips
from footfall.days import ONE_DAY

NO_VISITS = (
    "No visits yet",
    "Load web events and run the jobs, and this page fills by itself. If you have, Operations shows what is waiting.",
    "footfall ingest events FILE",
    "footfall run",
)
ALL_TIME = "all"
_TODAY, _CUSTOM = "today", "custom"
_PERIODS = {_TODAY: "Today", **{str(days): f"Last {days} days" for days in (7, 28, 90, 365)}, ALL_TIME: "All time"}
_COMPARISONS = {PREVIOUS: "Period before", YEAR: "Year before"}


def visits_extent(reports: Reports) -> Extent:
    if (extent := extent_of(reports)) is None:
        raise parts.NothingToShowError(*NO_VISITS)
    return extent


def choose_visits(
    reports: Reports,
    filters: Filters,
    title: str,
    about: str = "",
    *,
    compares: bool = False,
    period: str = "28",
    extent: Extent | None = None,
) -> Selection:
    """Draws the top of a page. `period` is the default, and `extent` is for a page whose days are not the visits'."""
    extent = extent or visits_extent(reports)
    widths = [2.6, 1.5, 1.25, 1.25, 1.7, 1.5] if compares else [4.1, 1.5, 1.25, 1.25, 1.7]
    heading, *columns = st.columns(widths, vertical_alignment="bottom")
    first, last = _choose_days(filters, extent, columns, period, reports.workspace.today())
    with columns[3]:
        sites = filters.some("site", "Site", extent.sites)
    compare = PREVIOUS
    if compares:
        with columns[4]:
            compare = filters.one("compare", "Compare with", _COMPARISONS)
    conditions = chips.conditions_in(reports, filters)
    selection = Selection(
        first, last + ONE_DAY, tuple(sites), conditions, compare, extent.unfinished_from, extent.first_date
    )
    with heading:
        parts.heading(title, about or (_against(selection) if compares else None))
    chips.show(reports, filters, selection)
    if compares and (notes := [*_unfinished(selection), *caveats(selection, extent, formats.day)]):
        parts.note(" ".join(notes))
    return selection


def span_of(selection: Selection) -> str:
    return formats.span(selection.start, selection.end)


def _against(selection: Selection) -> str:
    pair = selection.compared
    return f"Against {span_of(pair[1])}" if pair else why_not_compared(selection, formats.day)


def _unfinished(selection: Selection) -> list[str]:
    if selection.compared is None or selection.compared[0] == selection:
        return []
    now, before = map(span_of, selection.compared)
    return [f"Changes compare {now} with {before}, since {formats.day(selection.unfinished_from)} is unfinished."]


def _choose_days(filters: Filters, extent: Extent, columns: list[Any], usual: str, today: date) -> tuple[date, date]:
    period = filters.chosen("days", list(_PERIODS), usual)
    start, end = filters.day("from"), filters.day("to")
    if start and end and start > end:
        filters.ignore("from", str(start), f"it lies after {end}")
        start = None
    is_custom = bool(start or end)
    if period == _TODAY:
        last, days = end or max(today, start or EARLIEST), 1
    elif period == ALL_TIME or start:
        last = end or max(extent.newest_date, start or EARLIEST)
        days = max((last - extent.first_date).days, 0) + 1
    else:
        last, days = end or extent.last_whole_date, int(period)
    first = max(start or last - timedelta(days=days - 1), EARLIEST)

    def between(start: date | None, end: date | None) -> dict[str, Value]:
        return {"days": None, "from": str(start) if start else None, "to": str(end) if end else None}

    with columns[0]:
        filters.select(
            "days",
            "Period",
            {**_PERIODS, _CUSTOM: "Custom"},
            _CUSTOM if is_custom else period,
            lambda new: between(first, last) if new == _CUSTOM else between(None, None) | {"days": new},
        )
    with columns[1]:
        filters.calendar("from", "From", first, lambda new: between(new, max(last, new)))
    with columns[2]:
        filters.calendar("to", "To", last, lambda new: between(min(first, new), new))
    return first, last
