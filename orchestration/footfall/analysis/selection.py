"""The visits that a question is about: their days, sites and filters, and what they are compared with."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from footfall.analysis.conditions import IS, Condition, session_condition
from footfall.analysis.dimensions import DAILY, NONE, SESSIONS, dimensions_of
from footfall.analysis.reports import Query, Reports
from footfall.days import ONE_DAY
from footfall.storage import sql

PREVIOUS, YEAR = "previous", "year"
EARLIEST, LATEST = date(1900, 1, 1), date(2199, 12, 31)


@dataclass(frozen=True)
class Extent:
    """What there is to choose from."""

    first_date: date
    newest_date: date
    unfinished_from: date
    """The first day that is not over, or not loaded to its end."""
    sites: tuple[str, ...] = ()
    dimensions: tuple[str, ...] = ()
    """Those of traffic_daily."""
    visit_dates: tuple[date, date] | None = None
    """The first and the newest, where the days are also those of sales and spend."""

    @property
    def last_whole_date(self) -> date:
        """Or the newest, if there is no other."""
        last = min(self.newest_date, self.unfinished_from - ONE_DAY)
        return last if last >= self.first_date else self.newest_date


@dataclass(frozen=True)
class Selection:
    start: date
    end: date
    """The day after the last."""
    sites: tuple[str, ...] = ()
    conditions: tuple[Condition, ...] = ()
    compare: str = PREVIOUS
    unfinished_from: date = date.max
    first_date: date = date.min
    """Of all data."""

    @property
    def days(self) -> int:
        return (self.end - self.start).days

    @property
    def is_filtered(self) -> bool:
        return bool(self.sites or self.conditions)

    @property
    def previous(self) -> "Selection":
        """The period before, or the same dates a year before."""
        return self.between(*self.earlier(self.start, self.end))

    @property
    def compared(self) -> tuple["Selection", "Selection"] | None:
        """The whole days, and their counterparts. None if there is no whole day, or the data begins after those."""
        end = min(self.end, self.unfinished_from)
        before = self.between(*self.earlier(self.start, end))
        return (self.between(self.start, end), before) if end > self.start and before.end > self.first_date else None

    @property
    def shift(self) -> str:
        """The SQL interval from a day of the earlier period to its counterpart."""
        return "interval 1 year" if self.compare == YEAR else f"interval {self.days} day"

    @property
    def dates_and_sites(self) -> str:
        """For the tables by day and site, which know nothing of the conditions."""
        return f"{self.dates()} and {self._sites}"

    def dates(self, column: str = "session_date") -> str:
        return f"{column} >= date '{self.start}' and {column} < date '{self.end}'"

    def matching(self, reports: Reports, start: date = date.min, end: date = date.max) -> str:
        """The sites and conditions without the dates, as `session_condition` writes them."""
        return f"{self._sites} and {session_condition(reports, self.conditions, start, end)}"

    def visits(self, reports: Reports) -> str:
        """The dates, sites and conditions, for the `where` of a query on fct_sessions alone."""
        return f"{self.dates()} and {self.matching(reports, self.start, self.end)}"

    def narrowed(self, reports: Reports, name: str, value: str) -> tuple[Condition, ...]:
        """The conditions that leave the visits of one row of a breakdown."""
        is_of_events = dimensions_of(reports)[name].is_of_events
        kept = [each for each in self.conditions if is_of_events or (each.name, each.operator) != (name, IS)]
        return tuple(dict.fromkeys([*kept, Condition(name, IS, value)]))

    def between(self, start: date, end: date) -> "Selection":
        return replace(self, start=start, end=end)

    def earlier(self, start: date, end: date) -> tuple[date, date]:
        """The counterpart of some of the days. A whole February is set against a whole one."""
        if self.compare != YEAR:
            return start - timedelta(days=self.days), end - timedelta(days=self.days)
        is_of_months = start.day == end.day == 1
        return _year_before(start), _year_before(end) if is_of_months else _year_before(end - ONE_DAY) + ONE_DAY

    @property
    def _sites(self) -> str:
        return f"coalesce(site, '{NONE}') in {sql.texts(self.sites)}" if self.sites else "true"


def _year_before(day: date) -> date:
    return day.replace(year=day.year - 1, day=min(day.day, 28) if day.month == 2 else day.day)


def extent_of(reports: Reports) -> Extent | None:
    """None if there are no visits."""
    today = reports.workspace.today()
    found = reports.row(Query.of("extent", today=today, none=NONE)) if reports.has(DAILY, SESSIONS) else {}
    if not found.get("first_date"):
        return None
    newest = found["newest_date"]
    is_cut_short = newest < today and reports.row(Query.of("is_cut_short", day=newest))["is_cut_short"]
    unfinished_from = newest if is_cut_short else today
    return Extent(found["first_date"], newest, unfinished_from, tuple(found["sites"]), tuple(found["dimensions"]))
