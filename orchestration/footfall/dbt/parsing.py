"""Parses the dbt project once for each state of its files, leaving out a user's file that will not parse."""

import pickle
import re
import shutil
import sys
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import yaml
from dbt.cli.main import dbtRunner
from filelock import FileLock

from footfall.dbt import internals
from footfall.dbt.graph import Graph, digest
from footfall.dbt.internals import Manifest
from footfall.dbt.outlining import outline
from footfall.dbt.project import TEMPLATE, Project, bundled_project, files_in, overrides_a_macro
from footfall.errors import FootfallError, summary_of
from footfall.storage.faults import is_machine_fault
from footfall.storage.writer import flush

_PARSERS = ("dbt-core", "dbt-duckdb", "footfall")
_QUIET = ["--no-send-anonymous-usage-stats", "--log-level", "none", "--log-level-file", "none", "--no-write-json"]


@dataclass(frozen=True)
class Parsed:
    folder: Path
    fingerprint: str
    manifest: Manifest
    graph: Graph

    def arguments(self, scratch: Path) -> list[str]:
        return _arguments(self.folder, scratch)


_latest: dict[Path, Parsed] = {}


def parse(project: Project) -> Parsed:
    internals.speed_up()
    fingerprint = project.fingerprint()
    if (parsed := _latest.get(project.folder)) and parsed.fingerprint == fingerprint:
        return parsed
    with FileLock(project.cache / "parse.lock"):
        kept = project.cache / f"{digest(fingerprint, *map(version, _PARSERS), sys.version)}.pickle"
        if kept.exists():
            graph, contents = pickle.loads(kept.read_bytes())
            parsed = Parsed(project.folder, fingerprint, internals.manifest_of(contents), graph)
        else:
            parsed = _parse_what_parses(project, fingerprint)
            _keep(parsed, kept)
        project.remember(parsed.graph, fingerprint)
    _latest[project.folder] = parsed
    return parsed


def _keep(parsed: Parsed, path: Path) -> None:
    """Loading this takes a fiftieth of dbt's own partial parse. A parse that has read the environment may not last."""
    for old in path.parent.glob("*.pickle"):
        old.unlink()
    has_env_vars = parsed.manifest.env_vars or any(b"env_var" in f.read_bytes() for f in parsed.folder.glob("*.yml"))
    if not has_env_vars and not parsed.graph.broken_files:
        draft = path.with_suffix(".draft")
        draft.write_bytes(pickle.dumps((parsed.graph, internals.contents_of(parsed.manifest))))
        flush([draft])
        draft.replace(path)


def _parse_what_parses(project: Project, fingerprint: str) -> Parsed:
    folder = project.folder
    _start_from_the_template(project)
    broken: dict[str, str] = {}
    while True:
        with internals.parsing_with(project.entities, {folder / name for name in broken}):
            result = dbtRunner().invoke(["parse", *_arguments(folder, project.cache)])
        error = result.exception
        if isinstance(manifest := result.result, Manifest):
            project_vars = yaml.safe_load((folder / "dbt_project.yml").read_bytes()).get("vars")
            try:
                return Parsed(folder, fingerprint, manifest, Graph(outline(manifest, project_vars).nodes, broken))
            except FootfallError as refusal:
                error = refusal
        if not isinstance(error, Exception) or is_machine_fault(error):
            raise error or FootfallError("dbt parsed nothing.")
        reason = summary_of(error, lines=4)
        culprit = _culprit(folder, str(error), broken)
        if culprit is None:
            reasons = " ".join(dict.fromkeys([*list(broken.values())[:1], reason]))
            raise FootfallError(f"dbt cannot parse {folder}, so the last reports are kept: {reasons}")
        broken[culprit] = reason


def _start_from_the_template(project: Project) -> None:
    """With dbt's record of an empty project, the first parse of a new one reads only the user's files."""
    record, config = project.cache / internals.PARTIAL_PARSE_FILE_NAME, project.folder / "dbt_project.yml"
    is_new = not record.exists() and config.read_bytes() == (TEMPLATE / config.name).read_bytes()
    if is_new and project.folder != TEMPLATE and (template := Project.shared(TEMPLATE)):
        if not template.remembered_graph():
            parse(template)
        with suppress(FileNotFoundError):
            shutil.copyfile(template.cache / record.name, record)


def _culprit(project_folder: Path, message: str, broken: dict[str, str]) -> str | None:
    """The user's file that dbt's message names, unless the core reports would be different without it."""
    for path in files_in(project_folder) if project_folder != bundled_project() else ():
        name = path.relative_to(project_folder).as_posix()
        folder, _, below = name.partition("/")
        # dbt names a YAML file from below its resource folder.
        is_named = below and re.search(rf"(?<![\w./-])({re.escape(folder)}/)?{re.escape(below)}(?!\w)", message)
        if is_named and name not in broken and not overrides_a_macro(path):
            return name
    return None


def _arguments(folder: Path, scratch: Path) -> list[str]:
    profiles = folder if (folder / "profiles.yml").exists() else bundled_project()
    places = {"--project-dir": folder, "--profiles-dir": profiles, "--target-path": scratch, "--log-path": scratch}
    return [*_QUIET, *(str(word) for option in places.items() for word in option)]
