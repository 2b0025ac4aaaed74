"""Where exports go, and the ledger's list of all that have been written, which erasure goes by."""

from datetime import date

from footfall.lake.folder import Folder
from footfall.lake.place import Place
from footfall.lake.places import open_place
from footfall.ledger.database import Transaction
from footfall.workspace import Workspace

_EXPORTS = "exports"


def destination_of(workspace: Workspace, to: str | None = None) -> Place:
    """A folder in the settings goes with the workspace; one on the command line is where the user stands."""
    return open_place(to) if to else open_place(workspace.settings.export.destination, workspace.root)


def note_export(workspace: Workspace, place: Place, export_date: date) -> None:
    """Before any file is written, so that erasure also finds what a crash has left."""
    with workspace.ledger.write() as tx:
        noted, name = tx.get(_EXPORTS, {}), _name_of(workspace, place)
        tx.set(_EXPORTS, {**noted, name: sorted({*noted.get(name, ()), str(export_date)})})


def note_copy(workspace: Workspace, source: Place, destination: Place, export_date: date) -> None:
    """A consumer has no workspace, or one whose export this is not."""
    if workspace.exists:
        with workspace.ledger.read() as tx:
            is_ours = export_date in noted_exports(tx).get(_name_of(workspace, source), ())
        if is_ours:
            note_export(workspace, destination, export_date)


def noted_exports(tx: Transaction) -> dict[str, list[date]]:
    """The dates for each destination, which `open_place` finds from the workspace's folder."""
    return {name: [date.fromisoformat(day) for day in dates] for name, dates in tx.get(_EXPORTS, {}).items()}


def apply_retention(workspace: Workspace, place: Place, spared: date) -> None:
    """Only what this workspace has exported is removed, and never the newest export or the one just written."""
    if (keep_days := workspace.settings.export.keep_days) is None:
        return
    with workspace.ledger.read() as tx:
        ours = set(noted_exports(tx).get(_name_of(workspace, place), ())).intersection(place.dates())
    newest = max((day for day in ours if place.is_complete(day)), default=spared)
    for export_date in sorted(ours - {spared}):
        if (newest - export_date).days >= keep_days:
            place.remove(export_date)


def _name_of(workspace: Workspace, place: Place) -> str:
    """A folder inside the workspace moves with it."""
    if isinstance(place, Folder) and place.root.is_relative_to(workspace.root):
        return str(place.root.relative_to(workspace.root))
    return place.location
