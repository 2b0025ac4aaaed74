"""Writes rows by day. Each file costs time to write and to read, so the small days of a month share one."""

from collections import defaultdict

from footfall.ledger.files import DataFile
from footfall.storage import engine, sql, writer
from footfall.storage.engine import Connection
from footfall.storage.snapshot import DAY
from footfall.storage.worker import Worker

_ROWS_WORTH_A_FILE = 10_000
_FEWEST_DAYS_TO_SHARE = 3


def write_days(db: Connection, worker: Worker, area: str, table: str, query: str, day: str) -> list[DataFile]:
    """Store the rows, and list them with one entry for each value of the expression `day`."""
    counts = db.execute(f"select ({day})::varchar, count(*), count(columns(*)) from ({query}) group by 1").fetchall()
    # A column that a file lacks reads as null, so an empty one need not be written.
    layout = engine.layout_of(db, query)
    filled = sql.names(name for place, (name, _) in enumerate(layout, 2) if any(row[place] for row in counts)) or "*"
    months: dict[str, dict[str, int]] = defaultdict(dict)
    for part, rows, *_ in (row for row in counts if row[0]):
        months[part[:-3]][part] = rows
    shared = {
        month: days
        for month, days in months.items()
        if len(days) >= _FEWEST_DAYS_TO_SHARE and max(days.values()) < _ROWS_WORTH_A_FILE
    }
    columns, part = filled, day
    if shared:
        first_day, months_listed = f"date_trunc('month', {day})::date", ", ".join(f"'{month}-01'" for month in shared)
        columns, part = f"{filled}, {day} as {DAY}", f"if({first_day} in ({months_listed}), {first_day}, {day})"
    query = f"select {columns}, {part} as {writer.PART} from ({query})"
    listed = []
    for file in writer.keep(worker, area, writer.write_scratch(db, worker, table, query, writer.SMALL_FILES)):
        days = shared.get(file.part[:-3], {})
        listed += [file._replace(part=key, rows=rows, shared_rows=file.rows) for key, rows in days.items()] or [file]
    return listed
