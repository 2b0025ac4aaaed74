"""Writes every retained export again, so that none holds an erased person."""

from collections.abc import Callable
from contextlib import nullcontext
from datetime import date

from footfall.export.destinations import noted_exports
from footfall.export.lake import write_export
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


def rewrite_due_exports(workspace: Workspace, on_step: Callable[[str], None]) -> tuple[int, list[str]]:
    """Returns how many were written, and why any destination is still due. One that fails holds up no other."""
    with workspace.ledger.read() as tx:
        names = list(tx.get(erasures.EXPORTS_DUE, {}))
    written, errors = 0, []
    for name in names:
        try:
            while (is_written := _rewrite_next(workspace, name, on_step)) is not None:
                written += is_written
        except Exception as error:
            if (message := explain(error)) is None:
                raise
            errors.append(f"The exports in {name} still hold erased people. {message}")
    return written, errors


def _rewrite_next(workspace: Workspace, name: str, on_step: Callable[[str], None]) -> bool | None:
    """The newest first, since the older ones can carry their days over from it. None when no more are due."""
    with Worker(workspace, "forget") as worker:
        with workspace.ledger.read() as tx:
            due = tx.get(erasures.EXPORTS_DUE, {}).get(name, [])
        place, is_complete = open_place(name, workspace.root), False
        if export_date := due and date.fromisoformat(max(due)):
            on_step(f"Rewriting {place.location_of(export_date)}")
            # Taking the lock would bring back a folder that has been deleted.
            with place.writing() if place.folders() else nullcontext():
                if is_complete := place.is_complete(export_date):
                    write_export(builder_for(worker), export_date, place)
                else:
                    place.remove(export_date)
                place.drop_old_versions(export_date)
        with worker.commit() as tx:
            all_due = tx.get(erasures.EXPORTS_DUE, {})
            all_due[name] = [day for day in all_due.get(name, ()) if day != str(export_date)]
            tx.set(erasures.EXPORTS_DUE, {each: days for each, days in all_due.items() if days})
    return is_complete if due else None
