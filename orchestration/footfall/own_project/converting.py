"""Turns a full copy of an earlier version's dbt project into a small project that imports the package.

The folder is changed in place, since it may be a Git repository, a link or the current directory. All is worked out
from a backup, and dbt_project.yml is replaced last. Until then Footfall refuses the project, and starting again does
the same work.
"""

import re
import shutil
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path, PurePath

from footfall.dbt.project import bundled_project, files_in, is_old_copy
from footfall.errors import FootfallError
from footfall.own_project.keeping import Keeping
from footfall.own_project.making import make_project
from footfall.own_project.old_config import folders_in_use, new_config
from footfall.own_project.released import Release, Texts, document_in
from footfall.storage.writer import flush

_CONFIG, _PROFILES = PurePath("dbt_project.yml"), PurePath("profiles.yml")


@dataclass(frozen=True)
class Conversion:
    backup: Path
    done: list[str]
    doubts: list[str]


def needs_converting(folder: Path) -> bool:
    return is_old_copy(folder) or _unfinished_backup(folder).exists()


def convert(folder: Path) -> Conversion:
    if is_old := is_old_copy(folder):
        old_config = document_in((folder / _CONFIG).read_bytes())
        if not isinstance(old_config, dict):
            raise FootfallError(f"{folder / _CONFIG} is not valid YAML. Mend it, and run `footfall init --dbt` again.")
    if not (backup := _unfinished_backup(folder)).exists():
        _back_up(folder, backup)
    texts = texts_of(backup)
    release = Release(texts)
    resources = {path: text for path, text in texts.items() if len(path.parts) > 1}
    keeping = Keeping(resources, release, folders_in_use(document_in(texts[_CONFIG])))
    edited = [
        path for path in (_CONFIG, _PROFILES) if path in texts and not release.has(path.name, document_in(texts[path]))
    ]
    if is_old:
        changes: dict[PurePath, str | None] = {path: keeping.kept.get(path) for path in resources}
        if _PROFILES in edited:
            changes[_PROFILES] = re.sub(r"""(\btype:\s*["']?)duckdb""", r"\1footfall", texts[_PROFILES])
        elif _PROFILES in texts:
            changes[_PROFILES] = _read(bundled_project() / _PROFILES)
        _apply(folder, texts, changes)
        make_project(folder)
        _write(folder / _CONFIG, new_config(old_config, keeping.kept, keeping.disabled))
    names = (folder.with_name(f"{folder.name}.old{number}") for number in chain([""], count(2)))
    backup = backup.rename(next(name for name in names if not name.exists()))
    return Conversion(backup, [*keeping.done, *(f"Kept your settings in {path}." for path in edited)], keeping.doubts)


def texts_of(folder: Path) -> Texts:
    return {
        path.relative_to(folder): _read(path)
        for path in _sources(folder)
        if path.suffix in (".sql", ".yml", ".md", ".csv")
    }


def _unfinished_backup(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.converting")


def _sources(folder: Path) -> list[Path]:
    """Other packages stay as they are. dbt's logs are not copied, since erasure would not find them there."""
    found = files_in(folder)
    packages = [path.parent for path in found if path.name == _CONFIG.name and path.parent != folder]
    return [path for path in found if not any(path.is_relative_to(package) for package in packages)]


def _back_up(folder: Path, backup: Path) -> None:
    shutil.rmtree(draft := backup.with_suffix(".copying"), ignore_errors=True)
    copies = []
    for path in {*_sources(folder), *filter(Path.is_file, folder.glob(".*"))}:
        (copy := draft / path.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
        copies.append(Path(shutil.copy2(path, copy)))
    flush({*copies, *(copy.parent for copy in copies)})
    draft.rename(backup)
    flush([backup.parent])


def _apply(folder: Path, texts: Texts, changes: dict[PurePath, str | None]) -> None:
    """A file that is no longer as in the backup was converted by an earlier try, or edited since."""
    for name, text in changes.items():
        if text != texts[name] and (path := folder / name).exists() and _read(path) == texts[name]:
            if text is None:
                path.unlink()
            else:
                _write(path, text)
    for emptied in sorted({parent for name in changes for parent in name.parents[:-1]}, reverse=True):
        with suppress(OSError):
            (folder / emptied).rmdir()


def _read(path: Path) -> str:
    return path.read_bytes().decode(errors="surrogateescape")


def _write(path: Path, text: str) -> None:
    (draft := path.with_name(f".{path.name}")).write_bytes(text.encode(errors="surrogateescape"))
    flush([draft])
    draft.replace(path)
