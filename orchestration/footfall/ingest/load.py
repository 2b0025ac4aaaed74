"""Ingests files: one batch of one source is one commit, so each row is loaded exactly once."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import duckdb

from footfall.errors import summary_of
from footfall.ingest.affected import follow_change
from footfall.ingest.inputs import InputFile, RefusedFileError, expand, printable
from footfall.ingest.merging.merge import Merge
from footfall.ingest.report import IngestReport
from footfall.ingest.staging import stage
from footfall.ledger import deliveries
from footfall.ledger.deliveries import Delivery
from footfall.plugins import outbox
from footfall.storage.edit import COLLECTION_LOCK, editing
from footfall.storage.faults import is_machine_fault
from footfall.workspace import Workspace


def ingest(workspace: Workspace, source: str, paths: Iterable[Path], force: bool = False) -> IngestReport:
    """Load files and folders into the collection, and queue the work that they cause."""
    workspace.settings.source(source)
    chosen, passed_over = expand(paths)
    report = IngestReport(passed_over=passed_over)
    inputs = []
    for path in chosen:
        try:
            inputs.append(InputFile.inspect(path))
        except RefusedFileError as error:
            report.refused[path] = str(error)
    report.absorb(ingest_inputs(workspace, source, inputs, force))
    return report


def ingest_inputs(workspace: Workspace, source: str, inputs: Sequence[InputFile], force: bool = False) -> IngestReport:
    report = IngestReport()
    ledger = workspace.ledger
    with workspace.lock(COLLECTION_LOCK):
        with ledger.read() as tx:
            digests = [digest for file in inputs for digest in (file.digest, file.supersedes) if digest]
            earlier = deliveries.with_digests(tx, source, digests)
        firsts: dict[str, InputFile] = {}
        for file in inputs:
            if force or file.digest not in earlier:
                firsts.setdefault(file.digest, file)
        _load_apart(workspace, source, list(firsts.values()), earlier, report)
    known = earlier | {delivery.digest: delivery for delivery in report.delivered}
    for file in inputs:
        first = firsts.get(file.digest)
        if first and first.path in report.refused:
            report.refused[file.path] = report.refused[first.path]
        elif first is not file:
            report.repeated.append(known[file.digest])
    return report


def _load_apart(
    workspace: Workspace, source: str, inputs: Sequence[InputFile], earlier: dict[str, Delivery], report: IngestReport
) -> None:
    """Load a batch. If DuckDB stumbles, halve it until the file to blame stands alone."""
    if not inputs:
        return
    try:
        report.absorb(_load(workspace, source, inputs, earlier))
    except (duckdb.Error, RefusedFileError) as error:
        if is_machine_fault(error):
            raise
        if len(inputs) == 1:
            reason = str(error) if isinstance(error, RefusedFileError) else f"cannot be read: {summary_of(error, 1)}"
            report.refused[inputs[0].path] = reason
            return
        middle = len(inputs) // 2
        _load_apart(workspace, source, inputs[:middle], earlier, report)
        _load_apart(workspace, source, inputs[middle:], earlier, report)


def _load(workspace: Workspace, source: str, inputs: Sequence[InputFile], earlier: dict[str, Delivery]) -> IngestReport:
    entity = workspace.settings.entity_of(source)
    with workspace.ledger.read() as tx:
        first_id = deliveries.next_id(tx)
    by_id = dict(enumerate(inputs, start=first_id))
    with editing(workspace, "ingest") as edit:
        paths = {delivery: file.path for delivery, file in by_id.items()}
        staged = stage(edit.db, workspace.settings, source, paths, edit.worker.scratch)
        report = IngestReport(refused={paths[delivery]: reason for delivery, reason in staged.refusals.items()})
        accepted = {delivery: file for delivery, file in by_id.items() if delivery not in staged.refusals}
        if not accepted:
            return report
        # Reading a file again takes back what its first reading brought, so a mended mapping doubles nothing.
        taken_back = [
            earlier.get(digest or "") for file in accepted.values() for digest in (file.digest, file.supersedes)
        ]
        retracted = {delivery.id for delivery in taken_back if delivery and delivery.entity == entity.name}
        if other := next((delivery for delivery in taken_back if delivery and delivery.id not in retracted), None):
            raise RefusedFileError(f"was loaded as {other.entity}. Give the source for {entity.name} another name.")
        merge = Merge(edit, entity, staged.groups, retracted)
        tally = merge.run(first_id)
        affected = follow_change(edit, entity)
        announcement = outbox.records_collected(edit, entity.name, source)
        if any(file.has_changed() for file in accepted.values()):
            raise RefusedFileError("changed while it was being read. Deliver it again once it is complete.")
        for delivery, file in accepted.items():
            counts = tally.loaded[delivery], tally.valid[delivery] - tally.loaded[delivery], tally.rejected[delivery]
            report.delivered.append(
                Delivery(
                    delivery,
                    source,
                    entity.name,
                    file.digest,
                    file.shown_as or printable(file.path),
                    *counts,
                    tally.replaced[delivery],
                )
            )
        with edit.worker.commit() as tx:
            edit.apply(tx)
            deliveries.record(tx, report.delivered, retracted)
            affected.queue(tx)
            announcement.queue(tx)
        return report
