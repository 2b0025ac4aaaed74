"""`footfall forget`: erases people in three phases. Each is noted in the ledger, so a crash only interrupts it."""

import json
import uuid
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import sqlalchemy as sa

from footfall.dbt.current import current_graph
from footfall.entities import GUEST_ID, PLACEHOLDER_IDS
from footfall.errors import FootfallError, UsageError
from footfall.export.destinations import note_exports_as_due
from footfall.ingest import deliveries, erasures
from footfall.ingest.declarations import follow_declarations
from footfall.ingest.erasures import Erasure
from footfall.ledger import pool, schema
from footfall.ledger.database import Transaction
from footfall.ledger.pool import Work
from footfall.plugins.delivery import deliver, plugins_with_calls
from footfall.plugins.outbox import PLUGINS
from footfall.privacy import messages, remains
from footfall.privacy.exclusive import exclusively
from footfall.privacy.exports import rewrite_due_exports
from footfall.privacy.purge import Purge, Purged
from footfall.processing.drain import drain
from footfall.settings import SETTINGS_FILE
from footfall.settings.environment import dagster_home
from footfall.storage.edit import editing
from footfall.storage.publish import publish
from footfall.storage.worker import Worker
from footfall.upkeep import delete_all_but_live_files
from footfall.workspace import Workspace

_REMEDY = "its exports still hold them: bring it back and run the same `forget` again."
_DOUBT = "Orders tie it to them, but it has another e-mail address, as a sales agent's login would."
Narrator = Callable[[str], None]


@dataclass
class ErasureReport:
    counts: Counter[str] = field(default_factory=Counter)
    exports: int = 0
    missing: list[str] = field(default_factory=list)
    """Export folders that were not found."""
    left_alone: list[str] = field(default_factory=list)
    """Why some exports are not this workspace's to change."""
    receipt: Path | None = None
    input_files: list[str] = field(default_factory=list)
    """The user's own, which still hold the people."""
    remarks: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    """Why the erasure is not finished."""


def forget(
    workspace: Workspace, erasure: Erasure, on_step: Narrator = lambda _: None, dagster_homes: Sequence[Path] = ()
) -> ErasureReport:
    if not all(value.strip() for value in (*erasure.contact_ids, *erasure.visitor_ids)):
        raise UsageError("An id to forget is empty.")
    if not all("@" in email for email in erasure.emails):
        raise UsageError("An e-mail address to forget has no @.")
    for value in (*erasure.contact_ids, *erasure.visitor_ids):
        if value.lower() in PLACEHOLDER_IDS or (value == GUEST_ID and value in erasure.contact_ids):
            raise UsageError(
                f"{value} is what systems send for anybody whom they do not know. Name the person's own id."
            )
    with workspace.ledger.write() as tx:
        if erasure.contact_ids or erasure.emails or erasure.identifiers or erasure.visitor_ids:
            erasures.request(tx, erasure)
        elif not erasures.is_unfinished(tx):
            raise UsageError("Name whom to forget: a contact id, an e-mail address or a visitor id.")
    return finish_erasures(workspace, on_step, dagster_homes)


def finish_erasures(
    workspace: Workspace, on_step: Narrator = lambda _: None, dagster_homes: Sequence[Path] = ()
) -> ErasureReport:
    """All that have been asked for, in one pass."""
    report = ErasureReport()
    with workspace.lock("forget"):
        with workspace.ledger.read() as tx:
            if not erasures.is_unfinished(tx):
                return report
            is_in_workspace = bool(erasures.requested(tx) or tx.get(erasures.PURGED))
        if is_in_workspace:
            # A declaration may have come to say whose rows are.
            refusals = follow_declarations(workspace).refusals.values()
            report.remarks += [f"{workspace.root / SETTINGS_FILE} {refusal}" for refusal in refusals]
            on_step("Waiting for work in flight")
            with exclusively(workspace, "forget") as worker:
                _purge(workspace, on_step)
                _clear_remains(worker, report, on_step, dagster_homes)
        _tell_plugins(workspace, report)
        workspace.ledger.backend.wipe_freed_space()
        rewritten = rewrite_due_exports(workspace, on_step)
        report.exports, report.errors, report.missing = rewritten.exports, rewritten.errors, rewritten.missing
        report.remarks += [f"{name} is gone. If it was only moved or unmounted, {_REMEDY}" for name in report.missing]
        report.left_alone = rewritten.left_alone
        report.remarks += rewritten.left_alone
        report.receipt = _write_receipt(workspace, report)
    return report


def _purge(workspace: Workspace, on_step: Narrator) -> None:
    with workspace.ledger.read() as tx:
        if not erasures.requested(tx):
            return
    on_step("Finding the people")
    # Whose session is whose on a shared device, and which login is which customer, is read from the reports.
    with suppress(FootfallError):
        drain(workspace, [Work.DAY, Work.INSIGHTS, Work.TABLES])
    with editing(workspace, "forget") as edit:
        Purge(edit).run()


def _clear_remains(worker: Worker, report: ErasureReport, on_step: Narrator, dagster_homes: Sequence[Path]) -> None:
    workspace = worker.workspace
    with workspace.ledger.read() as tx:
        purges = [Purged(**saved) for saved in tx.get(erasures.PURGED, [])]
        report.input_files = _input_files(workspace, tx, {each for purged in purges for each in purged.deliveries})
    on_step("Building the reports again")
    days = {day for purged in purges for day in purged.days}
    try:
        days |= remains.queue_days_that_read_people(workspace, current_graph(workspace), purges)
        drain(workspace)
    except FootfallError as error:
        report.remarks.append(str(error))
    with worker.commit() as tx:
        if remains.drop_what_was_not_rebuilt(tx, workspace, days, [purged.revision for purged in purges]):
            report.remarks.append("Some reports could not be built again, and are empty until they can. See `status`.")
    remains.rewrite_shared_files(worker)
    publish(workspace)

    on_step("Deleting replaced files")
    delete_all_but_live_files(workspace)
    remains.clear_scratch(worker)
    redactor = messages.Redactor({word for purged in purges for word in purged.words})
    messages.delete_dbt_logs(workspace)
    for home in {workspace.dagster_home, *dagster_homes, *filter(None, [dagster_home()])}:
        messages.redact_dagster_home(home, redactor)
    if server := workspace.settings.cluster.server_url:
        messages.redact_dagster_storage(server, redactor)
    for purged in purges:
        report.counts.update(purged.counts)
    for task in sorted({task for purged in purges for task in purged.emptied_tasks}):
        report.remarks.append(f"Output of {task} that may have held them was dropped. Run `footfall task {task}`.")
    for other in sorted({other for purged in purges for other in purged.doubtful_ids}):
        report.remarks.append(f"{other} was not erased. {_DOUBT} If it is theirs too, run `footfall forget` with it.")
    with worker.commit() as tx:
        messages.redact_ledger(tx, redactor)
        note_exports_as_due(tx, workspace)
        tx.set(erasures.PURGED, None)


def _input_files(workspace: Workspace, tx: Transaction, delivery_ids: set[int]) -> list[str]:
    digests = {row.digest for row in tx.db.execute(sa.select(schema.deliveries)) if row.id in delivery_ids}
    landed = {str(workspace.landing / name) for name, file in deliveries.landing(tx).items() if file.digest in digests}
    paths = landed.union(deliveries.paths_of(tx, delivery_ids))
    return sorted(path for path in paths if "://" in path or Path(path).exists())


def _tell_plugins(workspace: Workspace, report: ErasureReport) -> None:
    for plugin in sorted(plugins_with_calls(workspace)):
        deliver(workspace, plugin, wait=True)
    with workspace.ledger.read() as tx:
        calls = [item.details for item in pool.items(tx, PLUGINS, Work.HOOK)]
    for plugin in sorted({call["plugin"] for call in calls if call["hook"] == "contacts_forgotten"}):
        report.remarks.append(f"The plug-in {plugin} has yet to be told, and the pool keeps the ids until it has.")


def _write_receipt(workspace: Workspace, report: ErasureReport) -> Path:
    now = datetime.now(UTC)
    path = workspace.root / "receipts" / f"{now:%Y-%m-%dT%H%M%S}-{uuid.uuid4().hex[:8]}.json"
    receipt = {
        "at": now.isoformat(timespec="seconds"),
        "is_finished": not report.errors,
        "erased": dict(report.counts),
        "exports_rewritten": report.exports,
        "export_folders_not_found": len(report.missing),
        "has_left_exports_alone": bool(report.left_alone),
        "input_files_that_hold_them": len(report.input_files),
    }
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(receipt, indent=1) + "\n", encoding="utf-8")
    return path
