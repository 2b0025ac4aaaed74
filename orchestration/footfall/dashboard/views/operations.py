"""Operations: how fresh the reports are, and what is waiting, failing or set aside."""

from collections.abc import Iterator
from dataclasses import asdict
from datetime import UTC, date, datetime
from pathlib import Path

import streamlit as st

from footfall.analysis.reports import Row
from footfall.dashboard import formats, parts
from footfall.dashboard.filters import Filters
from footfall.dashboard.parts import Card
from footfall.dashboard.sources import Listed
from footfall.dashboard.tables import Column, Table
from footfall.ingest.rejects import list_rejects
from footfall.lake.manifest import MANIFEST, SUCCESS, Manifest
from footfall.ledger.pool import Item
from footfall.rebuild.progress import RebuildProgress
from footfall.status import Pool, Status, read_status_and_pool
from footfall.workspace import Workspace

_NEWEST_REJECTS, _NEWEST_EXPORTS, _MOST_PROBLEMS = 1000, 14, 10


def show(workspace: Workspace, filters: Filters) -> None:
    if not workspace.exists:
        raise parts.NothingToShowError(
            "Nothing is loaded yet",
            f"There is no workspace at {workspace.root}. Load web events or sales lines, or try the sample company.",
            "footfall ingest events FILE",
            "footfall ingest order_items FILE",
            "footfall demo",
        )
    status, pool = read_status_and_pool(workspace)
    parts.heading("Operations", f"Running now: {', '.join(status.running)}" if status.running else "No job is running")
    if status.next_steps:
        parts.notice(*status.next_steps, tone="next")
    _freshness(status)
    if warnings := status.warnings(_MOST_PROBLEMS):
        parts.notice(*warnings)
    if status.rebuild:
        _rebuild(status.rebuild)
    if pool.dead_letters:
        _work(filters, "dead_letters", "Dead letters", pool.dead_letters, pool)
    _work(filters, "pool", "Backlog", pool.backlog, pool)
    _rejects(workspace, filters, status)
    left, right = st.columns([2, 3])
    with left, parts.panel("collection", "Collection") as header:
        rows = [{"entity": formats.title_of(name), "rows": count} for name, count in status.rows.items()]
        columns = [Column("entity", "Entity"), Column("rows", "Rows", "count")]
        Table("collection", columns, Listed(rows), "-rows", when_empty="Nothing is loaded yet.").show(filters, header)
    with right:
        _exports(workspace, filters, status)


def _freshness(status: Status) -> None:
    def ago(moment: datetime | None) -> str:
        if moment is None:
            return "Never"
        seconds = (datetime.now(UTC) - moment).total_seconds()
        return "Just now" if seconds < 60 else " ".join(formats.duration(seconds).split()[:2]) + " ago"

    def trouble(label: str, count: int, note: str) -> Card:
        return Card(label, f"{count:,}", note, tone="bad" if count else None)

    newest = f"Visits up to {formats.day(date.fromisoformat(status.newest_day))}" if status.newest_day else "No visits"
    oldest = status.oldest_waiting_seconds
    waiting = "Nothing waits" if oldest is None else f"The oldest for {formats.duration(oldest)}"
    parts.cards(
        [
            Card("Last ingest", ago(status.last_ingested_at), f"{status.landing_files_waiting:,} waiting in landing"),
            Card("Last published", ago(status.last_published_at), newest),
            Card("Backlog", f"{status.backlog:,}", waiting),
            trouble("Dead letters", status.dead_letters, f"{status.failing:,} failing, to be retried"),
            trouble("Rejected rows", status.rejects, f"{formats.counted(len(status.refused_files), 'file')} refused"),
        ]
    )


def _rebuild(progress: RebuildProgress) -> None:
    left = f", about {formats.duration(progress.seconds_left)} left" if progress.seconds_left else ""
    days = formats.counted(progress.days, "day")
    done = days if progress.is_complete else f"{progress.days_done:,} of {days}{left}"
    with parts.panel("rebuild", "Rebuild", done):
        st.progress(1.0 if progress.is_complete else float(progress.share_done))
        if progress.is_complete:
            parts.note(*parts.with_code("Complete. Readers see it after `footfall switch`."))
        elif progress.days_done == progress.days:
            parts.note("The days are built, and the whole tables come next.")


def _work(filters: Filters, name: str, title: str, items: list[Item], pool: Pool) -> None:
    rows = [
        {
            **item._asdict(),
            "kind": formats.title_of(item.kind),
            "target": "Rebuild" if item.target == pool.secondary else "Reports",
            "state": _state(item),
            "age": pool.now - item.queued_at,
        }
        for item in sorted(items, key=lambda item: (item.error is None, item.worker_id is None))
    ]
    columns = [
        Column("kind", "Work"),
        Column("key", "Key", "label"),
        *([Column("target", "For")] if pool.secondary else []),
        Column("state", "State", "badge"),
        Column("attempts", "Attempts", "count"),
        Column("age", "Waiting for", "seconds"),
        Column("error", "Error", "prose"),
    ]
    with parts.panel(name, title) as header:
        Table(name, columns, Listed(rows), page_rows=10, when_empty="No work is waiting.").show(filters, header)


def _state(item: Item) -> str:
    if item.is_dead:
        return "Dead letter"
    return "Running" if item.worker_id else "Failing" if item.error else "Waiting"


def _rejects(workspace: Workspace, filters: Filters, status: Status) -> None:
    def every() -> Iterator[Row]:
        try:
            yield from map(asdict, list_rejects(workspace))
        finally:
            workspace.close()

    rows = [asdict(reject) for reject in list_rejects(workspace, _NEWEST_REJECTS)] if status.rejects else []
    columns = [
        Column("source", "Source"),
        Column("file", "Path", "download"),
        Column("name", "File"),
        Column("line", "Line", "count"),
        Column("reason", "Reason", "prose"),
        Column("content", "Row", "prose"),
    ]
    source = Listed([_named(row) for row in rows], lambda: map(_named, every()))
    about = f"The newest {len(rows):,}. The download has them all." if status.rejects > len(rows) else ""
    with parts.panel("rejects", "Rejected rows", about) as header:
        Table("rejects", columns, source, page_rows=10, when_empty="No row was rejected.").show(filters, header)


def _named(reject: Row) -> Row:
    return {**reject, "name": Path(reject["file"]).name}


def _exports(workspace: Workspace, filters: Filters, status: Status) -> None:
    last = status.last_export
    at = formats.written(datetime.fromtimestamp(last["at"], workspace.zone), "text") if last else ""
    columns = [
        Column("date", "Export"),
        Column("state", "State", "badge"),
        Column("rows", "Rows", "count"),
        Column("megabytes", "Size in MB", "ratio"),
        Column("rebuilt", "Days rebuilt", "count"),
        Column("carried", "Days carried", "count"),
    ]
    with parts.panel("exports", "Exports", f"Last written {at} to {last['location']}" if last else "") as header:
        rows = list(_finished_exports(Path(last["location"]).parent)) if last else []
        when_empty = (
            "Only exports in a folder of this machine are listed here." if last else "Nothing has been exported yet."
        )
        Table("exports", columns, Listed(rows), "-date", page_rows=7, when_empty=when_empty).show(filters, header)


def _finished_exports(destination: Path) -> Iterator[Row]:
    for marker in sorted(destination.glob(f"*/{SUCCESS}"), reverse=True)[:_NEWEST_EXPORTS]:
        try:
            manifest = Manifest.model_validate_json(marker.with_name(MANIFEST).read_bytes())
        except (OSError, ValueError):
            # It is being replaced at this moment, or is not one of ours.
            continue
        yield {
            "date": manifest.export_date,
            "state": "Incomplete" if manifest.is_incomplete else "Complete",
            "rows": sum(manifest.rows.values()),
            "megabytes": sum(file.bytes for file in manifest.files) / 1e6,
            "rebuilt": len(manifest.rebuilt_days),
            "carried": len(manifest.carried_days),
        }
