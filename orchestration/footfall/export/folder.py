"""A local folder as an export destination."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path

from filelock import FileLock
from pydantic import ValidationError

from footfall.export.manifest import MANIFEST, SUCCESS, ExportedFile, Manifest
from footfall.storage.writer import flush


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._draft = root / ".draft"

    def location_of(self, export_date: date) -> Path:
        return self.root / str(export_date)

    def manifests(self) -> Iterator[Manifest]:
        """Those of the complete exports, the newest first."""
        for marker in sorted(self.root.glob(f"????-??-??/{SUCCESS}"), reverse=True):
            with suppress(FileNotFoundError, ValidationError):
                yield Manifest.model_validate_json(marker.with_name(MANIFEST).read_bytes())

    def holds(self, export_date: date, file: ExportedFile) -> bool:
        path = self.location_of(export_date) / file.path
        return path.is_file() and path.stat().st_size == file.bytes

    @contextmanager
    def drafting(self) -> Iterator[None]:
        """One export at a time is put together out of sight. What a crash left of an earlier one is cleared first."""
        with FileLock(self.root / ".lock"):
            self._clear_draft()
            try:
                yield
            finally:
                self._clear_draft()

    def add(self, local: Path, file: ExportedFile) -> None:
        shutil.move(local, self._place_for(file))

    def carry(self, from_date: date, file: ExportedFile) -> None:
        origin, place = self.location_of(from_date) / file.path, self._place_for(file)
        try:
            os.link(origin, place)
        except OSError:
            # Not every file system has hard links.
            shutil.copyfile(origin, place)

    def complete(self, manifest: Manifest) -> None:
        """The folder appears by one rename, marker and all, so it is never seen half made."""
        new, final = self._draft / "new", self.location_of(manifest.export_date)
        (new / MANIFEST).write_text(manifest.model_dump_json(indent=1), encoding="utf-8")
        flush(list(new.rglob("*")))
        (new / SUCCESS).touch()
        flush([new / SUCCESS, new])
        if final.exists():
            final.rename(self._draft / "old")
        new.rename(final)
        flush([self.root])

    def _place_for(self, file: ExportedFile) -> Path:
        place = self._draft / "new" / file.path
        place.parent.mkdir(parents=True, exist_ok=True)
        return place

    def _clear_draft(self) -> None:
        shutil.rmtree(self._draft, ignore_errors=True)
