"""Parses the dbt project once for each state of its files, leaving out a user's file that will not parse."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import yaml
from dbt.cli.main import dbtRunner
from dbt.contracts.graph.manifest import Manifest
from filelock import FileLock

from footfall.dbt.graph import Graph, outline
from footfall.dbt.project import GENERATED, Project
from footfall.errors import FootfallError, summary_of

_CORE_MODELS = {"fct_sessions", "traffic_daily", "paths_daily", "fct_order_items", "customer_insights"}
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
    fingerprint = project.fingerprint()
    if (parsed := _latest.get(project.folder)) and parsed.fingerprint == fingerprint:
        return parsed
    with FileLock(project.cache / "parse.lock"):
        parsed = _parse_what_parses(project, fingerprint)
        project.remember(parsed.graph, fingerprint)
    _latest[project.folder] = parsed
    return parsed


def _parse_what_parses(project: Project, fingerprint: str) -> Parsed:
    folder = project.folder
    broken: dict[str, str] = {}
    while True:
        result = dbtRunner().invoke(["parse", *_arguments(folder, project.cache)])
        if isinstance(result.result, Manifest):
            break
        if not isinstance(result.exception, Exception):
            raise result.exception or FootfallError("dbt parsed nothing.")
        reason = summary_of(result.exception, lines=4)
        culprit = _culprit(project, str(result.exception), broken)
        if culprit is None:
            first_reason = next(iter(broken.values()), reason)
            raise FootfallError(f"dbt cannot parse {project.folder}, so the last reports are kept: {first_reason}")
        broken[culprit] = reason
        folder = _copy_without(project, list(broken))
    project_vars = yaml.safe_load((folder / "dbt_project.yml").read_bytes()).get("vars")
    return Parsed(folder, fingerprint, result.result, Graph(outline(result.result, project_vars).nodes, broken))


def _culprit(project: Project, message: str, broken: dict[str, str]) -> str | None:
    """The file that dbt's message names, unless the core reports cannot do without it."""
    for path in project.files():
        name = path.relative_to(project.folder).as_posix()
        # dbt names a YAML file from below its resource folder.
        if "/" in name and name.partition("/")[2] in message and name not in broken:
            return None if path.stem in _CORE_MODELS else name
    return None


def _copy_without(project: Project, names: list[str]) -> Path:
    copy = project.cache / "parsable"
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(project.folder, copy, ignore=lambda at, _: GENERATED if Path(at) == project.folder else ())
    for name in names:
        (copy / name).unlink()
    return copy


def _arguments(folder: Path, scratch: Path) -> list[str]:
    places = {"--project-dir": folder, "--profiles-dir": folder, "--target-path": scratch, "--log-path": scratch}
    return [*_QUIET, *(str(word) for option in places.items() for word in option)]
