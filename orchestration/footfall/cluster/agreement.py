"""Keeps a worker from building with other models or settings than those of whoever hands out the work."""

from importlib.metadata import version

from footfall.dbt.current import current_graph
from footfall.digests import digest
from footfall.errors import FootfallError
from footfall.workspace import Workspace

_AGREED = "cluster_fingerprint"
_OF_THE_MACHINE = {"processing", "cluster", "live", "dagster"}


def announce(workspace: Workspace) -> None:
    fingerprint = _fingerprint(workspace)
    with workspace.ledger.write() as tx:
        tx.set(_AGREED, fingerprint)


def require_agreement(workspace: Workspace, worker: str) -> None:
    ours = _fingerprint(workspace)
    with workspace.ledger.read() as tx:
        theirs = tx.get(_AGREED, ours)
    if differing := sorted(name for name in ours.keys() | theirs.keys() if ours.get(name) != theirs.get(name)):
        raise FootfallError(
            f"The worker {worker} refuses the work. It differs from the coordinator in {', '.join(differing[:3])}."
        )


def _fingerprint(workspace: Workspace) -> dict[str, str]:
    settings = workspace.settings.model_dump(mode="json", exclude=_OF_THE_MACHINE)
    return {
        "Footfall's version": version("footfall"),
        **{f"the model {node.name}": node.digest for node in current_graph(workspace).nodes.values()},
        **{f"the setting {name}": digest(value) for name, value in settings.items()},
    }
