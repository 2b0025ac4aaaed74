"""Turns what the user named into batches of files on this machine."""

import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from footfall.errors import FootfallError, UsageError
from footfall.ingest.inputs import InputFile, RefusedFileError, expand, files_under, is_data, printable
from footfall.ingest.ready import export_folder
from footfall.ingest.ready.export_folder import FOLDERS
from footfall.ingest.report import IngestReport
from footfall.lake.manifest import MANIFEST, SUCCESS
from footfall.lake.places import open_place
from footfall.settings.sources import Source

Location = Path | str
"""A file, a folder or an s3:// URL."""

_POLL_SECONDS = 1
_DOWNLOADS_AT_ONCE = 8


def is_url(location: Location) -> bool:
    return isinstance(location, str) and location.lower().startswith(("s3://", "s3a://"))


def gather(
    source: Source, locations: Iterable[Location], downloads: Callable[[], Path], report: IngestReport, wait: float = 0
) -> list[InputFile]:
    """`downloads` gives a new folder for the files of a bucket, which must last until they are read."""
    locations = list(locations)
    names: dict[Path, str] = {}
    if source.format == export_folder.FORMAT:
        deadline = time.monotonic() + wait
        paths = [path for each in locations for path in _export(each, downloads, names, report, deadline)]
    elif wait or any(map(is_url, locations)):
        raise UsageError("Only cdp_export reads from S3 or waits. Download the files first.")
    else:
        paths, report.passed_over = expand(map(Path, locations), source.format)
    inputs = []
    for path in dict.fromkeys(paths):
        try:
            inputs.append(InputFile.inspect(path, names.get(path)))
        except RefusedFileError as error:
            report.refused[path] = str(error)
    return inputs


def batches(source: Source, inputs: Sequence[InputFile], zone: str, report: IngestReport) -> list[list[InputFile]]:
    """Each lake export is a batch of its own, and is refused whole unless it matches its manifest."""
    if source.format != export_folder.FORMAT:
        return [list(inputs)]
    by_root: dict[Path, list[InputFile]] = {}
    for file in inputs:
        if root := export_folder.root_of(file.path):
            by_root.setdefault(root, []).append(file)
        else:
            report.refused[file.path] = f"lies in none of an export's folders: {', '.join(FOLDERS)}."
    whole = []
    for root, files in sorted(by_root.items()):
        try:
            manifest = export_folder.checked_manifest(root, {file.path: file.digest for file in files})
        except RefusedFileError as error:
            report.refused |= dict.fromkeys((file.path for file in files), str(error))
            continue
        whole.append(files)
        if manifest and manifest.timezone != zone:
            report.notes.append(f"The export's days are in {manifest.timezone}, and this workspace's in {zone}.")
    return whole


def _export(
    location: Location, downloads: Callable[[], Path], names: dict[Path, str], report: IngestReport, deadline: float
) -> list[Path]:
    """The files of an export. Of a folder of dated exports, those of the newest, which holds all history."""
    while True:
        found = (
            _from_bucket(str(location), downloads, names, report) if is_url(location) else _from_disk(location, report)
        )
        if found is not None:
            return found
        if time.monotonic() >= deadline:
            raise FootfallError(
                f"{location} holds no finished export: one has {SUCCESS} beside folders such as events/ and orders/. "
                "Try again later, or add --wait SECONDS."
            )
        time.sleep(_POLL_SECONDS)


def _from_disk(location: Location, report: IngestReport) -> list[Path] | None:
    path = Path(location).absolute()
    files = [file for file in (files_under(path) if path.is_dir() else [path]) if file.is_file() and is_data(file)]
    roots = export_folder.roots_of(files)
    root = _newest(roots, [root for root in roots if (root / SUCCESS).exists()], report)
    return [file for file in files if export_folder.root_of(file) == root] if root else None


def _from_bucket(
    url: str, downloads: Callable[[], Path], names: dict[Path, str], report: IngestReport
) -> list[Path] | None:
    place = open_place(url)
    dated = [] if place.exists(SUCCESS) else place.dates()
    prefix = next((f"{day}/" for day in dated if place.is_complete(day)), None) if dated else ""
    if prefix is None or not place.exists(prefix + SUCCESS):
        return None
    listing, folder = place.list(prefix), downloads()
    wanted = {}
    for name in listing:
        path = Path(name.removeprefix(prefix))
        is_hidden = any(part.startswith((".", "_")) for part in path.parts)
        is_ours = export_folder.root_of(path) == Path() and is_data(path) and not is_hidden and not name.endswith("/")
        if is_ours or str(path) == MANIFEST:
            wanted[folder / path] = name
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(_DOWNLOADS_AT_ONCE) as threads:
        list(threads.map(place.download, wanted.values(), wanted))
    if place.list(prefix) != listing:
        raise FootfallError(f"{url} changed while it was being read. Try again.")
    if len(dated) > 1:
        report.notes.append(_chosen(prefix.rstrip("/"), len(dated)))
    names |= {path: f"{place.location}/{name}" for path, name in wanted.items()}
    return sorted(path for path in wanted if path.name != MANIFEST) or None


def _chosen(name: str, exports: int) -> str:
    return f"Read {name}, the newest finished one of {exports:,} exports."


def _newest(roots: Sequence[Path], finished: Sequence[Path], report: IngestReport) -> Path | None:
    if not finished:
        return None
    if len({root.parent for root in finished}) > 1:
        raise FootfallError(f"{printable(finished[0])} and {printable(finished[-1])} are different exports. Name one.")
    if len(roots) > 1:
        report.notes.append(_chosen(finished[-1].name, len(roots)))
    return finished[-1]
