"""Takes back files that were loaded wrongly. What they had replaced comes back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from footfall.errors import FootfallError
from footfall.ingest import deliveries, input_files
from footfall.ingest.change import prepare_change
from footfall.ingest.deliveries import Delivery
from footfall.ingest.gathering import Location, is_url
from footfall.ingest.input_files import KnownFile, State
from footfall.ingest.inputs import digest_of, files_under, is_data
from footfall.ingest.readings import location_of
from footfall.ingest.staging import Staged
from footfall.ledger.database import Transaction
from footfall.storage.edit import COLLECTION_LOCK, editing
from footfall.storage.snapshot import stored_entities
from footfall.workspace import Workspace


@dataclass(frozen=True)
class Undone:
    files: int
    rows: int
    copies: list[str]
    """The other files with the same content as one of them, whose rows therefore stay."""


def undo(workspace: Workspace, source: str, locations: Iterable[Location]) -> Undone:
    """Takes back all the files that are named, or none."""
    workspace.require_existing()
    with workspace.lock(COLLECTION_LOCK):
        with workspace.ledger.read() as tx:
            found = {file for location in locations for file in _find(workspace, tx, source, location)}
        taken_back = note_files(workspace, source, [replace(file, state=State.UNDONE) for file in found])
        with workspace.ledger.read() as tx:
            copies = deliveries.paths_of(tx, {file.delivery_id for file in found})
    return Undone(len(found), sum(delivery.rows for delivery in taken_back), copies)


def note_files(workspace: Workspace, source: str, files: Sequence[KnownFile]) -> list[Delivery]:
    """Takes back, and returns, the deliveries of which no file is then left. The caller holds the collection's lock."""
    with workspace.ledger.read() as tx:
        orphans = input_files.last_copies(tx, [file for file in files if not file.is_loaded])
        taken_back = list(deliveries.with_ids(tx, orphans - {f.delivery_id for f in files if f.is_loaded}).values())
    if taken_back:
        with editing(workspace, "undo") as edit:
            change = prepare_change(edit, source, Staged(), taken_back)
            with edit.worker.commit() as tx:
                change.apply(tx, (), files)
    elif files:
        with workspace.ledger.write() as tx:
            input_files.note(tx, files)
    return taken_back


def _find(workspace: Workspace, tx: Transaction, source: str, location: Location) -> list[KnownFile]:
    path = Path(location)
    name = str(location) if is_url(location) else location_of(workspace, path)
    found = [file for file in input_files.under(tx, source, name) if file.is_loaded]
    if path.is_dir():
        # The source of an entity that is no longer declared has gone with it.
        format_ = "" if source in stored_entities(tx) else workspace.settings.source(source).format
        present = {location_of(workspace, file): file for file in files_under(path) if is_data(file, format_)}
        read_there = input_files.at(tx, source, present)
        found += [old for at, file in present.items() if at not in read_there for old in _moved(tx, source, file)]
    elif history := input_files.at(tx, source, [name]).get(name):
        # One that has changed or gone since is the last that was read there.
        digest = digest_of(path) if path.is_file() else None
        meant = next((file for file in history if file.digest == digest and file.state != State.OUTGROWN), history[-1])
        found += [meant] * meant.is_loaded
        if not found and any(file.is_loaded for file in history):
            raise FootfallError(f"{location} was taken back already. What was read earlier at that path stays.")
    elif path.is_file():
        found += _moved(tx, source, path)
    if not found:
        copies = input_files.with_digests(tx, source, [digest_of(path)] if path.is_file() else [])
        copy = next((f" The same content was loaded from {file.path}." for file in copies if file.is_loaded), "")
        raise FootfallError(f'Nothing from {location} is loaded under the source "{source}".{copy}')
    return found


def _moved(tx: Transaction, source: str, path: Path) -> list[KnownFile]:
    """A file at a new path is the one that was loaded, unless another with its content lies where that did."""
    for file in input_files.with_digests(tx, source, [digest_of(path)]):
        old = Path(file.path)
        if file.is_loaded and (not old.is_file() or old.resolve() == path.resolve() or digest_of(old) != file.digest):
            return [file]
    return []
