"""A lake export as input: a folder for each entity, which may be read only once `_SUCCESS` stands beside them."""

import json
from collections.abc import Iterable
from pathlib import Path, PurePath
from typing import Any, TypeVar

from footfall.ingest.inputs import RefusedFileError, digest_of

FORMAT = "cdp_export"
SUCCESS, MANIFEST = "_SUCCESS", "_MANIFEST.json"
FOLDERS = ("guests", "sessions", "events", "orders", "order_items", "experience_definitions")

AnyPath = TypeVar("AnyPath", bound=PurePath)


def folder_of(file: AnyPath) -> AnyPath | None:
    """The entity's folder that a file lies in, directly or below partitions such as `day=2027-01-26`."""
    folder = next((parent for parent in file.parents if "=" not in parent.name), None)
    return folder if folder and folder.name in FOLDERS else None


def root_of(file: AnyPath) -> AnyPath | None:
    folder = folder_of(file)
    return folder.parent if folder else None


def roots_of(files: Iterable[AnyPath]) -> list[AnyPath]:
    """The exports that some files belong to. Dated folders come oldest first."""
    return sorted({root for file in files if (root := root_of(file))})


def is_finished(root: Path) -> bool:
    """A copy may bring `_SUCCESS` before the files, which a manifest gives away."""
    if not (root / SUCCESS).exists():
        return False
    try:
        return all((root / file["path"]).stat().st_size == file["bytes"] for file in _listed(root))
    except (OSError, RefusedFileError):
        return False


def check_against_manifest(root: Path) -> None:
    for file in _listed(root):
        path = root / file["path"]
        if not path.is_file() or digest_of(path) != file["sha256"]:
            state = "differs from" if path.is_file() else "is missing, though it is in"
            raise RefusedFileError(f"is part of a broken export: {file['path']} {state} {MANIFEST}. Copy it again.")


def zone_of(root: Path) -> str | None:
    zone: str | None = _manifest(root).get("timezone")
    return zone


def _listed(root: Path) -> list[dict[str, Any]]:
    files = _manifest(root).get("files")
    listed = files if isinstance(files, list) else []
    return [file for file in listed if isinstance(file, dict) and file.keys() >= {"path", "bytes", "sha256"}]


def _manifest(root: Path) -> dict[str, Any]:
    """Only Footfall's own exports have one."""
    try:
        manifest = json.loads((root / MANIFEST).read_bytes())
    except FileNotFoundError:
        return {}
    except ValueError:
        raise RefusedFileError(f"is part of a broken export: its {MANIFEST} is damaged. Copy it again.") from None
    return manifest if isinstance(manifest, dict) else {}
