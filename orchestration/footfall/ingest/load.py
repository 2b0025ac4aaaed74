"""Ingests files: one batch of one source is one commit, so each row is loaded exactly once."""

import tempfile
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path

from footfall.errors import FootfallError
from footfall.ingest import deliveries, input_files
from footfall.ingest.apart import read_apart
from footfall.ingest.change import prepare_change
from footfall.ingest.changed_files import judge_changes
from footfall.ingest.declarations import follow_declarations
from footfall.ingest.deliveries import OUTCOMES, Delivery
from footfall.ingest.gathering import Location, batches, gather
from footfall.ingest.inputs import InputFile, RefusedFileError
from footfall.ingest.merging.tally import Tally
from footfall.ingest.readings import History, Options, Reading
from footfall.ingest.ready.context import Known
from footfall.ingest.report import IngestReport
from footfall.ingest.screening import Screened, screen
from footfall.ingest.staging import Staged, stage
from footfall.ingest.undo import note_files
from footfall.ingest.values.currency_signs import check_codes, check_signs
from footfall.ingest.values.typed import TypedRows
from footfall.ledger.database import SALT
from footfall.settings import SETTINGS_FILE
from footfall.storage.edit import COLLECTION_LOCK, CollectionEdit, editing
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
    followed = follow_declarations(workspace, workspace.settings.source(source).feeds)
    for refusal in followed.refusals.values():
        raise FootfallError(f"{workspace.root / SETTINGS_FILE} {refusal}")
    report, settings = IngestReport(notes=followed.notes), workspace.settings
    for batch in batches(settings.source(source), inputs, settings.timezone, report):
        with workspace.lock(COLLECTION_LOCK):
            report.absorb(_Batch(workspace, source, options).ingest(batch))
    return report


class _Batch:
    def __init__(self, workspace: Workspace, source: str, options: Options) -> None:
        self._workspace, self._source, self._options = workspace, source, options
        self._report = IngestReport()
        self._last_history: History | None = None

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
        """The last one serves until this batch writes to the ledger, since it holds the collection's lock."""
        if self._last_history is None or not self._last_history.covers(inputs):
            with self._workspace.ledger.read() as tx:
                self._last_history = History(self._workspace, tx, self._source, inputs)
        return self._last_history

    def _note_copies(self, inputs: Sequence[InputFile]) -> None:
        if inputs:
            history = self._history(inputs)
            self._report.repeated += [history.deliveries[file.digest] for file in inputs]
            self._report.notes += [
                f"{file.name} is as it was before its last change, so it was not read again. "
                "If it is to take the place of that change, ingest it with --replace."
                for file in filter(history.has_gone_back, inputs)
            ]
            self._last_history = None
            note_files(self._workspace, self._source, history.copies(inputs))

    def _load(self, readings: Sequence[Reading]) -> None:
        workspace, paths = self._workspace, {each.id: each.file.path for each in readings}
        with workspace.ledger.read() as tx:
            salt = tx.get(SALT)
        with editing(workspace, "ingest") as edit:
            for name in workspace.settings.entities.keys() & workspace.settings.source(self._source).feeds:
                if edit.before.entities.get(name) != workspace.settings.all_entities[name]:
                    raise FootfallError(f"[entities.{name}] changed while the files were waiting. Run this again.")
            known = Known(edit.before, [each.id for each in readings if each.is_again])
            staged = stage(edit.db, workspace.settings, self._source, paths, edit.worker.scratch, known, salt)
            if accepted := [each for each in readings if each.id not in staged.refusals]:
                self._report.absorb(self._commit(edit, staged, accepted))
        self._report.refused |= {paths[delivery]: reason for delivery, reason in staged.refusals.items()}

    def _commit(self, edit: CollectionEdit, staged: Staged, readings: Sequence[Reading]) -> IngestReport:
        source, settings = self._source, self._workspace.settings
        screened: dict[str, Screened] = {}

        def as_stored(entity: str, groups: list[TypedRows]) -> list[TypedRows]:
            screened[entity] = screen(edit, edit.before.entities[entity], groups)
            return screened[entity].groups

        on_change = self._options.on_change
        verdict = judge_changes(edit.db, settings, source, edit.before, staged, readings, on_change, as_stored)
        change = prepare_change(edit, source, staged, self._taken_back(readings, verdict.replaced), readings, screened)
        signs = self._checked_signs(edit, staged)
        if any(each.file.has_changed() for each in readings):
            raise RefusedFileError("changed while it was being read. Deliver it again once it is complete.")
        delivered = [self._delivery(each, " ".join(staged.groups), change.tally) for each in readings]
        self._last_history = None
        with edit.worker.commit() as tx:
            deliveries.take_ids_up_to(tx, max(each.place for each in readings))
            change.apply(tx, delivered, [file for each in readings for file in (each.outgrown, each.known_as) if file])
            tx.set(_SIGNS, sorted(signs))
        notes = [f"{each.file.name} {staged.notes[each.id]}" for each in readings if each.id in staged.notes]
        return IngestReport(
            delivered,
            notes=notes + verdict.notes + staged.hints,
            placeholders=staged.placeholders,
            replaced_amounts=change.replaced_amounts,
        )

    def _checked_signs(self, edit: CollectionEdit, staged: Staged) -> set[str]:
        """Returns the currency signs of all amounts so far for which no setting gave a currency."""
        settings = self._workspace.settings
        with self._workspace.ledger.read() as tx:
            earlier = set(tx.get(_SIGNS, []))
        stated = settings.source(self._source).currency or settings.currency
        check_signs(staged.signs, stated, earlier)
        signs = earlier if stated else earlier | staged.signs
        if not settings.currency:
            files = [file for name in staged.groups if edit.before.entities[name].amount for file in edit.files(name)]
            codes = {code for file in files for code in file.currencies.splitlines()}
            check_codes(signs, codes | {stated} if stated else codes)
        return signs

    def _taken_back(self, readings: Sequence[Reading], replaced: set[int]) -> list[Delivery]:
        """Reading a file again takes back what its first reading brought, so a mended mapping doubles nothing."""
        with self._workspace.ledger.read() as tx:
            outgrown = input_files.last_copies(tx, [each.outgrown for each in readings if each.outgrown])
            again = {each.id for each in readings if each.is_again}
            return list(deliveries.with_ids(tx, again | outgrown | replaced).values())

    def _delivery(self, reading: Reading, entities: str, tally: Tally) -> Delivery:
        counts = {outcome: tally[reading.id, outcome] for outcome in OUTCOMES}
        return Delivery(reading.id, self._source, entities, reading.file.digest, reading.file.name, **counts)
