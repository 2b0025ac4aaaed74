"""Writes every retained export again, so that none holds an erased person."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from footfall.export.destinations import noted_exports
from footfall.export.lake import bring_up_to_date, write_export
from footfall.lake.folder import Folder
from footfall.lake.place import Place
from footfall.lake.places import open_place
from footfall.ledger import erasures
from footfall.ledger.database import Transaction
from footfall.processing.drain import builder_for
from footfall.storage.faults import explain
from footfall.storage.worker import Worker
from footfall.workspace import Workspace


def note_exports_as_due(tx: Transaction) -> None:
    due = {name: [str(day) for day in dates] for name, dates in noted_exports(tx).items()}
    tx.set(erasures.EXPORTS_DUE, due)


@dataclass
class Rewritten:
    exports: int = 0
    missing: list[str] = field(default_factory=list)
    """Destinations that are not there any more."""
    errors: list[str] = field(default_factory=list)


def rewrite_due_exports(workspace: Workspace, on_step: Callable[[str], None]) -> Rewritten:
    """A destination that fails stays due, and holds up no other."""
    with workspace.ledger.read() as tx:
        due = tx.get(erasures.EXPORTS_DUE, {})
    result = Rewritten()
    for name, dates in due.items():
        try:
            place = open_place(name, workspace.root)
            is_gone = isinstance(place, Folder) and not place.root.exists()
            result.missing += [name] if is_gone and Path(name).is_absolute() else []
            # The newest first, since the older ones can carry their days over from it.
            for day in sorted(dates, reverse=True):
                on_step(f"Rewriting {place.location}/{day}")
                result.exports += not is_gone and _rewrite(workspace, place, date.fromisoformat(day))
                _tick_off(workspace, name, day)
        except Exception as error:
            if (message := explain(error)) is None:
                raise
            result.errors.append(f"The exports in {name} still hold erased people. {message}")
    return result


def _rewrite(workspace: Workspace, place: Place, export_date: date) -> bool:
    """Returns False where there is no complete export to write again."""
    if place.is_complete(export_date):
        bring_up_to_date(workspace)
    with closing(Workspace(workspace.root, workspace.door)) as own, Worker(own, "forget") as worker, place.writing():
        place.require_replaceable(export_date)
        if is_complete := place.is_complete(export_date):
            export = own.settings.export.model_copy(update=place.manifest(export_date).settings)
            own.settings = own.settings.model_copy(update={"export": export})
            write_export(builder_for(worker), export_date, place)
        else:
            place.remove(export_date)
        place.drop_old_versions(export_date)
    return is_complete


def _tick_off(workspace: Workspace, name: str, day: str) -> None:
    with workspace.ledger.write() as tx:
        due = tx.get(erasures.EXPORTS_DUE, {})
        due[name] = [other for other in due.get(name, ()) if other != day]
        tx.set(erasures.EXPORTS_DUE, {each: days for each, days in due.items() if days})
