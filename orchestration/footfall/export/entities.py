"""Writes the export's entities from their dbt models, as of one snapshot and one cut-off."""

import uuid
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path

from footfall import days
from footfall.dbt.build import Build
from footfall.dbt.builder import Builder
from footfall.dbt.graph import WORKING_TABLE, Node
from footfall.dbt.scope import Scope
from footfall.entities import ORDER_ITEMS
from footfall.errors import FootfallError
from footfall.ingest.inputs import digest_of
from footfall.lake.manifest import DAILY_ENTITIES, DAY_COLUMN, WHOLE_ENTITIES, ExportedFile
from footfall.processing import cursors
from footfall.processing.failing_sessions import withheld_from
from footfall.storage import engine, sql, writer
from footfall.storage.engine import Connection

SESSIONS = "fct_sessions"
_LAST_OF_EVENTS = "int_referrer_names"
_TIME_COLUMNS = {"events": "meta_created_at", "sessions": "core_started_at"}
_ROWS_WORTH_A_QUERY = 50_000
_SMALL_FILES, _LARGE_FILES = "row_group_size 16384, file_size_bytes 500000", "file_size_bytes 8000000"
_MOST_LINES_IN_SMALL_FILES = 1_000_000
_OPTIONS = writer.portable(writer.FEW_DICTIONARIES)


def export_models(builder: Builder) -> list[Node]:
    graph = builder.graph
    return graph.with_helpers([graph.named(f"export_{entity}") for entity in (*WHOLE_ENTITIES, *DAILY_ENTITIES)])


def write_entities(
    builder: Builder, scope: Scope, rebuilt: Sequence[date], empty_day: date
) -> Iterator[tuple[Path, ExportedFile]]:
    """Yields each file as it is written, and last an empty one for each daily entity, in case no day has rows."""
    workspace = builder.worker.workspace
    withheld = withheld_from(builder, replace(scope, days=rebuilt))
    graph, models = builder.graph, export_models(builder)
    # These are built for one cursor at a time. Over all history, they would grow with it.
    of_events = [node for node in graph.with_helpers([graph.named(_LAST_OF_EVENTS)]) if node in models]
    with builder.run(scope, [node for node in models if node not in of_events], is_lazy=True) as (build, outcome):
        require_success(outcome.error)
        build.withheld = withheld
        build.db.execute("set global parquet_metadata_cache = true")
        # Only small days are split among files here, and each flush would add a row group to every one.
        build.db.execute("reset global partitioned_write_flush_threshold")
        keys = [str(day) for day in rebuilt]
        rows = cursors.rows_by_day(scope.collection, workspace.zone, keys)
        # One file is written by one thread, so several are written side by side.
        with ThreadPoolExecutor(engine.value_of(build.db, "select current_setting('threads')")) as threads:
            for written in threads.map(lambda entity: _write_whole(builder, build, entity), WHOLE_ENTITIES):
                yield from written
            # DuckDB sizes a list of files by the first, and would at times hold a day's events instead of its sessions.
            build.db.execute("set global disabled_optimizers = 'join_order,build_side_probe_side'")
            for cursor in cursors.split(keys, rows, workspace.settings.processing.cursor_rows):
                _narrow(build, list(map(date.fromisoformat, cursor)), of_events, max(rows[key] for key in cursor))
                jobs = [(entity, run) for entity in DAILY_ENTITIES for run in _runs(sorted(cursor), rows)]
                for written in threads.map(lambda job: _write_days(builder, build, *job), jobs):
                    yield from written
        for entity in DAILY_ENTITIES:
            nothing = f"select * exclude ({DAY_COLUMN}) from {_relation(build, entity)} limit 0"
            yield _write_one(builder, build, entity, nothing, empty_day)


def _narrow(build: Build, cursor: list[date], of_events: Sequence[Node], largest_day: int) -> None:
    """The models are views, so narrowing what lies beneath them narrows the work."""
    build.show_events(days.parts_of(_span(build, [day]) for day in cursor))
    for node in of_events:
        if node.kind == WORKING_TABLE:
            _show_anew(build, node, build.view_queries[node.id], as_table=True)
    target, near = build.scope.target, {str(day - days.ONE_DAY * step) for day in cursor for step in (0, 1)}
    # Each large day has its own queries, which would all read the whole of a file that days share.
    is_reread = largest_day >= _ROWS_WORTH_A_QUERY and any(file.shared_rows for file in target.files(SESSIONS, near))
    sessions = f"from ({target.select(SESSIONS, near)})" + (" order by session_date" if is_reread else "")
    _show_anew(build, build.graph.named(SESSIONS), sessions, as_table=is_reread)


def _show_anew(build: Build, node: Node, query: str, as_table: bool) -> None:
    is_the_one = f"table_schema = {sql.text(node.schema)} and table_name = {sql.text(node.alias)}"
    kind = engine.value_of(build.db, f"select table_type from information_schema.tables where {is_the_one}")
    build.db.execute(f"drop {'view' if kind == 'VIEW' else 'table'} {node.relation}")
    engine.create_view(build.db, node.schema, node.alias, query, as_table)


def _runs(cursor: list[str], rows: Counter[str]) -> Iterator[list[date]]:
    """Splitting one query's rows into files costs as much as writing them, so only small days share a query."""
    run, total = list[date](), 0
    for position, key in enumerate(cursor, start=1):
        run.append(date.fromisoformat(key))
        total += rows[key]
        is_enough = rows[key] >= _ROWS_WORTH_A_QUERY or total >= 5 * _ROWS_WORTH_A_QUERY
        if is_enough or position == len(cursor) or rows[cursor[position]] >= _ROWS_WORTH_A_QUERY:
            yield run
            run, total = [], 0


def _span(build: Build, run: list[date]) -> tuple[datetime, datetime]:
    zone = build.scope.workspace.zone
    return days.midnight(run[0], zone), days.midnight(run[-1] + days.ONE_DAY, zone)


def _write_days(builder: Builder, build: Build, entity: str, run: list[date]) -> list[tuple[Path, ExportedFile]]:
    start, end = map(sql.text, _span(build, run))
    time_column = _TIME_COLUMNS[entity]
    # The bounds only let DuckDB skip files.
    is_wanted = (
        f"{DAY_COLUMN} in ({', '.join(map(sql.text, run))}) and {time_column} >= {start} and {time_column} < {end}"
    )
    rows = f"from {_relation(build, entity)} where {is_wanted}"
    if len(run) == 1:
        path, file = _write_one(builder, build, entity, f"select * exclude ({DAY_COLUMN}) {rows}", run[0])
        return [(path, file)] if file.rows else []
    with build.db.cursor() as db:
        query = f"select * rename ({DAY_COLUMN} as {writer.PART}) {rows}"
        written = writer.write_scratch(db, builder.worker, entity, query, writer.portable(writer.SMALL_FILES))
    return [
        describe(Path(file.path), entity, date.fromisoformat(file.part), file.rows, number)
        for number, file in enumerate(written)
    ]


def _write_one(builder: Builder, build: Build, entity: str, query: str, day: date | None) -> tuple[Path, ExportedFile]:
    path, rows = write_file(build.db, builder.worker.scratch, query)
    return describe(path, entity, day, rows, 0)


def _write_whole(builder: Builder, build: Build, entity: str) -> list[tuple[Path, ExportedFile]]:
    """In files of a bounded size, since no two exports share these and an erasure writes them again in each."""
    folder = builder.worker.scratch / uuid.uuid4().hex
    copy = f"copy (from {_relation(build, entity)}) to {sql.text(folder)}"
    is_large = entity != "guests" and build.scope.collection.rows(ORDER_ITEMS.name) > _MOST_LINES_IN_SMALL_FILES
    copy += f" (format parquet, {_OPTIONS}, {_LARGE_FILES if is_large else _SMALL_FILES}, return_stats)"
    with build.db.cursor() as db:
        files = db.execute(f"with f as ({copy}) select filename, count from f order by count desc").fetchall()
    return [describe(Path(path), entity, None, rows, number) for number, (path, rows) in enumerate(files)]


def write_file(db: Connection, folder: Path, query: str) -> tuple[Path, int]:
    """Returns its rows too."""
    path = folder / f"{uuid.uuid4().hex}.parquet"
    with db.cursor() as own:
        return path, engine.value_of(own, f"copy ({query}) to {sql.text(path)} (format parquet, {_OPTIONS})")


def describe(path: Path, entity: str, day: date | None, rows: int, number: int) -> tuple[Path, ExportedFile]:
    digest = digest_of(path)
    name = f"{entity}/{f'{DAY_COLUMN}={day}/' if day else ''}part-{digest[:12]}-{number}.parquet"
    return path, ExportedFile(path=name, entity=entity, day=day, rows=rows, bytes=path.stat().st_size, sha256=digest)


def _relation(build: Build, entity: str) -> str:
    return build.graph.named(f"export_{entity}").relation


def require_success(error: str) -> None:
    if error:
        raise FootfallError(f"The export's models failed, so nothing was exported. {error}")
