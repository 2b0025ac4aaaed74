"""Finds the dbt project that a workspace uses, and remembers its outline so that idle commands need no dbt."""

import hashlib
import os
import pickle
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import platformdirs

import footfall
from footfall.entities import Entity
from footfall.errors import FootfallError
from footfall.settings.environment import USUAL_WORKSPACE, workspace_root
from footfall.storage.writer import flush
from footfall.workspace import Workspace, is_workspace

PACKAGE = "footfall"
"""The name of Footfall's own dbt project, which a user's project imports."""
GENERATED = ("target", "logs", "__pycache__")
_CODE = Path(footfall.__file__).parent.resolve()
TEMPLATE = _CODE / "own_project/template"
_PARSING_CODE = ("dbt/graph.py", "dbt/outlining.py", "dbt/stages.py", "dbt/internals.py", "own_project/amending.py")
_MACRO = re.compile(rb"\{%-?\s*macro\s+(?:default__|duckdb__)?(\w+)")


@dataclass(frozen=True)
class Amendments:
    """Where dbt is to read something else than the files hold. A new `version` has it parse all files again."""

    left_out: set[Path] = field(default_factory=set)
    texts: dict[Path, str] = field(default_factory=dict)
    seed_folders: dict[str, Path] = field(default_factory=dict)
    version: str = ""


def bundled_project() -> Path:
    """Inside the package in a wheel, and beside its source root in a checkout."""
    packaged = _CODE / "dbt_project"
    return packaged if packaged.is_dir() else _CODE.parents[1] / "dbt_project"


def user_cache(name: str) -> Path | None:
    """A folder that all workspaces share. None if it cannot be written."""
    cache = platformdirs.user_cache_path("footfall") / name
    return cache if os.access(next(path for path in (cache, *cache.parents) if path.exists()), os.W_OK) else None


def overrides_a_macro(path: Path) -> bool:
    core = b"".join(each.read_bytes() for each in bundled_project().glob("macros/**/*.sql"))
    return not set(_MACRO.findall(core)).isdisjoint(_MACRO.findall(path.read_bytes()))


def is_old_copy(folder: Path) -> bool:
    """Only the package has the hook that commits."""
    config = folder / "dbt_project.yml"
    return config.exists() and b"commit_and_publish" in config.read_bytes() and is_workspace(folder.parent)


def refuse_old_copy(folder: Path) -> None:
    if is_old_copy(folder) and folder != bundled_project():
        raise FootfallError(
            f"{folder} is a copy of an earlier Footfall's dbt project. Run `footfall init --dbt` to convert it: "
            "your own and edited files are kept."
        )


def workspace_of(project_folder: Path) -> Path:
    """For dbt in a terminal: the workspace that the project lies in, else the usual one."""
    refuse_old_copy(project_folder.resolve())
    home = project_folder.resolve().parent
    return home if is_workspace(home) else workspace_root(default=home / USUAL_WORKSPACE)


def files_in(project_folder: Path) -> list[Path]:
    return sorted(map(Path, _stamps_in(project_folder)))


def _stamps_in(project_folder: Path) -> dict[str, object]:
    """By path. Every build asks, and `pathlib` would take five times as long."""
    stamps: dict[str, object] = {}
    seen = set()
    for folder, subfolders, names in os.walk(project_folder, followlinks=True):
        # A local package is linked in, and can link back.
        if (real := os.stat(folder)[1:3]) in seen:
            subfolders.clear()
            continue
        seen.add(real)
        skipped = GENERATED if "dbt_project.yml" in names else ("__pycache__",)
        subfolders[:] = [name for name in subfolders if name not in skipped and not name.startswith(".")]
        for path in (f"{folder}/{name}" for name in names if not name.startswith(".") or name == ".dbtignore"):
            with suppress(OSError):
                stamps[path] = _stamp(path)
    return stamps


def _stamp(path: str | Path) -> object:
    status = os.stat(path)
    return status.st_size, status.st_ctime_ns


@dataclass(frozen=True)
class Project:
    folder: Path
    cache: Path
    """Holds what dbt parsed, and no data."""
    entities: tuple[Entity, ...] = ()
    """Each is a source to a user's models."""

    @classmethod
    def of(cls, workspace: Workspace) -> "Project":
        own, cache = workspace.own_dbt_project, workspace.state / "dbt"
        if not (own / "dbt_project.yml").exists():
            return cls.shared(bundled_project()) or cls(bundled_project(), cache)
        return cls(own, cache, tuple(workspace.settings.all_entities.values()))

    @classmethod
    def shared(cls, folder: Path) -> "Project | None":
        """Workspaces share what was parsed of Footfall's own files, so a new one does not wait for a full parse."""
        cache = user_cache(hashlib.sha256(bytes(folder)).hexdigest()[:12])
        return cls(folder, cache) if cache else None

    def fingerprint(self) -> str:
        """Changes with any file of the project or the package, or with the code that reads them."""
        refuse_old_copy(self.folder)
        stamps = [sorted(_stamps_in(folder).items()) for folder in sorted({self.folder, bundled_project()})]
        code = [_stamp(_CODE / name) for name in _PARSING_CODE]
        return hashlib.sha256(repr((stamps, code, self.entities)).encode()).hexdigest()

    def remembered(self, fingerprint: str) -> Iterator[Any]:
        """What was kept for this fingerprint, one thing at a time: only the later ones need dbt to be read."""
        with suppress(FileNotFoundError, EOFError), (self.cache / "parsed.pickle").open("rb") as file:
            if pickle.load(file) == fingerprint:
                while True:
                    yield pickle.load(file)

    def remember(self, fingerprint: str, *things: object) -> None:
        (draft := self.cache / "parsed.draft").write_bytes(b"".join(map(pickle.dumps, (fingerprint, *things))))
        flush([draft])
        draft.replace(self.cache / "parsed.pickle")
