"""Writes rows by day. Each file costs time to write and to read, so days share one where they can."""

from collections import defaultdict
from collections.abc import Mapping

from footfall.ledger.files import DataFile, Layout
from footfall.storage import sql, writer
from footfall.storage.engine import Connection
from footfall.storage.snapshot import DAY
from footfall.storage.worker import Worker

_ROWS_WORTH_A_FILE, _MOST_ROWS_IN_A_FILE = 10_000, 3_000_000
_FEWEST_DAYS_TO_SHARE, _MOST_DAYS_TO_SHARE = 3, 31
_LARGE_FILES = f"{writer.FEW_DICTIONARIES}, row_group_size_bytes '48MB'"
"""Row groups of long URLs would otherwise take several times the memory limit."""


def write_days(
    db: Connection, worker: Worker, area: str, table: str, query: str, layout: Layout, day: str, is_backfill: bool
) -> list[DataFile]:
    """Store the rows, and list them with one entry for each value of the expression `day`."""
    counts = db.execute(f"select ({day})::varchar, count(*), count(columns(*)) from ({query}) group by 1").fetchall()
    rows = {part: count for part, count, *_ in counts if part}
    if not rows:
        return []
    # A column that a file lacks reads as null, so an empty one need not be written.
    layout = tuple(column for place, column in enumerate(layout, 2) if any(row[place] for row in counts))
    groups, columns = _sharing_a_file(rows, is_backfill), sql.names(name for name, _ in layout)
    if len(groups) < len(rows):
        columns, layout = f"{columns}, {day} as {DAY}", (*layout, (DAY, "DATE"))
    if len(groups) > 1:
        months = ", ".join(f"'{first}'" for first, days in groups.items() if len(days) > 1) or "null"
        month = f"date_trunc('month', {day})::date"
        columns += f", if({month} in ({months}), {month}, {day}) as {writer.PART}"
        layout += ((writer.PART, "DATE"),)
    options = _LARGE_FILES if sum(rows.values()) > len(groups) * _ROWS_WORTH_A_FILE else writer.SMALL_FILES
    query = f"select {columns} from ({query}) where {day} is not null"
    listed = []
    for file in writer.keep(worker, area, writer.write_scratch(db, worker, table, query, options, layout)):
        days = groups[file.part or next(iter(groups))]
        listed += [file._replace(part=d, rows=rows[d], shared_rows=file.rows if days[1:] else None) for d in days]
    return listed


def _sharing_a_file(rows: Mapping[str, int], is_backfill: bool) -> dict[str, list[str]]:
    """Splitting rows among files takes as long as writing them, so a backfill's days stay together.

    Other days may be built again and again, and would leave their old rows in each file. They share only if small.
    """
    if is_backfill and len(rows) <= _MOST_DAYS_TO_SHARE and sum(rows.values()) <= _MOST_ROWS_IN_A_FILE:
        return {min(rows): list(rows)}
    months, groups = defaultdict(list), {}
    for day in rows:
        months[f"{day[:-3]}-01"].append(day)
    for first, days in months.items():
        are_small = len(days) >= _FEWEST_DAYS_TO_SHARE and max(map(rows.__getitem__, days)) < _ROWS_WORTH_A_FILE
        groups.update({first: days} if are_small else {day: [day] for day in days})
    return groups
