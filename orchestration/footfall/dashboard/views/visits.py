"""What the traffic and path pages share: the days and the sites that they cover."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any

from footfall.dashboard import formats
from footfall.dashboard.address import Value
from footfall.dashboard.filters import EARLIEST, Filters
from footfall.dashboard.parts import NothingToShowError
from footfall.dashboard.reports import Query, Reports
from footfall.days import ONE_DAY
from footfall.storage import sql

NO_VISITS = (
    "No visits yet",
    "Load web events and run the jobs, and this page fills by itself. If you have, Operations shows what is waiting.",
    "footfall ingest events FILE",
    "footfall run",
)
SHARED_FILTERS = ("days", "from", "to", "site")
NONE = "(none)"
_ALL, _CUSTOM = "all", "custom"
_PERIODS = {**{str(days): f"Last {days} days" for days in (7, 28, 90, 365)}, _ALL: "All time"}


@dataclass(frozen=True)
class Extent:
    """What there is to choose from."""

    first_date: date
    newest_date: date
    sites: list[str]
    dimensions: list[str]


@dataclass(frozen=True)
class Selection:
    start: date
    end: date
    sites: list[str]

    @property
    def days(self) -> int:
        return (self.end - self.start).days

    @property
    def previous(self) -> "Selection":
        return replace(self, start=self.start - timedelta(days=self.days), end=self.start)

    @property
    def condition(self) -> str:
        days = f"session_date >= date '{self.start}' and session_date < date '{self.end}'"
        return f"{days} and coalesce(site, '{NONE}') in {sql.texts(self.sites)}" if self.sites else days

    def __str__(self) -> str:
        return formats.span(self.start, self.end)


def extent_of(reports: Reports) -> Extent:
    if not reports.has("traffic_daily", "fct_sessions", "paths_daily"):
        raise NothingToShowError(*NO_VISITS)
    found = reports.row(Query.of("traffic_extent", today=reports.workspace.today(), none=NONE))
    if found["first_date"] is None:
        raise NothingToShowError(*NO_VISITS)
    return Extent(**found)


def select_visits(filters: Filters, extent: Extent, columns: list[Any]) -> Selection:
    """Shows its four filters in these columns."""
    period = filters.chosen("days", list(_PERIODS), "28")
    first, last = filters.day("from"), filters.day("to")
    if first and last and first > last:
        filters.ignore("from", str(first), f"it lies after {last}")
        first = None
    is_custom = bool(first or last)
    last = last or max(extent.newest_date, first or EARLIEST)
    first = first or (min(extent.first_date, last) if period == _ALL else last - timedelta(days=int(period) - 1))
    first = max(first, EARLIEST)

    def between(start: date | None, end: date | None) -> dict[str, Value]:
        return {"days": None, "from": str(start) if start else None, "to": str(end) if end else None}

    with columns[0]:
        options = {**_PERIODS, _CUSTOM: "Custom"}
        filters.select(
            "days",
            "Period",
            options,
            _CUSTOM if is_custom else period,
            lambda new: between(first, last) if new == _CUSTOM else between(None, None) | {"days": new},
        )
    with columns[1]:
        filters.calendar("from", "From", first, lambda new: between(new, max(last, new)))
    with columns[2]:
        filters.calendar("to", "To", last, lambda new: between(min(first, new), new))
    with columns[3]:
        sites = filters.some("site", "Site", extent.sites)
    return Selection(first, last + ONE_DAY, sites)
