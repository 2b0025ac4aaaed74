"""Benchmarks of the ready sources for shops and web servers, on made-up exports with all the vendors' columns."""

import sys
from pathlib import Path

from harness import Bench, footfall, report, timed

ROWS = 1_000_000
_MAKE = """import duckdb, pathlib, sys
duckdb.execute("set TimeZone = 'UTC'")
duckdb.execute(pathlib.Path(sys.argv[1]).read_text().format(rows=sys.argv[2], seed=sys.argv[3], path=sys.argv[4]))
"""
_PLAIN_COPY = """import duckdb, sys
db = duckdb.connect(config={"preserve_insertion_order": False})
db.execute("set TimeZone = 'UTC'")
rows = f"select *, {sys.argv[3]} as day from read_csv('{sys.argv[1]}'{sys.argv[4]})"
db.execute(f"copy ({rows}) to ? (format parquet, partition_by day)", [sys.argv[2]])
"""
# For each source, how a plain copy finds a row's day, and what it must be told of the file.
_DAYS = {
    "shopify": ('left("Created at"::varchar, 10)', ""),
    "stripe": ('"Created date (UTC)"::date', ""),
    "amazon": ('"purchase-date"::date', ", delim = '\t', quote = ''"),
    "access_log": ("strptime(column3[2:12], '%d/%b/%Y')::date", ", delim = ' ', header = false"),
}


def ready_sources(bench: Bench) -> None:
    for source, (day, options) in _DAYS.items():
        path = _made(bench, source)
        plain = timed(sys.executable, "-c", _PLAIN_COPY, path, bench.fresh("plain-copy"), day, options)
        report(f"ingest {source}", footfall(bench.fresh("workspace"), "ingest", source, path), copy=plain)


def _made(bench: Bench, source: str) -> Path:
    rows = int(ROWS * bench.scale)
    path = bench.folder / f"{source}-{rows}-{bench.seed}.txt"
    if not path.exists():
        draft = path.with_suffix(".part")
        timed(sys.executable, "-c", _MAKE, Path(__file__).parent / "exports" / f"{source}.sql", rows, bench.seed, draft)
        draft.rename(path)
    return path
