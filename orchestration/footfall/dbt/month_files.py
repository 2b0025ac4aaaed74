"""Writes a model by month straight to files, a few months at a time, so that memory does not grow with history."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import date
from itertools import pairwise

from footfall import days
from footfall.dbt.build import Build, new_rows_of
from footfall.dbt.graph import Node
from footfall.dbt.stages import month_source_of
from footfall.ledger.files import DataFile
from footfall.storage import engine, sql, writer
from footfall.storage.portable import portable_layout
from footfall.storage.snapshot import conform
from footfall.storage.worker import Worker

_ROWS_WORTH_A_QUERY = 1_000_000
_BYTES_FOR_A_QUERY = 500_000_000
_ALL_HISTORY = [("1000-01-01", "9000-01-01")]
_one_model_at_a_time = threading.Lock()

Run = tuple[date, date]
"""Neighbouring months, as their first day and the day after their last."""


def write_months(build: Build, model: Node) -> None:
    """Run the view of the model's new rows once for each run of months, and make it a view of the files instead.

    The macro `for_changed_months` reads the variables that are set here.
    """
    rows, column = new_rows_of(model), sql.name(model.partition_column or "")
    with build.db.cursor() as db:
        found = engine.layout_of(db, f"from {rows}")
    layout = portable_layout(found)

    def write(run: Run) -> list[DataFile]:
        start, end = (f"date '{day}'" for day in run)
        is_one_month = days.bounds_of(days.month_of(run[0])) == run
        part = "" if is_one_month else f", date_trunc('month', {column})::date as {writer.PART}"
        query = f"select {conform(found, layout)}{part} from {rows} where {column} >= {start} and {column} < {end}"
        with build.db.cursor() as db:
            db.execute(f"set variable months_start = {start}; set variable months_end = {end}")
            db.execute(f"set variable only_month = {start if is_one_month else 'null'}")
            # Each query looks at the footers of all months' files, to skip them.
            db.execute("set session parquet_metadata_cache = true")
            written = writer.write_scratch(
                db, build, model.name, query, writer.FEW_DICTIONARIES, () if part else layout
            )
        return [file._replace(part=(file.part or str(run[0]))[: len("2000-01")]) for file in written]

    runs = list(_due_runs(build, model))
    with _queries_at_once(build, len(runs)) as count, ThreadPoolExecutor(count) as threads:
        written = [file for files in threads.map(write, runs) for file in files]
    build.month_files[model.id] = written
    _show(build, model, [file.path for file in written])


def keep_months(build: Build, worker: Worker, model: Node) -> list[DataFile]:
    """Move the files into the store. A hook that runs after the commit can still read them."""
    kept = writer.keep(worker, build.scope.target.area, build.month_files[model.id])
    _show(build, model, [f"{worker.workspace.store}/{file.path}" for file in kept])
    return kept


def _show(build: Build, model: Node, paths: list[str]) -> None:
    rows = new_rows_of(model)
    with build.db.cursor() as db:
        query = f"from read_parquet([{', '.join(map(sql.path, paths))}], hive_partitioning = false)"
        if not paths:
            query = f"select {conform((), engine.layout_of(db, f'from {rows}'))} where false"
        db.execute(f"create or replace view {rows} as {query}")


@contextmanager
def _queries_at_once(build: Build, runs: int) -> Iterator[int]:
    """Threads that share a query have to merge their groups, which costs a sixth more than a query for each."""
    with _one_model_at_a_time, build.db.cursor() as db:
        threads = engine.value_of(db, "select current_setting('threads')")
        if runs < 2 * threads or engine.memory_limit(db) < threads * _BYTES_FOR_A_QUERY:
            yield 1
            return
        db.execute("set threads = 1")
        try:
            yield threads
        finally:
            db.execute(f"set threads = {threads}")


def _due_runs(build: Build, model: Node) -> Iterator[Run]:
    collection, source = build.scope.collection, month_source_of(build.graph, model) or ""
    cuts, rows = [], 0
    for month in sorted(filter(None, collection.parts(source))):
        rows += collection.rows(source, [month])
        if rows >= _ROWS_WORTH_A_QUERY:
            cuts.append(days.bounds_of(month[:7])[1])
            rows = 0
    due = build.due_parts(model)
    for bounds in _ALL_HISTORY if due is None else days.ranges_of(due):
        start, end = map(date.fromisoformat, bounds)
        yield from pairwise([start, *(cut for cut in cuts if start < cut < end), end])
