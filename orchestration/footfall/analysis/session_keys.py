"""What events are joined to their sessions on: a number where the tables have one, and otherwise `session_id`."""

from datetime import date
from itertools import pairwise, starmap
from typing import NamedTuple

from footfall.analysis.dimensions import EVENTS, SESSIONS
from footfall.analysis.reports import Query, Reports, Row

ID, INDEX = "session_id", "session_in_day"
_MOST_KEYS = 2**20
"""DuckDB joins through a plain array, several times as fast, if the keys lie within this range."""
_MOST_PARTS = 4
"""Each opens all of a table's files."""
_MOST_BITS = 2**30


class Span(NamedTuple):
    """Some days whose sessions are joined on one key. `days` and `parts` are conditions on `session_date`."""

    days: str
    key: str
    parts: tuple[str, ...]
    """Each is joined in one go."""


def session_key(reports: Reports) -> str:
    """SQL on a row of fct_events or fct_sessions."""
    if not (days := _indexed_days(reports)):
        return ID
    first, last = min(row["day"] for row in days), max(row["day"] for row in days)
    type_ = "integer" if ((last - first).days + 1) * _keys_in_a_day(days) < 2**31 else "bigint"
    return f"((session_date - date '{first}') * {_keys_in_a_day(days)} + {INDEX})::{type_}"


def lasting_key(reports: Reports) -> str:
    """Like `session_key`, for a query that a download may run on later reports, whose days have grown."""
    return f"((session_date - date '1970-01-01') * {2**31}::bigint + {INDEX})" if _indexed_days(reports) else ID


def indexes_in_a_day(reports: Reports) -> int:
    """How many the busiest day takes, or 0 if sessions cannot be looked up by their day and index."""
    days = _indexed_days(reports)
    return _keys_in_a_day(days) if days and len(days) * _keys_in_a_day(days) <= _MOST_BITS else 0


def spans(reports: Reports, start: date | None = None, end: date | None = None, *, copy: str) -> list[Span]:
    """Together they have the days from `start` until before `end`.

    `copy` is the table of sessions to be joined. If it is built later than the events, new events have moved the index
    of their day in the meantime.
    """
    start, end, key = start or date.min, end or date.max, session_key(reports)
    if key == ID or INDEX not in reports.columns(copy):
        return [_span(ID, start, end)]
    days = _indexed_days(reports)
    ours, theirs = (
        {(row["day"], row["checksum"]) for row in each if start <= row["day"] < end}
        for each in (days, _days_of(reports, copy))
    )
    moved_from = min((day for day, _ in ours ^ theirs), default=end)
    starts: list[date] = []
    most_days = _MOST_KEYS // _keys_in_a_day(days)
    for day in sorted(day for day, _ in ours if day < moved_from):
        if not starts or (day - starts[-1]).days >= most_days:
            starts.append(day)
    numbered = _span(key, start, *(starts[1:] if len(starts) <= _MOST_PARTS else ()), moved_from)
    return [numbered, _span(ID, moved_from, end)] if moved_from < end else [numbered]


def _span(key: str, *bounds: date) -> Span:
    return Span(between(bounds[0], bounds[-1]), key, tuple(starmap(between, pairwise(bounds))))


def between(start: date, end: date) -> str:
    first = f"session_date >= date '{start}'" if start > date.min else "true"
    last = f"session_date < date '{end}'" if end < date.max else "true"
    return f"{first} and {last}"


def _keys_in_a_day(days: list[Row]) -> int:
    return int(max(row["last_index"] for row in days)) + 1


def _indexed_days(reports: Reports) -> list[Row]:
    """Those of fct_sessions, or none unless both tables have the same index throughout.

    Days stored by an earlier version lack it, and so may a user's model. And dbt can build one table alone.
    """
    if not all(reports.has(each) and reports.types(each).get(INDEX) == "INTEGER" for each in (SESSIONS, EVENTS)):
        return []
    if not {"events", "started_at"} <= set(reports.columns(SESSIONS)):
        return []
    (found,) = reports.facts(Query.of("has_session_in_day"))
    return _days_of(reports, SESSIONS) if found["has_index"] else []


def _days_of(reports: Reports, table: str) -> list[Row]:
    figures = f"max({INDEX}) as last_index, bit_xor(hash({INDEX}, started_at)) as checksum"
    return reports.facts(Query(f"select session_date as day, {figures} from {table} group by all"))
