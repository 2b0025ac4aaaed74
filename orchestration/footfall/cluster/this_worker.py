"""What sets a worker's process apart from others that run Dagster's steps."""

from dataclasses import dataclass
from pathlib import Path

from footfall.cluster.agreement import require_agreement
from footfall.processes import with_threads
from footfall.workspace import Workspace


@dataclass
class ThisWorker:
    name: str = ""
    """Empty in any other process."""
    threads: int | None = None


this_worker = ThisWorker()


def open_workspace(root: Path, entry_point: str) -> Workspace:
    """With the settings as they are now."""
    workspace = Workspace(root, entry_point)
    if this_worker.name:
        require_agreement(workspace, this_worker.name)
    return with_threads(workspace, this_worker.threads)
