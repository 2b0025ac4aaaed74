"""Ingests files: one batch of one source is one commit, so each row is loaded exactly once."""

import tempfile
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path

from footfall.ingest.apart import read_apart
from footfall.ingest.change import prepare_change
from footfall.ingest.changed_files import judge_changes
from footfall.ingest.gathering import Location, batches, gather
from footfall.ingest.inputs import InputFile, RefusedFileError
from footfall.ingest.merging.tally import Tally
from footfall.ingest.readings import History, Options, Reading
from footfall.ingest.ready.context import Known
from footfall.ingest.report import IngestReport
from footfall.ingest.staging import stage
from footfall.ingest.undo import note_files
from footfall.ingest.values.currency_signs import check_signs
from footfall.ledger import deliveries, input_files
from footfall.ledger.database import SALT
from footfall.ledger.deliveries import OUTCOMES, Delivery
from footfall.storage.edit import COLLECTION_LOCK, editing
from footfall.storage.worker import Worker
from footfall.workspace import Workspace

_SIGNS = "currency_signs"
_USUAL = Options()


def ingest(
    workspace: Workspace, source: str, locations: Iterable[Location], options: Options = _USUAL, wait: float = 0
) -> IngestReport:
    """Load files and folders into the collection, and queue the work that they cause."""
    report = IngestReport()
    with ExitStack() as stack:

        def downloads() -> Path:
            # A worker's scratch folder is cleared away even after a crash.
            return Path(tempfile.mkdtemp(dir=stack.enter_context(Worker(workspace, "download")).scratch))

        inputs = gather(workspace.settings.source(source), locations, downloads, report, wait)
        report.absorb(ingest_inputs(workspace, source, inputs, options))
    return report


def ingest_inputs(
    workspace: Workspace, source: str, inputs: Sequence[InputFile], options: Options = _USUAL
) -> IngestReport:
    report, settings = IngestReport(), workspace.settings
    for batch in batches(settings.source(source), inputs, settings.timezone, report):
        with workspace.lock(COLLECTION_LOCK):
            report.absorb(_Batch(workspace, source, options).ingest(batch))
    return report


class _Batch:
    def __init__(self, workspace: Workspace, source: str, options: Options) -> None:
        self._workspace, self._source, self._options = workspace, source, options
        self._report = IngestReport()

    def ingest(self, inputs: Sequence[InputFile]) -> IngestReport:
        report, history = self._report, self._history(inputs)
        firsts = {file.digest: file for file in history.to_read(inputs, self._options)}
        # First, since the file that they are copies of may have grown since.
        self._note_copies([file for file in inputs if file.digest not in firsts])
        read_apart([*firsts.values()], lambda some: self._history(some).readings(some), self._load, report.refused)
        twins = {file: first.path for file in inputs if (first := firsts.get(file.digest, file)) is not file}
        report.refused |= {file.path: report.refused[first] for file, first in twins.items() if first in report.refused}
        self._note_copies([file for file in twins if file.path not in report.refused])
        return report

    def _history(self, inputs: Sequence[InputFile]) -> History:
        with self._workspace.ledger.read() as tx:
            return History(self._workspace, tx, self._source, inputs)

    def _note_copies(self, inputs: Sequence[InputFile]) -> None:
        if inputs:
            history = self._history(inputs)
            self._report.repeated += [history.deliveries[file.digest] for file in inputs]
            note_files(self._workspace, self._source, history.copies(inputs))

    def _load(self, readings: Sequence[Reading]) -> None:
        workspace, source, settings = self._workspace, self._source, self._workspace.settings
        with workspace.ledger.read() as tx:
            earlier_signs, salt = tx.get(_SIGNS, []), tx.get(SALT)
        with editing(workspace, "ingest") as edit:
            paths = {each.id: each.file.path for each in readings}
            known = Known(edit.before, [each.id for each in readings if each.is_again])
            staged = stage(edit.db, settings, source, paths, edit.worker.scratch, known, salt=salt)
            report = IngestReport(refused={paths[delivery]: reason for delivery, reason in staged.refusals.items()})
            if accepted := [each for each in readings if each.id not in staged.refusals]:
                currency = settings.source(source).currency or settings.currency
                check_signs(staged.signs, currency, earlier_signs)
                verdict = judge_changes(
                    edit.db, settings, source, edit.before, staged, accepted, self._options.on_change
                )
                change = prepare_change(edit, source, staged, self._taken_back(accepted, verdict.replaced), accepted)
                if any(each.file.has_changed() for each in accepted):
                    raise RefusedFileError("changed while it was being read. Deliver it again once it is complete.")
                report.delivered = [self._delivery(each, " ".join(staged.groups), change.tally) for each in accepted]
                report.notes = [
                    f"{each.file.name} {staged.notes[each.id]}" for each in accepted if each.id in staged.notes
                ]
                report.notes += verdict.notes + staged.hints
                report.placeholders, report.replaced_amounts = staged.placeholders, change.replaced_amounts
                files = [file for each in accepted for file in (each.outgrown, each.known_as) if file]
                with edit.worker.commit() as tx:
                    deliveries.take_ids(tx, len(readings))
                    change.apply(tx, report.delivered, files)
                    if staged.signs and not currency:
                        tx.set(_SIGNS, sorted({*earlier_signs, *staged.signs}))
        self._report.absorb(report)

    def _taken_back(self, readings: Sequence[Reading], replaced: set[int]) -> list[Delivery]:
        """Reading a file again takes back what its first reading brought, so a mended mapping doubles nothing."""
        with self._workspace.ledger.read() as tx:
            outgrown = input_files.last_copies(tx, [each.outgrown for each in readings if each.outgrown])
            again = {each.id for each in readings if each.is_again}
            return list(deliveries.with_ids(tx, again | outgrown | replaced).values())

    def _delivery(self, reading: Reading, entities: str, tally: Tally) -> Delivery:
        counts = {outcome: tally[reading.id, outcome] for outcome in OUTCOMES}
        return Delivery(reading.id, self._source, entities, reading.file.digest, reading.file.name, **counts)
