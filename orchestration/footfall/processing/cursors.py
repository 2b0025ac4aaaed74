"""Splits days into cursors: runs of days that one build can hold in memory."""

import math
from collections import Counter
from collections.abc import Collection, Iterable
from datetime import date
from zoneinfo import ZoneInfo

from footfall import days
from footfall.entities import EVENTS
from footfall.storage.snapshot import Snapshot

_SLACK = 0.1
"""Of a cursor. Days are uneven, and a few rows more are cheaper than another build."""
_MOST_DAYS = 4000


def rows_by_day(collection: Snapshot, zone: ZoneInfo, day_keys: Collection[str]) -> Counter[str]:
    """An estimate from the ledger alone: each UTC day is shared among the days that it overlaps."""
    rows: Counter[str] = Counter()
    for file in collection.files(EVENTS.name, days.parts_to_read(map(date.fromisoformat, day_keys), zone)):
        overlapped = days.covered_by(file.part, zone)
        rows.update({str(day): math.ceil(file.rows / len(overlapped)) for day in overlapped})
    return rows


def split(
    day_keys: Collection[str], rows: Counter[str], cursor_rows: int, multiple_of: int = 1, most_keys: int = _MOST_DAYS
) -> list[list[str]]:
    """Cursors of even size by row count, the newest first."""
    total = sum(rows[day] for day in day_keys)
    count = math.ceil(max(1, total / cursor_rows - _SLACK) / multiple_of) * multiple_of
    return list(_cut(sorted(day_keys, reverse=True), rows, total / count, most_keys))


def _cut(newest_first: list[str], rows: Counter[str], share: float, most_keys: int) -> Iterable[list[str]]:
    cursor: list[str] = []
    passed, boundary = 0, share
    for day in newest_first:
        is_full = rows[day] and passed + rows[day] / 2 > boundary
        if cursor and (is_full or len(cursor) == most_keys):
            yield cursor
            cursor = []
        while is_full and passed + rows[day] / 2 > boundary:
            boundary += share
        cursor.append(day)
        passed += rows[day]
    if cursor:
        yield cursor
