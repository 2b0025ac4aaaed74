"""What consumers do with an export: wait for it, check it, and copy it."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import date

from footfall.errors import FootfallError, UsageError
from footfall.lake.manifest import MANIFEST, SUCCESS, ExportedFile, Manifest
from footfall.lake.place import Place, Stored

_LONGEST_PAUSE_SECONDS = 15


def newest_date(place: Place) -> date:
    for export_date in place.dates():
        if place.is_complete(export_date):
            return export_date
    raise FootfallError(f"{place.location} holds no complete export.")


def wait_for(place: Place, name: str, timeout_seconds: float) -> None:
    deadline, pause = time.monotonic() + timeout_seconds, 0.2
    while not place.exists(name):
        if (left := deadline - time.monotonic()) <= 0:
            raise FootfallError(f"{place.location}/{name} did not appear within {timeout_seconds:g} seconds.")
        time.sleep(min(pause, left))
        pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)


def faults_of(place: Place, export_date: date, reads_files: bool = True) -> list[str]:
    """How a dated folder differs from its manifest. Without reading the files, only names and sizes are compared."""
    manifest, folder = place.manifest(export_date), f"{export_date}/"
    sizes = {name.removeprefix(folder): size for name, size in place.list(folder).items()}

    def fault_of(file: ExportedFile) -> str | None:
        if file.path not in sizes:
            return f"{file.path} is missing."
        if sizes[file.path] != file.bytes or (reads_files and place.digest(folder + file.path) != file.sha256):
            return f"{file.path} is not the file that the manifest lists."
        return None

    with ThreadPoolExecutor(4) as threads:
        faults = list(filter(None, threads.map(fault_of, manifest.files)))
    strays = sizes.keys() - {MANIFEST, SUCCESS, *(file.path for file in manifest.files)}
    faults += [f"{name} is not in the manifest." for name in sorted(strays)]
    for entity, rows in manifest.rows.items():
        if rows != sum(file.rows for file in manifest.files if file.entity == entity):
            faults.append(f"The manifest's files of {entity} do not add up to its {rows:,} rows.")
    return faults


def is_all_there(place: Place, manifest: Manifest) -> bool:
    sizes = place.list(str(manifest.export_date))
    return all(sizes.get(f"{manifest.export_date}/{file.path}") == file.bytes for file in manifest.files)


def require_copyable(source: Place, export_date: date, destination: Place) -> None:
    present = destination.require_replaceable(export_date)
    if present and not present.is_ancestor_of(source.manifest(export_date).lineage):
        raise FootfallError(
            f"{destination.location_of(export_date)} is newer than {source.location_of(export_date)}, or from another "
            "workspace. Overwriting it could lose data and bring erased people back. To do so, delete it first."
        )


def copy_export(source: Place, export_date: date, destination: Place) -> Manifest:
    """Only a sound export is copied. Days that the destination's last export has are carried over from that."""
    if source.location == destination.location:
        raise UsageError(f"{source.location} is both the source and the destination.")
    manifest = source.manifest(export_date)
    if manifest.export_date != export_date:
        raise FootfallError(f"{source.location_of(export_date)} holds the export of {manifest.export_date}.")
    if faults := faults_of(source, export_date):
        raise FootfallError(f"{source.location_of(export_date)} was not copied: {faults[0]}")
    origins = {file.path: Stored(source, f"{export_date}/{file.path}") for file in manifest.files}
    with destination.writing():
        require_copyable(source, export_date, destination)
        if (last := next(destination.manifests(), None)) and not faults_of(destination, last.export_date):
            shared = set(last.files) & set(manifest.files)
            origins |= {file.path: Stored(destination, f"{last.export_date}/{file.path}") for file in shared}
        destination.publish(manifest, origins)
    return manifest
