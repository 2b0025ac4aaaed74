"""Which days' arrays fit in memory together."""

from datetime import date

from footfall.analysis.dimensions import SESSIONS
from footfall.analysis.reports import Query, Reports

_SHARE_OF_MEMORY_LIMIT = 0.25
_BYTES_PER_SESSION, _BYTES_PER_EVENT = 80, 24


def periods_in_memory(reports: Reports, start: date = date.min, end: date = date.max) -> list[tuple[date, date]]:
    """Cuts the days from `start` until before `end` into periods that each fit. The newest comes first."""
    room = reports.memory_limit() * _SHARE_OF_MEMORY_LIMIT
    events = "events" if "events" in reports.columns(SESSIONS) else "page_views"
    size = f"sum({_BYTES_PER_SESSION} + {_BYTES_PER_EVENT} * {events})::bigint"
    days = reports.facts(Query(f"select session_date, {size} as size from {SESSIONS} group by 1 order by 1 desc"))
    bounds, used, later = [end], 0, end
    for day in (day for day in days if start <= day["session_date"] < end):
        if used and used + day["size"] > room:
            bounds, used = [*bounds, later], 0
        used, later = used + day["size"], day["session_date"]
    return list(zip([*bounds[1:], start], bounds, strict=True))
