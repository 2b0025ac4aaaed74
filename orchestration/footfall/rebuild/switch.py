"""Makes the secondary target the primary, or undoes that."""

from footfall.dbt.builder import Builder
from footfall.dbt.current import current_graph
from footfall.dbt.graph import STAGES, TEST
from footfall.dbt.scope import Scope
from footfall.dbt.versions import Versions
from footfall.errors import FootfallError
from footfall.ledger import pool, targets
from footfall.ledger.pool import Work
from footfall.processing.drain import Drain
from footfall.processing.mending import mend
from footfall.rebuild.progress import rebuild_progress
from footfall.storage.publish import publish
from footfall.storage.worker import Worker
from footfall.workspace import Workspace

_RESUME = "Finish it with `footfall rebuild --resume`."


def switch(workspace: Workspace) -> None:
    """Readers see the old target or the new, never a mix. From then on only the new one is written."""
    with workspace.ledger.read() as tx:
        target, plan = targets.in_role(tx, targets.SECONDARY), tx.get(targets.REBUILD)
    progress = rebuild_progress(workspace)
    if progress and not progress.is_complete:
        state = f"{progress.days_done:,} of {progress.days:,} days are built."
        if progress.days_done == progress.days:
            state = "Its days are built, but not yet its whole tables."
        raise FootfallError(f"The secondary is incomplete. {next(iter(progress.errors), state)} {_RESUME}")
    _catch_up(workspace, target)
    _run_tests(workspace, target)
    _flip(workspace, target, plan)


def switch_back(workspace: Workspace) -> None:
    """The old target first catches up with all that has arrived since. Days that had no new input stay as they were."""
    with workspace.ledger.write() as tx:
        target = tx.get(targets.PREVIOUS) or (not tx.get(targets.REBUILD) and targets.secondary(tx))
        if not target:
            raise FootfallError(
                "There is no earlier target to switch back to. It is kept from a switch until the next rebuild."
            )
        tx.set(targets.PREVIOUS, None)
        tx.set(targets.SECONDARY, target)
    _catch_up(workspace, target)
    _flip(workspace, target, None)


def _catch_up(workspace: Workspace, target: str) -> None:
    graph = current_graph(workspace)
    mend(workspace)
    Drain(workspace, target).stages(graph)
    with workspace.ledger.read() as tx:
        errors = [item.error for item in pool.items(tx, target) if item.error and item.kind in (*STAGES, Work.BATCH)]
        versions = Versions(graph, Scope.take(tx, workspace, target))
    needed = [node for stage in STAGES for node in graph.stored_by(stage) if not versions.has_no_input(node)]
    lacking = {node.name for node in needed} - versions.scope.target.models.keys()
    if errors or lacking:
        raise FootfallError(
            f"The other target is incomplete, so nothing was switched. {errors[0] if errors else _RESUME}"
        )


def _run_tests(workspace: Workspace, target: str) -> None:
    """Every test that reads stored tables alone, over all history. The others ran with each build."""
    with Worker(workspace, "switch") as worker:
        with workspace.ledger.read() as tx:
            scope = Scope.take(tx, workspace, target)
        builder = Builder(worker)
        nodes = builder.graph.nodes
        tests = [
            node for node in nodes.values() if node.kind == TEST and all(nodes[each].is_stored for each in node.parents)
        ]
        with builder.run(scope, tests) as (_, outcome):
            if outcome.failures:
                raise FootfallError(f"The secondary fails its tests, so nothing was switched. {outcome.error}")


def _flip(workspace: Workspace, target: str, plan: object) -> None:
    with workspace.ledger.write() as tx:
        if targets.secondary(tx) != target or tx.get(targets.REBUILD) != plan:
            raise FootfallError("The secondary was cancelled or started again meanwhile, so nothing was switched.")
        roles = {
            targets.PREVIOUS: targets.primary(tx),
            targets.PRIMARY: target,
            targets.SECONDARY: None,
            targets.REBUILD: None,
        }
        for key, value in roles.items():
            tx.set(key, value)
    # What came in during the tests is built first, so that readers never lose a day that they have seen.
    Drain(workspace, target).stages(current_graph(workspace), [Work.DAY])
    publish(workspace)
