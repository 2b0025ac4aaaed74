"""Reads what has been dropped into `landing/<source>/`: each file once, and none that is still being written."""

import fcntl
import hashlib
import os
import signal
import time
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from footfall.errors import DamagedStoreError, UsageError
from footfall.ingest import deliveries, input_files
from footfall.ingest.declarations import follow_declarations
from footfall.ingest.deliveries import LandingFile
from footfall.ingest.inputs import InputFile, RefusedFileError, files_under, is_data, printable, stamp_of
from footfall.ingest.readings import location_of
from footfall.ingest.ready import export_folder
from footfall.ingest.report import IngestReport
from footfall.settings import SETTINGS_FILE
from footfall.workspace import Workspace

_LANDING_LOCK = "landing"
_TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".jsonl", ".ndjson", ".log")


@dataclass(frozen=True)
class Arrival:
    path: Path
    name: str
    """The path below `landing/`."""
    stamp: str

    @property
    def source(self) -> str:
        return self.name.partition("/")[0]


def arrivals(workspace: Workspace) -> list[Arrival]:
    """The files that are new or changed, and the refused ones whose settings have changed since."""
    with workspace.ledger.read() as tx:
        seen = deliveries.landing(tx)
    return _arrivals(workspace, _scan(workspace), seen)


def finished_arrivals(workspace: Workspace) -> list[Arrival]:
    return _finished(workspace, arrivals(workspace))


def ingest_landing(workspace: Workspace, wait_to_settle: bool = True) -> IngestReport:
    ledger = workspace.ledger
    followed = follow_declarations(workspace)
    report = IngestReport(notes=followed.notes)
    if followed.refusals and (followed.is_news or workspace.entry_point != "live"):
        report.refused[workspace.root / SETTINGS_FILE] = " It also ".join(followed.refusals.values())
    with workspace.lock(_LANDING_LOCK):
        with ledger.read() as tx:
            seen = deliveries.landing(tx)
        present = _scan(workspace)
        waiting = _arrivals(workspace, present, seen)
        if wait_to_settle:
            time.sleep(max((_seconds_to_settle(workspace, file) or 0 for file in waiting), default=0))
        finished = _finished(workspace, waiting)
        report.unfinished = sorted({file.path for file in waiting} - {file.path for file in finished})
        by_source = defaultdict(list)
        for file in finished:
            # The files of an entity whose declaration was refused wait until it is mended.
            if _entity_of(workspace, file) not in followed.refusals:
                by_source[file.source].append(file)
        noted: list[LandingFile] = []
        damage = None
        for source, files in by_source.items():
            try:
                noted += _ingest(workspace, source, files, seen, report)
            except DamagedStoreError as error:
                # These files wait. Other sources may not need the damaged file.
                damage = error
        if noted or seen.keys() - present.keys():
            with ledger.write() as tx:
                deliveries.note_landing(tx, noted, gone=seen.keys() - present.keys())
    if damage:
        raise damage
    return report


def _finished(workspace: Workspace, waiting: list[Arrival]) -> list[Arrival]:
    """The files of a lake export wait until all of it is there."""
    is_whole = cache(export_folder.is_finished)

    def is_finished(file: Arrival) -> bool:
        source = workspace.settings.sources.get(file.source)
        root = export_folder.root_of(file.path)
        if root and (source.format if source else file.source) == export_folder.FORMAT and not is_whole(root):
            return False
        return _seconds_to_settle(workspace, file) == 0

    return list(filter(is_finished, waiting))


def _scan(workspace: Workspace) -> dict[str, Arrival]:
    found = {}
    for path in files_under(workspace.landing):
        with suppress(FileNotFoundError):
            status = path.stat()
            name = printable(path.relative_to(workspace.landing))
            found[name] = Arrival(path, name, stamp_of(status))
    return found


def _arrivals(workspace: Workspace, present: Mapping[str, Arrival], seen: Mapping[str, LandingFile]) -> list[Arrival]:
    def is_unread(file: Arrival) -> bool:
        last = seen.get(file.name)
        return last is None or last.stamp != (_refusal_stamp(workspace, file) if last.refusal else file.stamp)

    return [file for file in present.values() if is_unread(file)]


def _entity_of(workspace: Workspace, file: Arrival) -> str:
    source = workspace.settings.sources.get(file.source)
    return source.entity if source else file.source


def _refusal_stamp(workspace: Workspace, file: Arrival) -> str:
    settings = repr(workspace.settings.sources.get(file.source))
    if declaration := workspace.settings.entities.get(_entity_of(workspace, file)):
        settings += repr(declaration)
    return f"{file.stamp}:{hashlib.sha256(settings.encode()).hexdigest()[:12]}"


def _ingest(
    workspace: Workspace, source: str, files: list[Arrival], seen: Mapping[str, LandingFile], report: IngestReport
) -> list[LandingFile]:
    inputs = {}
    for file in files:
        try:
            _check_place(workspace, source, file)
            inputs[file.path] = InputFile.inspect(file.path)
        except RefusedFileError as error:
            report.refused[file.path] = str(error)
    if wanted := _without_undone(workspace, source, list(inputs.values()), report):
        # Here, so that a run with nothing to read does not pay for importing the readers.
        from footfall.ingest.load import ingest_inputs

        report.absorb(ingest_inputs(workspace, source, wanted))

    def note(file: Arrival) -> LandingFile:
        if file.path not in report.refused:
            return LandingFile(file.name, file.stamp, inputs[file.path].digest, None)
        last = seen.get(file.name)
        return LandingFile(
            file.name, _refusal_stamp(workspace, file), last.digest if last else None, report.refused[file.path]
        )

    return [note(file) for file in files]


def _check_place(workspace: Workspace, source: str, file: Arrival) -> None:
    if "/" not in file.name:
        raise RefusedFileError("lies in landing/ itself. Move it to landing/<source>/, such as landing/events/.")
    try:
        workspace.settings.source(source)
    except UsageError as error:
        raise RefusedFileError(f"was not read. {error}") from None
    if not is_data(file.path, workspace.settings.source(source).format):
        raise RefusedFileError("is not named as CSV, JSON, Parquet or Excel. Rename or remove it.")


def _without_undone(
    workspace: Workspace, source: str, inputs: list[InputFile], report: IngestReport
) -> list[InputFile]:
    """A file that was taken back stays out, though a copy of the workspace or a `touch` makes it look new."""
    with workspace.ledger.read() as tx:
        history = input_files.at(tx, source, (location_of(workspace, file.path) for file in inputs))
    wanted = []
    for file in inputs:
        known = history.get(location_of(workspace, file.path), [])
        undone = known[-1] if known and not known[-1].is_loaded else None
        remedy = f"To load all of it, run `footfall ingest {source} FILE`."
        if undone and undone.digest == file.digest:
            report.notes.append(f"Passed over {file.name}, which was taken back. {remedy}")
        elif undone and file.begins_with(undone.size, undone.digest):
            report.refused[file.path] = f"was taken back, and has grown since. {remedy}"
        else:
            wanted.append(file)
    return wanted


def _seconds_to_settle(workspace: Workspace, file: Arrival) -> float | None:
    """0 for a finished file, None for one that is being written, else how long it must yet stay unchanged."""
    try:
        with file.path.open("rb") as opened:
            status = os.fstat(opened.fileno())
            has_writer = _has_writer(opened.fileno())
            opened.seek(max(status.st_size - 1, 0))
            ends_mid_line = file.path.suffix.lower() in _TEXT_SUFFIXES and opened.read(1) not in (b"\n", b"\r", b"\0")
    except PermissionError:
        return 0  # Reading it gives the refusal.
    except FileNotFoundError:
        return None
    if has_writer or stamp_of(status) != file.stamp:
        return None
    if has_writer is False and status.st_size and not ends_mid_line:
        return 0
    settle = workspace.settings.processing.settle_seconds
    return min(settle, max(0, status.st_ctime + settle - time.time()))


def _has_writer(descriptor: int) -> bool | None:
    """Linux refuses a read lease on a file that is open for writing. None where the system cannot tell."""
    try:
        # If a writer turns up in this instant, the signal must be one that is ignored.
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_UNLCK)
    except BlockingIOError:
        return True
    except (AttributeError, OSError):
        return None
    return False
