"""Many machines: workers that take steps from Dagster's Celery executor, and share the work through the pool."""

from collections.abc import Callable
from importlib.util import find_spec

from footfall.errors import FootfallError
from footfall.ledger.location import NO_CLUSTER_EXTRA
from footfall.processes import LocalWorkers, WorkerGroup
from footfall.workspace import Workspace


def require_extra() -> None:
    if not all(map(find_spec, ("dagster_celery", "dagster_postgres"))):
        raise FootfallError(NO_CLUSTER_EXTRA)


def workers_for(workspace: Workspace, size: int | None, warn: Callable[[str], None] = lambda _: None) -> WorkerGroup:
    """With a broker in the settings, the workers that are running. Otherwise processes on this machine."""
    if not workspace.settings.cluster.broker_url:
        return LocalWorkers(workspace, size or 1)
    require_extra()
    from footfall.cluster.workers import CeleryWorkers

    return CeleryWorkers(workspace, size, warn)
