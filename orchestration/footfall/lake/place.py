"""What a folder and a bucket have in common as the home of exports."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from pydantic import ValidationError

from footfall.errors import FootfallError
from footfall.lake.manifest import DAILY_ENTITIES, MANIFEST, SUCCESS, WHOLE_ENTITIES, Manifest

DATED = re.compile(r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])")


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
        """Waits for any other writer. The three methods below need it."""

    @abstractmethod
    def publish(self, manifest: Manifest, origins: Mapping[str, Origin]) -> None:
        """Make a dated folder hold just these files. Whenever its marker shows, it matches its manifest."""

    @abstractmethod
    def remove(self, export_date: date) -> None: ...

    @abstractmethod
    def drop_old_versions(self, export_date: date) -> None:
        """Delete what the place itself has kept of files that were replaced or removed."""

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
        try:
            return Manifest.model_validate_json(self.read(f"{export_date}/{MANIFEST}") or b"")
        except ValidationError:
            raise FootfallError(f"{folder} has no readable {MANIFEST}.") from None

    def require_replaceable(self, export_date: date) -> None:
        """A folder that Footfall has written may be replaced, as may what a crash has left of one."""
        with suppress(ValidationError):
            Manifest.model_validate_json(self.read(f"{export_date}/{MANIFEST}") or b"")
            return
        for name in self.list(str(export_date)):
            top = name.split("/")[1]
            if top not in (*WHOLE_ENTITIES, *DAILY_ENTITIES, MANIFEST) and not top.startswith("."):
                folder = self.location_of(export_date)
                raise FootfallError(f"{folder} holds {top} and is no export of Footfall's. Choose another destination.")

    def manifests(self) -> Iterator[Manifest]:
        """Those of the complete exports, the newest first."""
        for export_date in self.dates():
            with suppress(FootfallError):
                if (manifest := self.manifest(export_date)).export_date == export_date:
                    yield manifest

    @abstractmethod
    def list(self, prefix: str = "") -> dict[str, int]:
        """The size of each file in or below a folder."""
