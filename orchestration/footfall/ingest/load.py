"""Ingests files: one batch of one source is one commit, so each row is loaded exactly once."""

import tempfile
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path

import duckdb

from footfall.ingest.change import prepare_change
from footfall.ingest.gathering import Location, batches, gather
from footfall.ingest.inputs import InputFile, RefusedFileError, refusal_for
from footfall.ingest.ready.context import Known
from footfall.ingest.report import IngestReport
from footfall.ingest.staging import stage
from footfall.ingest.values.currency_signs import check_signs
from footfall.ledger import deliveries
from footfall.ledger.deliveries import Delivery
from footfall.storage.edit import COLLECTION_LOCK, editing
from footfall.storage.faults import is_machine_fault
from footfall.storage.worker import Worker
from footfall.workspace import Workspace

_SIGNS = "currency_signs"


def ingest(
    workspace: Workspace, source: str, locations: Iterable[Location], force: bool = False, wait: float = 0
) -> IngestReport:
    """Load files and folders into the collection, and queue the work that they cause."""
    report = IngestReport()
    with ExitStack() as stack:

        def downloads() -> Path:
            # A worker's scratch folder is cleared away even after a crash.
            return Path(tempfile.mkdtemp(dir=stack.enter_context(Worker(workspace, "download")).scratch))

        inputs = gather(workspace.settings.source(source), locations, downloads, report, wait)
        report.absorb(ingest_inputs(workspace, source, inputs, force))
    return report


def ingest_inputs(workspace: Workspace, source: str, inputs: Sequence[InputFile], force: bool = False) -> IngestReport:
    report, settings = IngestReport(), workspace.settings
    for batch in batches(settings.source(source), inputs, settings.timezone, report):
        report.absorb(_ingest_batch(workspace, source, batch, force))
    return report


def _ingest_batch(workspace: Workspace, source: str, inputs: Sequence[InputFile], force: bool) -> IngestReport:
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
            report.refused[inputs[0].path] = refusal_for(error)
            return
        middle = len(inputs) // 2
        _load_apart(workspace, source, inputs[:middle], earlier, report)
        _load_apart(workspace, source, inputs[middle:], earlier, report)


def _load(workspace: Workspace, source: str, inputs: Sequence[InputFile], earlier: dict[str, Delivery]) -> IngestReport:
    with workspace.ledger.read() as tx:
        first_id, earlier_signs = deliveries.next_id(tx), tx.get(_SIGNS, [])
    by_id = dict(enumerate(inputs, start=first_id))
    with editing(workspace, "ingest") as edit:
        paths = {delivery: file.path for delivery, file in by_id.items()}
        known = Known(edit.before, [delivery.id for delivery in _first_readings(inputs, earlier)])
        staged = stage(edit.db, workspace.settings, source, paths, edit.worker.scratch, known)
        report = IngestReport(refused={paths[delivery]: reason for delivery, reason in staged.refusals.items()})
        accepted = {delivery: file for delivery, file in by_id.items() if delivery not in staged.refusals}
        if not accepted:
            return report
        currency = workspace.settings.source(source).currency or workspace.settings.currency
        check_signs(staged.signs, currency, earlier_signs)
        change = prepare_change(edit, source, staged, _first_readings(accepted.values(), earlier), first_id)
        if any(file.has_changed() for file in accepted.values()):
            raise RefusedFileError("changed while it was being read. Deliver it again once it is complete.")
        tally, entities = change.tally, " ".join(staged.groups)
        for number, file in accepted.items():
            loaded, rejected, replaced = tally.loaded[number], tally.rejected[number], tally.replaced[number]
            counts = loaded, tally.valid[number] - loaded, rejected, replaced
            report.delivered.append(Delivery(number, source, entities, file.digest, file.name, *counts))
            report.notes += [f"{file.name} {staged.notes[number]}"] if number in staged.notes else []
        report.notes += staged.hints
        with edit.worker.commit() as tx:
            change.apply(tx, report.delivered)
            if staged.signs and not currency:
                tx.set(_SIGNS, sorted({*earlier_signs, *staged.signs}))
        return report


def _first_readings(inputs: Iterable[InputFile], earlier: dict[str, Delivery]) -> list[Delivery]:
    """Reading a file again takes back what its first reading brought, so a mended mapping doubles nothing."""
    return [earlier[digest] for file in inputs for digest in (file.digest, file.supersedes) if digest in earlier]
