"""Queues the work that changed models, settings or dates, or damaged reports, call for.

Whole tables and path maps follow a change at once. Days built by older models wait for a rebuild, and while one is
under way the primary follows no change at all: readers see it when they switch.
"""

from footfall import days
from footfall.dbt.facts import money_of
from footfall.dbt.graph import STAGES, Graph, digest
from footfall.dbt.notes import next_sale_key
from footfall.dbt.scope import Scope
from footfall.entities import CAMPAIGNS, CHANNEL_RULES, ENTITIES, EVENTS, EXCHANGE_RATES, GOALS, LABELS, SALES_INPUTS
from footfall.ledger import pool, targets
from footfall.ledger.database import Transaction
from footfall.ledger.pool import Work
from footfall.processing.mending import mend
from footfall.storage.snapshot import Snapshot
from footfall.workspace import Workspace

PATHS_MODEL = "paths_daily"
_MONEY, _PATHS, _BOUNDARIES = "money", "paths", "boundaries"
_OTHER_INPUTS = {Work.DAY: "other_day_inputs", Work.INSIGHTS: "other_inputs", Work.PROFILES: "other_profile_inputs"}
_DAY_INPUTS = {entity.name for entity in (EVENTS, GOALS, CAMPAIGNS, LABELS, CHANNEL_RULES, EXCHANGE_RATES)}
_QUEUED_BY_INGEST = {Work.DAY: _DAY_INPUTS, Work.INSIGHTS: SALES_INPUTS, Work.PROFILES: _DAY_INPUTS | SALES_INPUTS}
_SECONDS_BETWEEN_LOOKS_FOR_DAMAGE = 5

Premises = dict[str, str]
"""What a target's tables were last brought in line with."""


def premises_key(target: str) -> str:
    return f"premises:{target}"


def queue_stale_work(workspace: Workspace, graph: Graph, is_in_a_loop: bool = False) -> None:
    mend(workspace, _SECONDS_BETWEEN_LOOKS_FOR_DAMAGE if is_in_a_loop else 0)
    with workspace.ledger.read() as tx:
        premises = current_premises(workspace, graph, Snapshot.take(tx, workspace.store))
        if all(
            _wanted(tx, each, premises) == tx.get(premises_key(each)) and not _is_sale_due(tx, workspace, each)
            for each in targets.attached(tx)
        ):
            return
    with workspace.ledger.write() as tx:
        for target in targets.attached(tx):
            _catch_up(tx, workspace, target, _wanted(tx, target, premises))


def current_premises(workspace: Workspace, graph: Graph, collection: Snapshot) -> Premises:
    settings = workspace.settings
    money = money_of(settings, collection, EVENTS.name)
    return {
        **{key: _other_inputs(graph, stage, collection) for stage, key in _OTHER_INPUTS.items()},
        **{str(stage): graph.version(stage, settings) for stage in STAGES},
        _MONEY: repr((money["report"], money["by_source"]) if money["carried"] else None),
        _PATHS: settings.paths.model_dump_json(),
        _BOUNDARIES: repr((settings.timezone, settings.traffic.session_timeout_minutes)),
    }


def _other_inputs(graph: Graph, stage: Work, collection: Snapshot) -> str:
    """A user's changes can have a core stage read entities that ingest does not queue it for."""
    read = {name for node in graph.ancestors(graph.stored_by(stage)) for name in node.sources}
    others = sorted(read & ENTITIES.keys() - _QUEUED_BY_INGEST[stage])
    return digest([file.path for name in others for file in collection.files(name)]) if others else ""


def has_other_boundaries(tx: Transaction, target: str, premises: Premises) -> bool:
    """Days with different time zones or timeouts cannot stand side by side: sessions would be lost or counted twice."""
    return bool(tx.get(premises_key(target), premises)[_BOUNDARIES] != premises[_BOUNDARIES])


def _wanted(tx: Transaction, target: str, premises: Premises) -> Premises:
    before = tx.get(premises_key(target), premises)
    if target == targets.primary(tx) and targets.secondary(tx):
        return {**before, **{key: premises[key] for key in (_MONEY, *_OTHER_INPUTS.values())}}
    if has_other_boundaries(tx, target, premises) and not pool.items(tx, target, Work.DAY):
        return {**premises, _BOUNDARIES: before[_BOUNDARIES]}
    return premises


def _is_sale_due(tx: Transaction, workspace: Workspace, target: str) -> bool:
    next_sale = tx.get(next_sale_key(target))
    return bool(next_sale and next_sale <= str(workspace.today()))


def _catch_up(tx: Transaction, workspace: Workspace, target: str, premises: Premises) -> None:
    before = tx.get(premises_key(target), {})
    changed = {name for name, value in premises.items() if before.get(name) != value}
    for stage in changed.intersection(STAGES[1:]):
        last_build = pool.built(tx, target, Work(stage)).get(pool.ALL)
        if last_build is None or last_build.version != premises[stage] or pool.items(tx, target, Work(stage)):
            pool.queue(tx, Work(stage), target=target)
    if Work.DAY in changed:
        # That stage also takes out the models that the project no longer has.
        pool.queue(tx, Work.CUSTOM, target=target)
    if before:
        _catch_up_days(tx, workspace, target, changed, premises[Work.DAY])
    for reader, key in _OTHER_INPUTS.items():
        # Days that have only now begun to read them wait for a rebuild, as after any change of a model.
        if key in changed and premises[key] and (reader != Work.DAY or before.get(key)):
            pool.queue(tx, reader, pool.built(tx, target, reader) if reader == Work.DAY else [pool.ALL], target)
    if _is_sale_due(tx, workspace, target):
        pool.queue(tx, Work.INSIGHTS, target=target)
        tx.set(next_sale_key(target), None)
    tx.set(premises_key(target), premises)


def _catch_up_days(tx: Transaction, workspace: Workspace, target: str, changed: set[str], version: str) -> None:
    scope, built = Scope.take(tx, workspace.store, target), pool.built(tx, target, Work.DAY)
    if changed & {Work.DAY, _PATHS}:
        # What failed under the old models deserves a fresh try under the new.
        pool.revive(tx, [item for item in pool.items(tx, target) if item.kind in (Work.DAY, Work.SESSION)])
    if _BOUNDARIES in changed:
        pool.queue(
            tx,
            Work.DAY,
            [day for day in scope.all_days(workspace) if day not in built or built[day].version != version],
            target,
        )
    if _MONEY in changed:
        parts = {file.part for file in scope.collection.files(EVENTS.name) if "monetary_value" in dict(file.layout)}
        near = {str(day - days.ONE_DAY * back) for day in days.covered_by_all(parts, workspace.zone) for back in (0, 1)}
        pool.queue(tx, Work.DAY, near & built.keys(), target)
    if _PATHS in changed:
        current = {day for day, build in built.items() if build.version == version}
        waiting = {item.key for item in pool.items(tx, target, Work.DAY) if item.is_waiting and not item.details}
        pool.queue(tx, Work.DAY, current - waiting, target, {"only": [PATHS_MODEL]})
        # A day that is being built with the old maps has to be built again.
        pool.queue(
            tx,
            Work.DAY,
            [item.key for item in pool.items(tx, target, Work.DAY) if item.worker_id and item.key in waiting],
            target,
        )
