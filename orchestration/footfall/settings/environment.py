"""Reads the environment."""

import os
import sys
from pathlib import Path

WORKSPACE_VARIABLE = "FOOTFALL_WORKSPACE"
TOKEN_VARIABLE = "FOOTFALL_TOKEN"
BROKER_PASSWORD_VARIABLE = "FOOTFALL_BROKER_PASSWORD"
WEBHOOK_SECRET_VARIABLE = "FOOTFALL_WEBHOOK_SECRET"

USUAL_WORKSPACE = Path("data")
USUAL_MEMORY_MB, _LEAST_MEMORY_MB = 2400, 256
_CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))


def workspace_root(given: Path | None = None, default: Path = USUAL_WORKSPACE) -> Path:
    return (given or Path(os.environ.get(WORKSPACE_VARIABLE) or default)).expanduser().resolve()


def secret(variable: str) -> str | None:
    """Secrets come from the environment alone, so that they are never in a file that gets shared."""
    return os.environ.get(variable, "").strip() or None


def child_environment(workspace: Path, **more: str) -> dict[str, str]:
    """The environment for a program that Footfall starts on this workspace."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])
    return {**os.environ, "PATH": path, WORKSPACE_VARIABLE: str(workspace), **more}


def dagster_home() -> Path | None:
    home = os.environ.get("DAGSTER_HOME")
    return Path(home).expanduser() if home else None


def work_in(workspace: Path) -> None:
    """Have the Dagster definitions that this process loads be those of this workspace."""
    os.environ[WORKSPACE_VARIABLE] = str(workspace)


def default_memory_limit() -> str:
    """Half of a small machine or container, since Python, dbt and a second process need the rest."""
    limits = [path.read_text().strip() for path in _CONTAINER_LIMITS if path.exists()]
    available = min([os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"), *map(int, filter(str.isdigit, limits))])
    return f"{max(_LEAST_MEMORY_MB, min(USUAL_MEMORY_MB, available // 2 // 10**6))}MB"
