"""`footfall ui`: starts Dagster behind the report pages' guard, and stops all its processes at the end."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from footfall.cluster.home import prepared_home
from footfall.dashboard.guard import LOOPBACK, listen
from footfall.errors import FootfallError
from footfall.settings.environment import child_environment, secret
from footfall.workspace import Workspace

_MARK_VARIABLE = "FOOTFALL_UI_PROCESS"
_SECONDS_TO_STOP = 15


def is_under_ui() -> bool:
    """Whether `footfall ui` has started this process, directly or not."""
    return secret(_MARK_VARIABLE) is not None


def serve_ui(workspace: Workspace, port: int, on_starting: Callable[[str], None]) -> None:
    """Runs until Ctrl-C or SIGTERM."""
    listen(port).close()
    workspace.create()
    home = prepared_home(workspace)
    workspace.close()
    on_starting(f"http://{LOOPBACK}:{port}")
    # Started in the background, this process and Dagster would inherit an ignored SIGINT and never stop.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    options = ["-m", "footfall.definitions", "--host", LOOPBACK, "--port", str(port)]
    variables = {"DAGSTER_HOME": str(home), "DAGSTER_DISABLE_TELEMETRY": "1", _MARK_VARIABLE: str(os.getpid())}
    dagster = subprocess.Popen(
        [sys.executable, "-m", "footfall.defs.guarded_dev", *options],
        cwd=home,
        env=child_environment(workspace.root, **variables),
        stdin=subprocess.PIPE,
        start_new_session=True,
    )
    try:
        dagster.wait()
    except KeyboardInterrupt:
        return
    finally:
        _stop_group(dagster)
    raise FootfallError("Dagster has stopped by itself. Its messages above say why.")


def _stop_group(leader: subprocess.Popen[bytes]) -> None:
    """A signal to `dagster dev` alone would leave its runs and their code server behind. A second Ctrl-C kills."""
    deadline = time.monotonic() + _SECONDS_TO_STOP
    # macOS answers "not permitted" for a group whose processes have all exited.
    with suppress(ProcessLookupError, PermissionError):
        with suppress(KeyboardInterrupt):
            os.killpg(leader.pid, signal.SIGINT)
            while time.monotonic() < deadline:
                time.sleep(0.1)
                leader.poll()
                os.killpg(leader.pid, 0)
        os.killpg(leader.pid, signal.SIGKILL)
