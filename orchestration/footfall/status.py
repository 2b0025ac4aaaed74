"""How the workspace stands: what is waiting, what was set aside, and how fresh the reports are."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from footfall.dbt.current import current_graph
from footfall.dbt.graph import Graph
from footfall.dbt.scope import Scope
from footfall.dbt.staleness import WAITS
from footfall.dbt.versions import Versions
from footfall.entities import REJECTS
from footfall.errors import FootfallError
from footfall.ingest import deliveries, erasures, refusals
from footfall.ingest.landing import arrivals
from footfall.ledger import pool, targets
from footfall.ledger.database import LAST_EXPORT, Transaction
from footfall.ledger.files import TASKS
from footfall.ledger.pool import Item, Work
from footfall.ledger.schema import publications, workers
from footfall.rebuild.progress import RebuildProgress, rebuild_progress
from footfall.reports.notes import describe_notes
from footfall.retry import queue_for_new_input
from footfall.storage.damage import Damage, find_damage, known_damage
from footfall.storage.publish import fault_of_publication
from footfall.storage.snapshot import Snapshot
from footfall.workspace import Workspace

_UNFINISHED_ERASURE = "An erasure is not finished. Run `footfall forget`."
_FIRST_STEP = (
    "Load web events with `footfall ingest events FILE`, or sales lines with `footfall ingest order_items FILE`. "
    "Then run `footfall run`."
)


@dataclass(frozen=True)
class Status:
    workspace: str
    rows: dict[str, int]
    landing_files_waiting: int
    backlog: int
    """Items in the pool that will be tried: days, whole-table stages, isolated sessions and plug-in calls."""
    backlog_by_kind: dict[str, int]
    oldest_waiting_seconds: float | None
    rejects: int
    refused_files: dict[str, str]
    """Reasons, by the path below `landing/`, or by the absolute path of a file that lies elsewhere."""
    failing: int
    """Part of the backlog: items that have failed and will be tried again."""
    dead_letters: int
    amounts_without_rate: int
    damaged_files: list[str]
    """Missing or damaged, by their paths in the workspace. Each has a line among the problems."""
    problems: list[str]
    last_ingested_at: datetime | None
    last_published_at: datetime | None
    newest_day: str | None
    """With visits, up to today."""
    future_days: list[str]
    outdated_days: int
    """Days that older models or settings built."""
    rebuild_due: bool
    rebuild: RebuildProgress | None
    running: list[str]
    last_export: dict[str, Any] | None
    next_steps: list[str]

    def warnings(self, most: int) -> list[str]:
        lines = [*self.problems, *(f"{refusals.shown_path(name)} {why}" for name, why in self.refused_files.items())]
        if lines[most:]:
            lines[most:] = [f"{len(lines) - most:,} more are in `footfall status --json`."]
        if self.future_days:
            last = f", the last on {self.future_days[-1]}" if self.future_days[1:] else ""
            lines.append(f"There are visits in the future, on {self.future_days[0]}{last}. Check the sender's clock.")
        if self.rebuild_due and not self.rebuild:
            lines.append(_rebuild_advice(self.outdated_days))
        return lines


class Pool(NamedTuple):
    """The items behind the counts of a status, as they were at the same moment."""

    backlog: list[Item]
    dead_letters: list[Item]
    now: float
    secondary: str | None


def read_status(workspace: Workspace) -> Status:
    return read_status_and_pool(workspace)[0]


def read_status_and_pool(workspace: Workspace) -> tuple[Status, Pool]:
    workspace.require_existing()
    try:
        graph: Graph | None = current_graph(workspace)
        project_problems = broken_files(graph)
    except FootfallError as error:
        graph, project_problems = None, [str(error)]
    queue_for_new_input(workspace)
    damage = damage_in(workspace, find_damage(workspace))
    with workspace.ledger.read() as tx:
        collection = Snapshot.take(tx, workspace.store)
        primary = Snapshot.take(tx, workspace.store, targets.primary(tx))
        outdated_days = _outdated_days(tx, workspace, graph) if graph else 0
        items = [item for item in pool.current_items(tx) if item.is_waiting]
        work = [item for item in items if item.kind != Work.RATE]
        backlog, dead_letters = [item for item in work if not item.is_dead], [item for item in work if item.is_dead]
        landed = {file.name for file in arrivals(workspace)}
        days, today = sorted(primary.parts("fct_sessions")), str(workspace.today())
        status = Status(
            workspace=str(workspace.root),
            rows={name: collection.rows(name) for name in collection.entities if collection.rows(name)},
            landing_files_waiting=len(landed),
            backlog=len(backlog),
            backlog_by_kind=dict(Counter(str(item.kind) for item in backlog)),
            oldest_waiting_seconds=max((round(tx.now - item.queued_at, 1) for item in backlog), default=None),
            rejects=collection.rows(REJECTS),
            refused_files=refusals.refused_files(workspace, tx, landed),
            failing=sum(bool(item.error) for item in backlog),
            dead_letters=len(dead_letters),
            amounts_without_rate=sum(
                i.details["count"] for i in items if i.kind == Work.RATE and i.target == primary.area
            ),
            damaged_files=list(damage),
            problems=[
                *damage.values(),
                *project_problems,
                *problems_of(items),
                *[_UNFINISHED_ERASURE] * erasures.is_unfinished(tx),
            ],
            last_ingested_at=_instant(deliveries.last_ingested_at(tx)),
            last_published_at=_instant(tx.db.scalar(sa.select(sa.func.max(publications.c.published_at)))),
            newest_day=max((day for day in days if day <= today), default=None),
            future_days=[day for day in days if day > today],
            outdated_days=outdated_days,
            rebuild_due=outdated_days > 0,
            rebuild=rebuild_progress(workspace),
            running=sorted(tx.db.scalars(sa.select(workers.c.job).where(workers.c.expires_at > tx.now))),
            last_export=tx.get(LAST_EXPORT),
            next_steps=[],
        )
        waiting = Pool(backlog, dead_letters, tx.now, targets.secondary(tx))
    return replace(status, next_steps=list(_next_steps(status, waiting))), waiting


def _next_steps(status: Status, waiting: Pool) -> Iterator[str]:
    if not (status.rows or status.landing_files_waiting or (status.backlog and status.last_published_at)):
        yield _FIRST_STEP
        return
    idle = [item for item in waiting.backlog if not item.worker_id]
    is_for_a_run = any(item.kind != Work.TASK and item.target != waiting.secondary for item in idle)
    is_unpublished = bool(status.rows) and not status.last_published_at
    if (status.landing_files_waiting or is_for_a_run or is_unpublished) and "run" not in status.running:
        yield "Run `footfall run` to bring the reports up to date."
    if not status.running:
        for task in sorted({item.details["task"] for item in idle if item.kind == Work.TASK}):
            yield f"Run `footfall task {task}` to finish that task."
    if status.dead_letters:
        yield "Mend what made the dead letters fail, then run `footfall pool retry`."
    if status.rebuild and status.rebuild.is_complete:
        yield "Compare the rebuild with `footfall diff`, then run `footfall switch`."
    elif status.rebuild and not any(item.worker_id for item in waiting.backlog if item.target == waiting.secondary):
        yield "Nothing is working on the rebuild just now. If it has stopped, run `footfall rebuild --resume`."


def set_aside(workspace: Workspace) -> list[str]:
    """In plain words, everything that the reports are going without, apart from rejected rows."""
    with workspace.ledger.read() as tx:
        items = pool.current_items(tx)
    return [*remaining_damage(workspace), *broken_files(current_graph(workspace)), *problems_of(items)]


def due_rebuild(workspace: Workspace) -> str | None:
    """In plain words, unless none is due or one has begun."""
    graph = current_graph(workspace)
    with workspace.ledger.read() as tx:
        days = 0 if targets.secondary(tx) else _outdated_days(tx, workspace, graph)
    return _rebuild_advice(days) if days else None


def _rebuild_advice(days: int) -> str:
    counted = f"{days:,} {'day' if days == 1 else 'days'}"
    return f"A rebuild is due: {counted} came from older models or settings. Run `footfall rebuild`."


def _described(damage: Damage) -> str:
    file = damage.file
    content = f"{file.table} {file.part[:7] if file.shared_rows else file.part}".strip()
    if damage.is_collected:
        remedy = "Restore it from a backup, or give up its rows with `footfall verify --drop-damaged`."
    elif TASKS in damage.tables:
        remedy = f"`footfall task {file.table}` writes it again."
    else:
        remedy = "`footfall run` builds it again."
    return f"state/store/{file.path} ({content}, rows: {file.shared_rows or file.rows:,}) is {damage.fault}. {remedy}"


def damage_in(workspace: Workspace, damage: list[Damage]) -> dict[str, str]:
    """A line for each of these files by its path in the workspace, and for the published file if it needs one."""
    lines = {f"state/store/{each.file.path}": _described(each) for each in damage}
    with workspace.ledger.read() as tx:
        if fault := fault_of_publication(workspace, tx):
            lines[workspace.reporting.name] = f"{workspace.reporting.name} is {fault}. `footfall run` writes it again."
    return lines


def remaining_damage(workspace: Workspace) -> list[str]:
    """What is left of the damage that was last seen."""
    with workspace.ledger.read() as tx:
        is_known = bool(known_damage(tx))
    return [_described(each) for each in find_damage(workspace)] if is_known else []


def problems_of(items: list[Item]) -> list[str]:
    """One line for each cause, however many items share it."""
    sessions = [item for item in items if item.kind == Work.SESSION]
    many, them = (f"{len(sessions):,} sessions are", "them") if sessions[1:] else ("1 session is", "it")
    lines = [f"{many} set aside because a model fails on {them}. {sessions[0].error}"] if sessions else []
    for item in items:
        if item.error and item.kind not in (Work.SESSION, Work.RATE):
            lines.append(f"One of your own models failed. {item.error}" if item.kind == Work.CUSTOM else item.error)
    return [*dict.fromkeys(lines), *describe_notes(items)]


def broken_files(graph: Graph | None) -> list[str]:
    return [
        f"{name} was left out because dbt cannot parse it. {reason}"
        for name, reason in (graph.broken_files if graph else {}).items()
    ]


def _outdated_days(tx: Transaction, workspace: Workspace, graph: Graph) -> int:
    waiting = {node.name for node in graph.stored_by(Work.DAY) if node.meta.get(WAITS)}
    outdated = Versions(graph, Scope.take(tx, workspace)).outdated_days(tx)
    return sum(len(days) for names, days in outdated.items() if names & waiting)


def _instant(seconds: float | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)
