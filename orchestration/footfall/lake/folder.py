"""A local folder as the home of exports."""

import hashlib
import os
import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path

from filelock import FileLock

from footfall.lake.manifest import MANIFEST, SUCCESS, Manifest
from footfall.lake.place import Origin, Place
from footfall.storage.writer import flush


class Folder(Place):
    def __init__(self, root: Path) -> None:
        self.root = root
        self.location = str(root)
        self._draft = root / ".draft"

    def folders(self) -> list[str]:
        return [path.name for path in self.root.glob("*/")]

    def exists(self, name: str) -> bool:
        return (self.root / name).exists()

    def read(self, name: str) -> bytes | None:
        return (self.root / name).read_bytes() if self.exists(name) else None

    def download(self, name: str, path: Path) -> None:
        shutil.copyfile(self.root / name, path)

    def digest(self, name: str) -> str:
        with (self.root / name).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """An export is put together out of sight. What a crash left of an earlier one is cleared first."""
        with FileLock(self.root / ".lock"):
            self._clear_draft()
            try:
                yield
            finally:
                self._clear_draft()

    def publish(self, manifest: Manifest, origins: Mapping[str, Origin]) -> None:
        """The folder appears by one rename, marker and all."""
        new = self._draft / "new"
        for name, origin in origins.items():
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            self._bring(origin, new / name)
        (new / MANIFEST).write_text(manifest.model_dump_json(indent=1), encoding="utf-8")
        flush(new.rglob("*"))
        (new / SUCCESS).touch()
        flush([new / SUCCESS, new])
        self._take_out(manifest.export_date)
        new.rename(self.root / str(manifest.export_date))
        flush([self.root])
        self._clear_draft()

    def remove(self, export_date: date) -> None:
        self._take_out(export_date)
        self._clear_draft()

    def drop_old_versions(self, export_date: date) -> None:
        """A folder keeps none."""

    def list(self, prefix: str = "") -> dict[str, int]:
        sizes = {}
        for folder, _, names in os.walk(self.root / prefix):
            for path in (f"{folder}/{name}" for name in names):
                with suppress(FileNotFoundError):
                    sizes[path[len(self.location) :].lstrip("/")] = os.stat(path).st_size
        return sizes

    def local_file(self, name: str, scratch: Path) -> Path:
        return self.root / name

    def _add(self, origins: Mapping[str, Origin]) -> None:
        """No file is ever changed where it lies, since other exports and backups may be linked to it."""
        self._draft.mkdir(exist_ok=True)
        for name, origin in origins.items():
            self._bring(origin, draft := self._draft / "file")
            self._put(draft, name)

    def _write(self, name: str, content: bytes) -> None:
        self._draft.mkdir(exist_ok=True)
        (draft := self._draft / "file").write_bytes(content)
        self._put(draft, name)

    def _put(self, draft: Path, name: str) -> None:
        flush([draft])
        draft.replace(self.root / name)
        # Renaming one link of a file onto another leaves both.
        draft.unlink(missing_ok=True)
        flush([(self.root / name).parent])

    def _delete(self, names: Collection[str]) -> None:
        for path in (self.root / name for name in names):
            path.unlink(missing_ok=True)
            flush([path.parent])
            with suppress(OSError):
                path.parent.rmdir()

    def _bring(self, origin: Origin, path: Path) -> None:
        if isinstance(origin, Path):
            shutil.move(origin, path)
        elif origin.place is not self or not _link(self.root / origin.name, path):
            origin.place.download(origin.name, path)

    def _take_out(self, export_date: date) -> None:
        if (folder := self.root / str(export_date)).exists():
            self._draft.mkdir(exist_ok=True)
            folder.rename(self._draft / "old")

    def _clear_draft(self) -> None:
        if self._draft.exists():
            shutil.rmtree(self._draft)


def _link(original: Path, path: Path) -> bool:
    """Not every file system has hard links."""
    try:
        os.link(original, path)
    except OSError:
        return False
    return True
