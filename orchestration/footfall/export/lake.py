"""Writes one day's lake export: everything that happened before the midnight that begins that day."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from footfall import days
from footfall.dbt.scope import Scope
from footfall.errors import FootfallError, UsageError
from footfall.export.entities import SESSIONS, as_of_cutoff, export_models, write_entities
from footfall.export.folder import Folder
from footfall.export.manifest import DAILY_ENTITIES, WHOLE_ENTITIES, ExportedFile, Manifest
from footfall.export.plan import plan_days, signatures_of
from footfall.ledger import pool, targets
from footfall.ledger.database import LAST_EXPORT
from footfall.ledger.pool import Item, Work
from footfall.processing.builder import Builder
from footfall.processing.drain import builder_for, drain
from footfall.storage.worker import Worker
from footfall.workspace import Workspace


@dataclass(frozen=True)
class Export:
    location: Path
    manifest: Manifest


def export_day(workspace: Workspace, export_date: date | None = None, to: str | None = None) -> Export:
    export_date = export_date or workspace.today()
    if export_date > workspace.today():
        raise UsageError(f"The export of {export_date} holds everything up to a midnight that has not come yet.")
    destination = _destination(workspace, to)
    work = drain(workspace, [Work.DAY, Work.INSIGHTS])
    if work.failures:
        raise FootfallError(f"The reports are not up to date, so nothing was exported. {work.failures[-1]}")
    with destination.drafting(), Worker(workspace, "export") as worker:
        manifest = _write(builder_for(worker), export_date, destination)
        destination.complete(manifest)
        with worker.commit() as tx:
            tx.set(
                LAST_EXPORT,
                {"date": str(export_date), "location": str(destination.location_of(export_date)), "at": tx.now},
            )
    return Export(destination.location_of(export_date), manifest)


def _destination(workspace: Workspace, to: str | None) -> Folder:
    place = to or workspace.settings.export.destination
    if "://" in place:
        raise UsageError(f"{place} is not a local folder.")
    # A folder in the settings goes with the workspace; one on the command line is where the user stands.
    return Folder(((Path() if to else workspace.root) / Path(place).expanduser()).resolve())


def _write(builder: Builder, export_date: date, destination: Folder) -> Manifest:
    workspace = builder.worker.workspace
    with workspace.ledger.read() as tx:
        target = targets.primary(tx)
        scope = Scope.take(tx, workspace.store, target)
        built_in = {date.fromisoformat(key): row.built_in for key, row in pool.built(tx, target, Work.DAY).items()}
        items = [item for item in pool.items(tx, target) if item.is_waiting and _day_of(item) < export_date]
    unsettled = {_day_of(item) for item in items if item.kind == Work.DAY and not item.details}
    failed = {_day_of(item) for item in items if item.kind == Work.DAY and item.error}
    cutoff = days.midnight(export_date, workspace.zone)
    # Days that changed since the pool was drained are redone too, so that events and sessions agree.
    scope = as_of_cutoff(builder, scope, sorted((unsettled | {export_date - days.ONE_DAY}) - failed), cutoff)

    shape = (
        [node.digest for node in export_models(builder)],
        workspace.settings.model_dump_json(include={"timezone", "export"}),
    )
    signatures = signatures_of(export_date, built_in, unsettled, repr(shape))
    session_days = {date.fromisoformat(part) for part in scope.target.parts(SESSIONS)}
    plan = plan_days(
        export_date,
        session_days | ({day + days.ONE_DAY for day in session_days} & built_in.keys()),
        signatures,
        destination,
    )
    files: list[ExportedFile] = []
    for origin, carried in plan.carried.values():
        for file in carried:
            destination.carry(origin, file)
            files.append(file)
    for path, file in write_entities(builder, scope, plan.rebuilt, export_date - days.ONE_DAY):
        if file.rows or not any(each.entity == file.entity for each in files):
            destination.add(path, file)
            files.append(file)

    rows = Counter(dict.fromkeys((*WHOLE_ENTITIES, *DAILY_ENTITIES), 0))
    for file in files:
        rows[file.entity] += file.rows
    return Manifest(
        export_date=export_date,
        cutoff=cutoff,
        timezone=workspace.settings.timezone,
        rows=rows,
        rebuilt_days=plan.rebuilt,
        carried_days=sorted(plan.carried),
        dead_letters=len(failed) + sum(item.kind == Work.SESSION for item in items),
        lines_without_rate=sum(item.details["count"] for item in items if item.kind == Work.RATE),
        day_signatures=signatures,
        files=sorted(files, key=lambda file: file.path),
    )


def _day_of(item: Item) -> date:
    """Work that belongs to no day bears on every export."""
    return date.fromisoformat(item.key[:10]) if item.key[:1].isdigit() else date.min
