"""How far an event's influence reaches. Read margins and dirtied days both follow from one constant."""

from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

LONGEST_RUN_AT_MIDNIGHT = timedelta(hours=12)
"""A session that has run for longer ends at midnight, so none touches more than two days."""

ONE_DAY = timedelta(days=1)
REACH_IN_ANY_ZONE = 4
"""An event bears on sessions up to two days from its own, and its day in another zone can be two further."""


def midnight(day: date, zone: ZoneInfo) -> datetime:
    return datetime.combine(day, time(), zone).astimezone(UTC)


def between(first: date, last: date) -> Iterator[date]:
    """Both ends included."""
    return (first + ONE_DAY * step for step in range((last - first).days + 1))


def read_window(day: date, zone: ZoneInfo) -> tuple[datetime, datetime]:
    """The events that decide the sessions of a day: whether one crosses a midnight rests on the one before."""
    return midnight(day - ONE_DAY, zone) - LONGEST_RUN_AT_MIDNIGHT, midnight(day + 2 * ONE_DAY, zone)


def parts_of(windows: Iterable[tuple[datetime, datetime]]) -> set[str]:
    """The collection's parts, which are UTC days, that these half-open windows touch."""
    return {str(part) for start, end in windows for part in between(start.date(), (end - timedelta.resolution).date())}


def parts_to_read(days: Iterable[date], zone: ZoneInfo) -> set[str]:
    return parts_of(read_window(day, zone) for day in days)


def influenced_by(instant: datetime, zone: ZoneInfo) -> Iterator[date]:
    """The days whose read window holds this instant."""
    first = instant.astimezone(zone).date() - ONE_DAY
    return between(first, (instant + LONGEST_RUN_AT_MIDNIGHT).astimezone(zone).date() + ONE_DAY)


def around(some: Iterable[date], reach: int = REACH_IN_ANY_ZONE) -> set[date]:
    return {day + ONE_DAY * step for day in some for step in range(-reach, reach + 1)}


def covered_by(part: str, zone: ZoneInfo) -> set[date]:
    """The days of the reporting zone that overlap one UTC day."""
    start = datetime.combine(date.fromisoformat(part), time(), UTC)
    return {moment.astimezone(zone).date() for moment in (start, start + ONE_DAY - timedelta.resolution)}


def month_of(day: date) -> str:
    return f"{day:%Y-%m}"


def first_day_of(month: str) -> date:
    return date.fromisoformat(f"{month}-01")


def bounds_of(month: str) -> tuple[date, date]:
    """Its first day, and that of the next."""
    first = first_day_of(month)
    return first, (first + timedelta(days=31)).replace(day=1)


def covered_by_all(parts: Iterable[str], zone: ZoneInfo) -> set[date]:
    return {day for part in parts for day in covered_by(part, zone)}


def months_covered_by(part: str, zone: ZoneInfo) -> set[str]:
    """The months of the reporting zone that overlap the UTC month in which a part lies."""
    first, following = bounds_of(part[:7])
    return set(map(month_of, covered_by_all([str(first), str(following - ONE_DAY)], zone)))


def ranges_of(parts: Iterable[str]) -> list[tuple[str, str]]:
    """Runs of neighbouring days or months, each as its first day and the day after its last."""
    ranges: list[tuple[str, str]] = []
    for part in sorted(parts):
        is_month = len(part) == len("2000-01")
        start, end = map(str, bounds_of(part) if is_month else (part, date.fromisoformat(part) + ONE_DAY))
        ranges.append((ranges.pop()[0] if ranges and ranges[-1][1] == start else start, end))
    return ranges
