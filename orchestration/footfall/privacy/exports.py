"""Takes the people on the suppression list out of every retained export, and changes nothing else in them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import duckdb

from footfall.errors import FootfallError, summary_of
from footfall.export.destinations import lineage_of
from footfall.export.lineage import Lineage, add_stamp
from footfall.ingest import erasures
from footfall.lake.consumers import is_all_there
from footfall.lake.folder import Folder
from footfall.lake.manifest import ExportedFile, Manifest
from footfall.lake.place import Origin, Place, Stored
from footfall.lake.places import open_place
from footfall.privacy.export_edit import ExportEdit, Replacements
from footfall.storage.edit import editing
from footfall.storage.faults import explain
from footfall.workspace import Workspace

_REPAIR = "Export that date again with --full, or delete its folder."


@dataclass
class Rewritten:
    exports: int = 0
    missing: list[str] = field(default_factory=list)
    """Destinations that are not there any more."""
    left_alone: list[str] = field(default_factory=list)
    """Why some exports are not this workspace's to change."""
    errors: list[str] = field(default_factory=list)


def rewrite_due_exports(workspace: Workspace, on_step: Callable[[str], None]) -> Rewritten:
    """A destination that fails stays due, and holds up no other."""
    with workspace.ledger.read() as tx:
        due = tx.get(erasures.EXPORTS_DUE, {})
    result = Rewritten()
    for name, dates in due.items():
        try:
            place = open_place(name, workspace.root)
            if isinstance(place, Folder) and not place.root.exists():
                result.missing += [name] if Path(name).is_absolute() else []
            else:
                on_step(f"Clearing {place.location}")
                _clear(workspace, name, place, set(map(date.fromisoformat, dates)), result)
            _tick_off(workspace, name, dates)
        except Exception as error:
            if (message := explain(error)) is None:
                raise
            result.errors.append(f"The exports in {name} still hold erased people. {message}")
    return result


def _clear(workspace: Workspace, name: str, place: Place, noted: set[date], result: Rewritten) -> None:
    # Asked before the lock too, so that a copy does not so much as lock its original's exports.
    ours, left_alone = _sort_out(_lineage(workspace), name, place, noted)
    if not ours:
        result.left_alone += left_alone
        return
    with editing(workspace, "forget") as edit, place.writing():
        ours, left_alone = _sort_out(_lineage(workspace), name, place, noted)
        result.left_alone += left_alone
        whole, damaged = _inspect(place, ours)
        try:
            replacements = ExportEdit(edit, place, whole).run() if whole else {}
        except (duckdb.InvalidInputException, duckdb.BinderException) as error:
            raise FootfallError(f"One cannot be read: {summary_of(error)} Try `footfall export verify`.") from None
        with edit.worker.commit() as tx:
            stamps = add_stamp(tx)
        published: dict[Path, Origin] = {}
        for manifest in whole:
            if (new := replacements.get(manifest.export_date, {})) or not place.is_complete(manifest.export_date):
                _amend(place, manifest.model_copy(update={"lineage": stamps}), new, published)
                result.exports += 1
        for day in sorted(ours.keys() - set(damaged)):
            place.drop_old_versions(day)
    if damaged:
        raise FootfallError(f"{place.location_of(damaged[0])} does not match its manifest. {_REPAIR}")


def _lineage(workspace: Workspace) -> Lineage:
    with workspace.ledger.read() as tx:
        return lineage_of(tx, workspace)


def _sort_out(
    lineage: Lineage, name: str, place: Place, noted: set[date]
) -> tuple[dict[date, Manifest | None], list[str]]:
    """The dates that this workspace may change, and what to tell about the others that may hold the people."""
    ours: dict[date, Manifest | None] = {}
    others: dict[str | None, list[date]] = defaultdict(list)
    for day in sorted(noted.union(place.dates())):
        manifest = place.last_manifest(day)
        if day not in noted and not lineage.is_related_to(manifest):
            continue
        if not lineage.descends_from(manifest):
            others[None].append(day)
        elif original := lineage.original_of(name, place, day):
            others[original] += [day] if manifest else []
        else:
            ours[day] = manifest
    return ours, [_why_left_alone(place, days, original) for original, days in others.items() if days]


def _why_left_alone(place: Place, days: Sequence[date], original: str | None) -> str:
    which = f"The export of {days[0]}" if len(days) == 1 else f"{len(days)} exports from {days[0]} to {days[-1]}"
    opening = f"{which} in {place.location} {'was' if len(days) == 1 else 'were'} left alone, and may still hold them."
    if original:
        return (
            f"{opening} This workspace is a copy of {original}, which wrote there. Run the same `forget` in that one. "
            "If this one has taken its place, rename or delete the old folder and run the same `forget` here again."
        )
    return (
        f"{opening} Another workspace wrote there, or this one after it was copied or backed up. Run the same `forget` "
        "in the one that did. If that is gone, delete those dated folders and export them again."
    )


def _inspect(place: Place, ours: Mapping[date, Manifest | None]) -> tuple[list[Manifest], list[date]]:
    """The whole exports, with or without their marker, and the damaged ones. What a crash left half written goes."""
    whole, damaged = [], []
    for day, manifest in ours.items():
        if manifest and manifest.export_date == day and is_all_there(place, manifest):
            whole.append(manifest)
        elif place.is_complete(day):
            damaged.append(day)
        else:
            place.require_replaceable(day)
            place.remove(day)
    return whole, damaged


def _amend(place: Place, manifest: Manifest, replacements: Replacements, published: dict[Path, Origin]) -> None:
    """A new file that several exports share is brought there once, and is `published` for the others."""
    files: list[ExportedFile] = [file for file in manifest.files if file not in replacements]
    new: dict[str, Path] = {}
    for path, file in sorted(replacements.values(), key=lambda pair: -pair[1].rows):
        if file.rows or not any(each.entity == file.entity for each in files):
            files.append(file)
            new[file.path] = path
    rows = Counter(dict.fromkeys(manifest.rows, 0))
    for file in files:
        rows[file.entity] += file.rows
    edited_days = {file.day for file in replacements}
    changes = {
        "files": sorted(files, key=lambda file: file.path),
        "rows": dict(rows),
        # An edited day is not what a build gives, so no later export carries it over.
        "day_signatures": {day: each for day, each in manifest.day_signatures.items() if day not in edited_days},
    }
    origins = {name: published.get(path, path) for name, path in new.items()}
    place.amend(manifest.model_copy(update=changes), origins)
    published |= {path: Stored(place, f"{manifest.export_date}/{name}") for name, path in new.items()}


def _tick_off(workspace: Workspace, name: str, dates: Sequence[str]) -> None:
    with workspace.ledger.write() as tx:
        due = tx.get(erasures.EXPORTS_DUE, {})
        due[name] = [other for other in due.get(name, ()) if other not in dates]
        tx.set(erasures.EXPORTS_DUE, {each: days for each, days in due.items() if days})
