"""Lets the small days of a month share a file in the collection's events.

The ledger lists such a file once for each day. It is only ever replaced whole, so it never holds a row that has gone.
"""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from footfall.entities import EVENTS, ROW_ID
from footfall.ledger.files import DataFile
from footfall.storage import sql
from footfall.storage.engine import Connection
from footfall.storage.snapshot import DAY
from footfall.storage.writer import PART

TABLES = (EVENTS.name, EVENTS.versions_table)
ROWS_WORTH_A_FILE = 10_000
FEWEST_DAYS_TO_SHARE = 3
_ROWS_PER_SAMPLED = 61


def utc_day(time_column: str) -> str:
    return f"make_timestamp(epoch_us({sql.name(time_column)}))::date"


DAY_OF_AN_EVENT = utc_day("occurred_at")


def with_small_days_together(db: Connection, query: str, events: str) -> str:
    """`query` splits rows into files by day. `events` has the same rows, and a sample of them tells which are small."""
    sample = f"select {DAY_OF_AN_EVENT} as day from ({events}) where {ROW_ID} % {_ROWS_PER_SAMPLED} = 0"
    counts = db.execute(f"select day, count(*) from ({sample}) where day is not null group by day").fetchall()
    large = [day for day, sampled in counts if sampled * _ROWS_PER_SAMPLED >= ROWS_WORTH_A_FILE]
    if large and len(counts) - len(large) < FEWEST_DAYS_TO_SHARE:
        return query
    is_large = f"{PART} in ({', '.join(map(sql.text, large))})" if large else "false"
    part = f"if({is_large}, {PART}, date_trunc('month', {PART})::date)"
    return f"select * replace ({part} as {PART}), {PART} as {DAY} from ({query})"


def listings_of(db: Connection, store: Path, file: DataFile) -> list[DataFile]:
    """What the ledger is to list for a new file."""
    if DAY not in dict(file.layout):
        return [file]
    rows = f"read_parquet({sql.path(store / file.path)}, hive_partitioning = false)"
    days = db.execute(f"select {DAY}::varchar, count(*) from {rows} group by all order by all").fetchall()
    layout = tuple(column for column in file.layout if column[0] != DAY)
    file = file._replace(layout=layout, shared_rows=file.rows if len(days) > 1 else None)
    return [file._replace(part=day, rows=count) for day, count in days]


def rewritten_together(files: Iterable[DataFile]) -> list[list[DataFile]]:
    """The days of each shared file, and the other files of each part."""
    groups = defaultdict(list)
    for file in files:
        groups[file.path if file.shared_rows else file.part].append(file)
    return list(groups.values())
