"""Finds the days whose sessions a change to the events can alter."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta

import pyarrow as pa

from footfall import days
from footfall.entities import EVENTS
from footfall.storage import engine, sql
from footfall.storage.edit import CollectionEdit
from footfall.storage.snapshot import select_files

_EPOCH = datetime.fromtimestamp(0, UTC)
_HALF_A_DAY_US = 12 * 3600 * 10**6
_MOST_ROWS_TO_LOOK_INTO = 100_000


def days_of(edit: CollectionEdit, rows: str) -> set[date]:
    """The days on which some events happened."""
    return {moment.astimezone(edit.worker.workspace.zone).date() for moment in _moments(edit, rows)[0]}


def dirtied_days(edit: CollectionEdit) -> set[date]:
    """For the events in `changed`: their own days, and the neighbours that one of their sessions may reach.

    Sparing a neighbour halves the work of a small change. A large one touches the neighbours anyway.
    """
    zone = edit.worker.workspace.zone
    moments, count = _moments(edit, "changed")
    in_reach = {day for moment in moments for day in days.influenced_by(moment, zone)}
    if count > _MOST_ROWS_TO_LOOK_INTO:
        return in_reach
    crossed = _crossed_midnights(edit, [day for day in in_reach if day - days.ONE_DAY in in_reach])
    own = {moment.astimezone(zone).date() for moment in moments}
    return own | crossed | {day - days.ONE_DAY for day in crossed}


def _crossed_midnights(edit: CollectionEdit, candidates: Iterable[date]) -> set[date]:
    """The days whose opening midnight has events of a changed stream close on both sides."""
    workspace = edit.worker.workspace
    windows = {
        day: [days.midnight(day + days.ONE_DAY * step, workspace.zone) for step in (-1, 0, 1)] for day in candidates
    }
    parts = days.parts_of((before, after) for before, _, after in windows.values())
    near = [file for file in edit.files(EVENTS.name) if file.part in parts]
    midnights = {
        "day": list(windows),
        "midnight_us": [int(middle.timestamp()) * 10**6 for _, middle, _ in windows.values()],
    }
    edit.db.register("midnights", pa.table(midnights))
    query = sql.script(
        __package__,
        "crossed_midnights.sql",
        events=select_files(edit.store, near, edit.before.layout(EVENTS.name)),
        timeout_us=workspace.settings.traffic.session_timeout_minutes * 60 * 10**6,
        longest_run_us=int(days.LONGEST_RUN_AT_MIDNIGHT.total_seconds()) * 10**6,
    )
    return set(engine.values_of(edit.db, query))


def _moments(edit: CollectionEdit, rows: str) -> tuple[list[datetime], int]:
    """The first and last event of each half day, which fall on all the days that the others do, and a count."""
    query = f"""select min(at_us), max(at_us), count(*) from (select epoch_us(occurred_at) as at_us from {rows})
        group by floor(at_us / {_HALF_A_DAY_US})"""
    found = edit.db.execute(query).fetchall()
    moments = [_EPOCH + timedelta(microseconds=at_us) for *ends, _ in found for at_us in ends]
    return moments, sum(count for *_, count in found)
