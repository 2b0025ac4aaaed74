"""A lake export as input: a folder for each entity, which may be read only once `_SUCCESS` is beside them."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from pydantic import ValidationError

from footfall.ingest.inputs import RefusedFileError, digest_of
from footfall.lake.manifest import DAILY_ENTITIES, MANIFEST, SUCCESS, WHOLE_ENTITIES, Manifest

FORMAT = "cdp_export"
FOLDERS = (*DAILY_ENTITIES, *WHOLE_ENTITIES)


def folder_of(file: Path) -> Path | None:
    """The entity's folder that a file lies in, directly or below partitions such as `day=2027-01-26`."""
    folder = next((parent for parent in file.parents if "=" not in parent.name), None)
    return folder if folder and folder.name in FOLDERS else None


def root_of(file: Path) -> Path | None:
    folder = folder_of(file)
    return folder.parent if folder else None


def roots_of(files: Iterable[Path]) -> list[Path]:
    """The exports that some files belong to. Dated folders come oldest first."""
    return sorted({root for file in files if (root := root_of(file))})


def is_finished(root: Path) -> bool:
    """A copy may bring `_SUCCESS` before the files, which a manifest gives away."""
    if not (root / SUCCESS).exists():
        return False
    try:
        manifest = _manifest(root)
        return not manifest or all((root / file.path).stat().st_size == file.bytes for file in manifest.files)
    except (OSError, RefusedFileError):
        return False


def checked_manifest(root: Path, known_digests: Mapping[Path, str]) -> Manifest | None:
    """Refuses an export whose files are not those that its manifest lists."""
    manifest = _manifest(root)
    for file in manifest.files if manifest else ():
        path = root / file.path
        if not path.is_file() or (known_digests.get(path) or digest_of(path)) != file.sha256:
            state = "differs from" if path.is_file() else "is missing, though it is in"
            raise RefusedFileError(f"is part of a broken export: {file.path} {state} {MANIFEST}. Copy it again.")
    return manifest


def _manifest(root: Path) -> Manifest | None:
    """Only Footfall's own exports have one."""
    try:
        return Manifest.model_validate_json((root / MANIFEST).read_bytes())
    except FileNotFoundError:
        return None
    except ValidationError:
        raise RefusedFileError(f"is part of a broken export: its {MANIFEST} is damaged. Copy it again.") from None
