"""One `footfall live` runs on a workspace at a time."""

from filelock import Timeout

from footfall.workspace import Workspace

LIVE_LOCK = "live"


def is_live(workspace: Workspace) -> bool:
    try:
        with workspace.lock(LIVE_LOCK).acquire(timeout=0):
            return False
    except Timeout:
        return True
