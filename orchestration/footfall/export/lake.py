"""Writes one day's lake export: everything that happened before the midnight that begins that day."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date

from footfall import days
from footfall.dbt.builder import Builder
from footfall.dbt.scope import Scope
from footfall.dbt.staleness import adopt_new_boundaries
from footfall.errors import FootfallError, UsageError
from footfall.export.cutoff import as_of_cutoff
from footfall.export.destinations import apply_retention, destination_of, lineage_of, note_export
from footfall.export.entities import SESSIONS, export_models, write_entities
from footfall.export.lineage import add_stamp
from footfall.export.plan import plan_days, signatures_of
from footfall.lake.manifest import DAILY_ENTITIES, WHOLE_ENTITIES, ExportedFile, Manifest
from footfall.lake.place import Origin, Place, Stored
from footfall.ledger import builds, pool, schema, targets
from footfall.ledger.database import LAST_EXPORT
from footfall.ledger.pool import Item, Work
from footfall.processing.drain import drain
from footfall.reports.notes import describe_notes
from footfall.storage.worker import Worker
from footfall.storage.writer import flush
from footfall.workspace import Workspace

_SETTINGS_THAT_SHAPE = {"client_key", "personal_fields", "plain_columns"}
_BYTES_WORTH_FLUSHING_EARLY = 500_000


@dataclass(frozen=True)
class Export:
    location: str
    manifest: Manifest
    open_questions: Sequence[str] = ()
    """Why some sales are not counted, such as a missing rate or an unknown status."""


def export_day(
    workspace: Workspace, export_date: date | None = None, to: str | None = None, full: bool = False
) -> Export:
    export_date = export_date or workspace.today()
    if export_date > workspace.today():
        raise UsageError(f"The export of {export_date} holds everything up to a midnight that has not come yet.")
    destination = destination_of(workspace, to)
    _require_replaceable(workspace, destination, export_date)
    _bring_up_to_date(workspace)
    with Worker(workspace, "export") as worker, destination.writing():
        _require_replaceable(workspace, destination, export_date)
        with worker.commit() as tx:
            note_export(tx, workspace, destination, export_date)
            stamps = add_stamp(tx)
        origins: dict[str, Origin] = {}
        manifest = _prepare(Builder(worker), export_date, None if full else destination, origins, stamps)
        # A worker that an erasure has cut off must not publish what it read before.
        with worker.commit():
            pass
        destination.publish(manifest, origins)
        location = destination.location_of(export_date)
        with worker.commit() as tx:
            if str(export_date) >= tx.get(LAST_EXPORT, {}).get("date", ""):
                tx.set(LAST_EXPORT, {"date": str(export_date), "location": location, "at": tx.now})
            questions = describe_notes(pool.items(tx, targets.primary(tx), Work.RATE))
        apply_retention(workspace, destination, spared=export_date)
    return Export(location, manifest, questions)


def _require_replaceable(workspace: Workspace, destination: Place, export_date: date) -> None:
    with workspace.ledger.read() as tx:
        lineage = lineage_of(tx, workspace)
    lineage.require_replaceable(destination, export_date)


def _bring_up_to_date(workspace: Workspace) -> None:
    with workspace.ledger.write() as tx:
        primary = targets.primary(tx)
        if targets.secondary(tx) and builds.has_other_boundaries(tx, primary, workspace.settings.boundaries):
            raise FootfallError("The time zone or session timeout has changed. Finish the rebuild and switch first.")
        adopt_new_boundaries(tx, workspace, primary)
    if failures := drain(workspace, [Work.DAY, Work.INSIGHTS]).failures:
        raise FootfallError(f"The reports are not up to date, so nothing was exported. {failures[-1]}")


def _prepare(
    builder: Builder, export_date: date, earlier: Place | None, origins: dict[str, Origin], stamps: list[str]
) -> Manifest:
    """From the primary as it stands."""
    workspace = builder.worker.workspace
    with workspace.ledger.read() as tx:
        target = targets.primary(tx)
        scope = Scope.take(tx, workspace, target)
        built = builds.rows(tx, target, schema.builds.c.model == SESSIONS)
        built_in = {date.fromisoformat(row["part"]): row["built_in"] for row in built}
        items = [item for item in pool.items(tx, target) if item.is_waiting and _day_of(item) < export_date]
    unsettled = {_day_of(item) for item in items if item.kind == Work.DAY and item.is_for(SESSIONS)}
    failed = {_day_of(item) for item in items if item.kind == Work.DAY and item.error}
    cutoff = days.midnight(export_date, workspace.zone)
    # Days that changed since the pool was drained are redone too, so that events and sessions agree.
    redone = (unsettled | {export_date - days.ONE_DAY}) - failed
    scope = as_of_cutoff(builder, scope, redone, cutoff, is_current=not unsettled)

    shape = (
        [node.digest for node in export_models(builder)],
        workspace.settings.model_dump_json(include={"timezone": True, "export": _SETTINGS_THAT_SHAPE}),
    )
    # Revisions repeat in another workspace, and in a restored one. The names of files do not.
    paths = {file.part: file.path for file in scope.target.files(SESSIONS)}
    sessions = {day: (revision, paths.get(str(day))) for day, revision in built_in.items()}
    signatures = signatures_of(export_date, sessions, unsettled, repr(shape))
    session_days = {date.fromisoformat(part) for part in scope.target.parts(SESSIONS)}
    plan = plan_days(
        export_date,
        session_days | ({day + days.ONE_DAY for day in session_days} & built_in.keys()),
        signatures,
        earlier,
        stamps,
    )
    files: list[ExportedFile] = []
    flushes = []
    for origin, origin_date, carried in plan.carried.values():
        for file in carried:
            origins[file.path] = Stored(origin, f"{origin_date}/{file.path}")
            files.append(file)
    # The disk takes the first files while the others are made, so publishing has little to wait for.
    with ThreadPoolExecutor(1) as in_the_background:
        for path, file in write_entities(builder, scope, plan.rebuilt, export_date - days.ONE_DAY):
            if file.rows or not any(each.entity == file.entity for each in files):
                origins[file.path] = path
                files.append(file)
                if file.bytes >= _BYTES_WORTH_FLUSHING_EARLY:
                    flushes.append(in_the_background.submit(flush, [path]))
    for each in flushes:
        each.result()

    rows = Counter(dict.fromkeys((*WHOLE_ENTITIES, *DAILY_ENTITIES), 0))
    for file in files:
        rows[file.entity] += file.rows
    return Manifest(
        export_date=export_date,
        cutoff=cutoff,
        timezone=workspace.settings.timezone,
        rows=rows,
        settings=workspace.settings.export.model_dump(include=_SETTINGS_THAT_SHAPE),
        rebuilt_days=plan.rebuilt,
        carried_days=sorted(plan.carried),
        dead_letters=len(failed) + sum(item.kind in (Work.SESSION, Work.BATCH) and bool(item.error) for item in items),
        lines_without_rate=sum(item.details["count"] for item in items if item.kind == Work.RATE),
        day_signatures=signatures,
        files=sorted(files, key=lambda file: file.path),
        lineage=stamps,
    )


def _day_of(item: Item) -> date:
    """Work that belongs to no day bears on every export."""
    return date.fromisoformat(item.key[:10]) if item.key[:1].isdigit() else date.min
