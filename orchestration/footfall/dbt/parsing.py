"""Parses the dbt project once for each state of its files, leaving out a user's file that will not parse."""

import re
import shutil
import sys
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import yaml
from dbt.cli.main import dbtRunner
from filelock import FileLock

from footfall.dbt import internals
from footfall.dbt.graph import Graph
from footfall.dbt.internals import Manifest
from footfall.dbt.outlining import outline
from footfall.dbt.project import TEMPLATE, Project, bundled_project, files_in, overrides_a_macro
from footfall.errors import FootfallError, summary_of
from footfall.storage.faults import is_machine_fault

_PARSERS = ("dbt-core", "dbt-duckdb", "footfall")
_QUIET = ["--no-send-anonymous-usage-stats", "--log-level", "none", "--log-level-file", "none", "--no-write-json"]


class Parsed(NamedTuple):
    folder: Path
    manifest: Manifest
    graph: Graph


_latest: dict[Path, tuple[str, Parsed]] = {}


def parse(project: Project) -> Parsed:
    internals.speed_up()
    fingerprint = project.fingerprint()
    if project.folder not in _latest or _latest[project.folder][0] != fingerprint:
        with FileLock(project.cache / "parse.lock"):
            _latest[project.folder] = fingerprint, _load_or_parse(project, fingerprint)
    return _latest[project.folder][1]


def _load_or_parse(project: Project, fingerprint: str) -> Parsed:
    """Loading takes a fiftieth of dbt's own partial parse. A parse that has read the environment may not last."""
    kept, parsers = project.remembered(fingerprint), [*map(version, _PARSERS), sys.version]
    if (graph := next(kept, None)) and next(kept, None) == parsers:
        return Parsed(project.folder, internals.manifest_of(next(kept)), graph)
    _, manifest, graph = parsed = _parse_what_parses(project)
    has_env_vars = manifest.env_vars or any(b"env_var" in file.read_bytes() for file in project.folder.glob("*.yml"))
    lasting = () if has_env_vars or graph.broken_files else (parsers, internals.contents_of(manifest))
    project.remember(fingerprint, graph, *lasting)
    return parsed


def _parse_what_parses(project: Project) -> Parsed:
    folder = project.folder
    _start_from_the_template(project)
    broken: dict[str, str] = {}
    while True:
        with internals.parsing_with(project.entities, {folder / name for name in broken}):
            result = dbtRunner().invoke(["parse", *arguments_for(folder, project.cache)])
        error = result.exception
        if isinstance(manifest := result.result, Manifest):
            project_vars = yaml.safe_load((folder / "dbt_project.yml").read_bytes()).get("vars")
            try:
                return Parsed(folder, manifest, Graph(outline(manifest, project_vars).nodes, broken))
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
        if not next(template.remembered(template.fingerprint()), None):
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


def arguments_for(folder: Path, scratch: Path) -> list[str]:
    profiles = folder if (folder / "profiles.yml").exists() else bundled_project()
    places = {"--project-dir": folder, "--profiles-dir": profiles, "--target-path": scratch, "--log-path": scratch}
    return [*_QUIET, *(str(word) for option in places.items() for word in option)]
