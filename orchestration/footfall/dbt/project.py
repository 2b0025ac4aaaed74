"""Finds the dbt project that a workspace uses, and remembers its outline so that idle commands need no dbt."""

import hashlib
import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path

import platformdirs

import footfall
from footfall.dbt.graph import Graph, Node
from footfall.settings.environment import USUAL_WORKSPACE, workspace_root
from footfall.workspace import Workspace, is_workspace

_PACKAGE = Path(footfall.__file__).parent
GENERATED = ("target", "logs", "__pycache__")


def bundled_project() -> Path:
    """Inside the package in a wheel, and beside its source root in a checkout."""
    packaged = _PACKAGE / "dbt_project"
    return packaged if packaged.is_dir() else _PACKAGE.parents[1] / "dbt_project"


def workspace_of(project_folder: Path) -> Path:
    """For dbt in a terminal: the workspace that the project lies in, else the usual one."""
    home = project_folder.resolve().parent
    return home if is_workspace(home) else workspace_root(default=home / USUAL_WORKSPACE)


@dataclass(frozen=True)
class Project:
    folder: Path
    cache: Path
    """Holds what dbt parsed, and no data."""

    @classmethod
    def of(cls, workspace: Workspace) -> "Project":
        is_own = (workspace.own_dbt_project / "dbt_project.yml").exists()
        if not is_own:
            # Workspaces share the bundled project, so a new one does not wait for a full parse.
            name = hashlib.sha256(bytes(bundled_project())).hexdigest()[:12]
            shared = platformdirs.user_cache_path("footfall") / name
            if os.access(next(path for path in (shared, *shared.parents) if path.exists()), os.W_OK):
                return cls(bundled_project(), shared)
        return cls(workspace.own_dbt_project if is_own else bundled_project(), workspace.state / "dbt")

    def files(self) -> list[Path]:
        found, seen = [], set()
        for folder, subfolders, names in os.walk(self.folder, followlinks=True):
            skipped = GENERATED if "dbt_project.yml" in names else ("__pycache__",)
            # A local package is linked in, and can link back.
            if (real := Path(folder).resolve()) in seen:
                subfolders.clear()
                continue
            seen.add(real)
            subfolders[:] = [name for name in subfolders if name not in skipped and not name.startswith(".")]
            found += [Path(folder, name) for name in names if not name.startswith(".") or name == ".dbtignore"]
        return sorted(path for path in found if path.exists())

    def fingerprint(self) -> str:
        """Changes with any file of the project, or with the code that outlines it."""
        stamps = [
            (str(path), (s := path.stat()).st_size, s.st_ctime_ns)
            for path in (*self.files(), _PACKAGE / "dbt/graph.py", _PACKAGE / "dbt/outlining.py")
        ]
        return hashlib.sha256(repr(stamps).encode()).hexdigest()

    def remembered_graph(self) -> Graph | None:
        try:
            saved = json.loads((self.cache / "graph.json").read_text(encoding="utf-8"))
        except FileNotFoundError:
            return None
        if saved["fingerprint"] != self.fingerprint():
            return None
        return Graph({node_id: Node(**node) for node_id, node in saved["nodes"].items()}, saved["broken_files"])

    def remember(self, graph: Graph, fingerprint: str) -> None:
        draft = self.cache / "graph.draft"
        draft.write_text(json.dumps({"fingerprint": fingerprint, **asdict(graph)}), encoding="utf-8")
        draft.replace(self.cache / "graph.json")


def current_graph(workspace: Workspace) -> Graph:
    project = Project.of(workspace)
    if graph := project.remembered_graph():
        return graph
    from footfall.dbt.parsing import parse

    return parse(project).graph
