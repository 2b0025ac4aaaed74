"""Writes rows by day. Each file costs time to write and to read, so days share one where they can."""

from collections import defaultdict
from collections.abc import Mapping

from footfall.ledger.files import DataFile, Layout
from footfall.storage import sql, writer
from footfall.storage.engine import Connection
from footfall.storage.shared_days import FEWEST_DAYS_TO_SHARE, ROWS_WORTH_A_FILE
from footfall.storage.snapshot import DAY
from footfall.storage.worker import Worker

_MOST_ROWS_IN_A_FILE, _MOST_DAYS_TO_SHARE = 3_000_000, 31
_MOST_STATEMENTS = 6
"""Each reads all of the rows, so more files than this are quicker split by one statement."""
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
    runs = _runs(rows) if is_backfill else []
    is_in_runs = 0 < len(runs) <= _MOST_STATEMENTS
    groups = {days[0]: days for days in runs} if is_in_runs else _small_days_together(rows)
    columns = sql.names(name for name, _ in layout)
    if len(groups) < len(rows):
        columns, layout = f"{columns}, {day} as {DAY}", (*layout, (DAY, "DATE"))
    options = _LARGE_FILES if sum(rows.values()) > len(groups) * ROWS_WORTH_A_FILE else writer.SMALL_FILES
    if is_in_runs or len(groups) == 1:
        written = []
        for first, days in groups.items():
            some = f"select {columns} from ({query}) where {day} between '{min(days)}' and '{max(days)}'"
            written += [f._replace(part=first) for f in writer.write_scratch(db, worker, table, some, options, layout)]
    else:
        months = ", ".join(f"'{first}'" for first, days in groups.items() if len(days) > 1) or "null"
        month = f"date_trunc('month', {day})::date"
        columns += f", if({month} in ({months}), {month}, {day}) as {writer.PART}"
        split = f"select {columns} from ({query}) where {day} is not null"
        written = writer.write_scratch(db, worker, table, split, options, (*layout, (writer.PART, "DATE")))
    listed = []
    for file in writer.keep(worker, area, written):
        days = groups[file.part]
        listed += [file._replace(part=d, rows=rows[d], shared_rows=file.rows if days[1:] else None) for d in days]
    return listed


def _runs(rows: Mapping[str, int]) -> list[list[str]]:
    """Splitting rows among files takes as long as writing them, so a backfill's days stay together where they can."""
    runs: list[list[str]] = [[]]
    for day in sorted(rows):
        is_full = sum(rows[each] for each in (*runs[-1], day)) > _MOST_ROWS_IN_A_FILE
        if runs[-1] and (is_full or len(runs[-1]) == _MOST_DAYS_TO_SHARE):
            runs.append([])
        runs[-1].append(day)
    return runs


def _small_days_together(rows: Mapping[str, int]) -> dict[str, list[str]]:
    """Days that are built again and again would leave their old rows in each file, so they share only if small."""
    months, groups = defaultdict(list), {}
    for day in rows:
        months[f"{day[:-3]}-01"].append(day)
    for first, days in months.items():
        are_small = len(days) >= FEWEST_DAYS_TO_SHARE and max(map(rows.__getitem__, days)) < ROWS_WORTH_A_FILE
        groups.update({first: days} if are_small else {day: [day] for day in days})
    return groups
