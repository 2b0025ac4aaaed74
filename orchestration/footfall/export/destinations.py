"""Where exports go, and the ledger's list of all that have been written, which erasure goes by."""

from datetime import date

from footfall.export.lineage import Lineage, note_home
from footfall.ingest import erasures
from footfall.lake.folder import Folder
from footfall.lake.place import Place
from footfall.lake.places import open_place
from footfall.ledger.database import Transaction
from footfall.workspace import Workspace

_EXPORTS = "exports"


def destination_of(workspace: Workspace, to: str | None = None) -> Place:
    """A folder in the settings goes with the workspace; one on the command line is where the user stands."""
    return open_place(to) if to else open_place(workspace.settings.export.destination, workspace.root)


def note_export(tx: Transaction, workspace: Workspace, place: Place, export_date: date) -> None:
    """Before any file is written, so that erasure also finds what a crash has left."""
    name = _name_of(workspace, place)
    _add_date(tx, _EXPORTS, name, export_date)
    note_home(tx, workspace, tx.get(_EXPORTS), [(name, str(export_date))])


def note_copy(workspace: Workspace, source: Place, destination: Place, export_date: date) -> None:
    """A consumer has no workspace, or one whose export this is not."""
    if workspace.exists:
        manifest = source.manifest(export_date)
        with workspace.ledger.write() as tx:
            is_noted = export_date in noted_exports(tx).get(_name_of(workspace, source), ())
            if (is_noted or manifest.lineage) and lineage_of(tx, workspace).descends_from(manifest):
                note_export(tx, workspace, destination, export_date)
                if tx.get(erasures.EXPORTS_DUE):
                    _add_date(tx, erasures.EXPORTS_DUE, _name_of(workspace, destination), export_date)


def noted_exports(tx: Transaction) -> dict[str, list[date]]:
    """The dates for each destination, which `open_place` finds from the workspace's folder."""
    return {name: [date.fromisoformat(day) for day in dates] for name, dates in tx.get(_EXPORTS, {}).items()}


def note_exports_as_due(tx: Transaction, workspace: Workspace) -> None:
    if noted := tx.get(_EXPORTS):
        note_home(tx, workspace, noted)
        tx.set(erasures.EXPORTS_DUE, noted)


def lineage_of(tx: Transaction, workspace: Workspace) -> Lineage:
    return Lineage(tx, workspace, {day for dates in noted_exports(tx).values() for day in dates})


def apply_retention(workspace: Workspace, place: Place, spared: date) -> None:
    """Only what this workspace has exported is removed, and never the newest export or the one just written."""
    if (keep_days := workspace.settings.export.keep_days) is None:
        return
    name = _name_of(workspace, place)
    with workspace.ledger.read() as tx:
        noted, lineage = set(noted_exports(tx).get(name, ())).intersection(place.dates()), lineage_of(tx, workspace)
    ours = {day for day in noted if not lineage.original_of(name, place, day)}
    newest = max((day for day in ours if place.is_complete(day)), default=spared)
    for day in sorted(ours - {spared}):
        if (newest - day).days >= keep_days and lineage.descends_from(place.last_manifest(day)):
            place.remove(day)


def _add_date(tx: Transaction, key: str, name: str, export_date: date) -> None:
    dates = tx.get(key, {})
    tx.set(key, {**dates, name: sorted({*dates.get(name, ()), str(export_date)})})


def _name_of(workspace: Workspace, place: Place) -> str:
    """A folder inside the workspace moves with it."""
    if isinstance(place, Folder) and place.root.is_relative_to(workspace.root):
        return str(place.root.relative_to(workspace.root))
    return place.location
