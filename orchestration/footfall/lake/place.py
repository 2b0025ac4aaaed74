"""What a folder and a bucket have in common as the home of exports."""

import re
import uuid
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from pydantic import ValidationError

from footfall.errors import FootfallError
from footfall.lake.manifest import DAILY_ENTITIES, MANIFEST, SUCCESS, WHOLE_ENTITIES, Manifest

DATED = re.compile(r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])")
_DATA_FILE = re.compile(r"/part-[0-9a-f]{12}-\d+\.parquet$")


@dataclass(frozen=True)
class Stored:
    place: "Place"
    name: str


Origin = Path | Stored
"""A new file, which may be moved, or one that stays where it is."""


class Place(ABC):
    """Names are relative to the place, with `/` between their parts."""

    location: str

    @abstractmethod
    def folders(self) -> list[str]: ...

    @abstractmethod
    def exists(self, name: str) -> bool: ...

    @abstractmethod
    def read(self, name: str) -> bytes | None: ...

    @abstractmethod
    def download(self, name: str, path: Path) -> None: ...

    @abstractmethod
    def digest(self, name: str) -> str:
        """The SHA-256 of a file."""

    @abstractmethod
    def writing(self) -> AbstractContextManager[None]:
        """Waits for any other writer. All that changes an export needs it."""

    @abstractmethod
    def publish(self, manifest: Manifest, origins: Mapping[str, Origin]) -> None:
        """Make a dated folder hold just these files. Whenever its marker shows, it matches its manifest."""

    @abstractmethod
    def remove(self, export_date: date) -> None: ...

    @abstractmethod
    def drop_old_versions(self, export_date: date) -> None:
        """Delete what the place itself has kept of files that were replaced or removed."""

    @abstractmethod
    def _add(self, origins: Mapping[str, Origin]) -> None: ...

    @abstractmethod
    def _write(self, name: str, content: bytes) -> None:
        """All of it or nothing."""

    @abstractmethod
    def _delete(self, names: Collection[str]) -> None: ...

    def amend(self, manifest: Manifest, origins: Mapping[str, Origin], owns_all: bool = False) -> None:
        """Add these files to a dated folder, and delete those that the manifest does not list.

        The marker goes first and comes back last. In between, the manifest that is there has all its files, unless
        one was missing before. Files that are not Footfall's stay, unless it `owns_all`.
        """
        folder = f"{manifest.export_date}/"
        self._delete([folder + SUCCESS])
        self._add({folder + path: origin for path, origin in origins.items()})
        self._write(folder + MANIFEST, manifest.model_dump_json(indent=1).encode())
        unlisted = self.list(folder).keys() - {folder + MANIFEST, *(folder + file.path for file in manifest.files)}
        self._delete([name for name in sorted(unlisted) if owns_all or _DATA_FILE.search(name)])
        self._write(folder + SUCCESS, b"")

    def local_file(self, name: str, scratch: Path) -> Path:
        self.download(name, path := scratch / uuid.uuid4().hex)
        return path

    def location_of(self, export_date: date) -> str:
        return f"{self.location.rstrip('/')}/{export_date}"

    def dates(self) -> list[date]:
        """Of all dated folders, complete or not, the newest first."""
        return sorted((date.fromisoformat(name) for name in self.folders() if DATED.fullmatch(name)), reverse=True)

    def is_complete(self, export_date: date) -> bool:
        return self.exists(f"{export_date}/{SUCCESS}")

    def manifest(self, export_date: date) -> Manifest:
        folder = self.location_of(export_date)
        if not self.is_complete(export_date):
            raise FootfallError(f"{folder} has no {SUCCESS}, so it is not a complete export.")
        if (manifest := self.last_manifest(export_date)) is None:
            raise FootfallError(f"{folder} has no readable {MANIFEST}.")
        return manifest

    def last_manifest(self, export_date: date) -> Manifest | None:
        """Also of a folder that has lost its marker."""
        try:
            return Manifest.model_validate_json(self.read(f"{export_date}/{MANIFEST}") or b"")
        except ValidationError:
            return None

    def require_replaceable(self, export_date: date) -> Manifest | None:
        """A folder that Footfall has written may be replaced, as may what a crash has left. Returns its manifest."""
        if manifest := self.last_manifest(export_date):
            return manifest
        for name in self.list(str(export_date)):
            top = name.split("/")[1]
            if top not in (*WHOLE_ENTITIES, *DAILY_ENTITIES, MANIFEST) and not top.startswith("."):
                folder = self.location_of(export_date)
                raise FootfallError(f"{folder} holds {top} and is no export of Footfall's. Choose another destination.")
        return None

    def manifests(self) -> Iterator[Manifest]:
        """Those of the complete exports, the newest first."""
        for export_date in self.dates():
            with suppress(FootfallError):
                if (manifest := self.manifest(export_date)).export_date == export_date:
                    yield manifest

    @abstractmethod
    def list(self, prefix: str = "") -> dict[str, int]:
        """The size of each file in or below a folder."""
