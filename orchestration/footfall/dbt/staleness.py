"""Queues the work that changed inputs, models and settings call for.

All follows a change at once, apart from the days of a model that `waits_for_rebuild`.
"""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import duckdb

from footfall.dbt.contract import declared_layout
from footfall.dbt.graph import PINNED_VIEW, STAGES, Graph, Node, digest
from footfall.dbt.scope import Scope
from footfall.dbt.versions import Versions
from footfall.entities import EVENTS, FIRST_EVENTS
from footfall.ledger import builds, files, pool, refreshes, targets
from footfall.ledger.database import Transaction
from footfall.ledger.files import WHOLE, StoredModel
from footfall.ledger.pool import Work
from footfall.storage import engine, sql
from footfall.storage.snapshot import PINNED
from footfall.workspace import Workspace

WAITS = "waits_for_rebuild"


def queue_stale_work(
    workspace: Workspace, graph: Graph, stages: Collection[Work] = STAGES, for_input_only: bool = False
) -> None:
    """`for_input_only` is for those who merely look: they leave an edit alone, which may be meant for a rebuild."""

    def versions_of(tx: Transaction, target: str) -> Versions:
        scope = Scope.take(tx, workspace, target)
        return Versions(graph, replace(scope, follows_edits=False) if for_input_only else scope)

    with workspace.ledger.read() as tx:
        every = [versions_of(tx, target) for target in targets.attached(tx)]
        if not any(_has_news(tx, versions, stage, for_input_only) for versions in every for stage in stages):
            return
    with workspace.ledger.write() as tx:
        for target in targets.attached(tx):
            versions = versions_of(tx, target)
            for stage in stages:
                if stage == Work.DAY:
                    _queue_days(tx, versions)
                    continue
                if idle := _idle(versions, stage):
                    store_empty(tx, versions, idle)
                    versions = versions_of(tx, target)
                _queue_whole(tx, versions, stage, for_input_only)


def store_empty(tx: Transaction, versions: Versions, models: Collection[Node]) -> None:
    """Publish tables with no rows and no build. One without a contract is left out, since its columns are unknown."""
    target, entry_point = versions.scope.target.area, versions.scope.workspace.entry_point
    with duckdb.connect(config=engine.OFFLINE) as db:
        for node in models:
            _drop(tx, target, node.name)
            for source in node.sources if node.kind == PINNED_VIEW else ():
                files.remove_parts(tx, target, PINNED + source)
            if node.contract:
                layout = declared_layout(db, node)
                files.store_model(tx, target, StoredModel(node.name, node.schema, node.alias, layout))
            if node.stage != Work.DAY:
                builds.record(tx, target, node.name, {WHOLE: versions.of(node, {})}, entry_point)


def boundaries_of(workspace: Workspace) -> str:
    """Days that differ in these cannot stand side by side: sessions would be lost or counted twice."""
    return repr((workspace.settings.timezone, workspace.settings.traffic.session_timeout_minutes))


def has_other_boundaries(tx: Transaction, workspace: Workspace, target: str) -> bool:
    now = boundaries_of(workspace)
    return bool(tx.get(builds.fingerprint_key(target, Work.DAY), {}).get("boundaries", now) != now)


def _has_news(tx: Transaction, versions: Versions, stage: Work, for_input_only: bool) -> bool:
    before = tx.get(builds.fingerprint_key(versions.scope.target.area, stage))
    if stage == Work.DAY:
        return bool(before != _day_fingerprint(tx, versions))
    is_waiting, now = any(item.kind == stage for item in versions.scope.waiting), _fingerprint(versions, stage)
    is_out_of_step = (before != now or not is_waiting) if now else (is_waiting and not for_input_only)
    return is_out_of_step or bool(_idle(versions, stage))


def _idle(versions: Versions, stage: Work) -> list[Node]:
    return list(filter(versions.has_no_input, versions.differing(stage)))


def _fingerprint(versions: Versions, stage: Work) -> str | None:
    """None if nothing is stale. The stage's own builds leave it as it is, so its failures are not tried anew."""
    models = versions.graph.stored_by(stage)
    unbuilt = dict.fromkeys(node.name for node in models)
    return digest([versions.of(node, unbuilt) for node in models]) if versions.stale(stage) else None


def _queue_whole(tx: Transaction, versions: Versions, stage: Work, for_input_only: bool) -> None:
    target, now = versions.scope.target.area, _fingerprint(versions, stage)
    key, waiting = builds.fingerprint_key(target, stage), [i for i in versions.scope.waiting if i.kind == stage]
    if now and (now != tx.get(key) or not waiting):
        pool.queue(tx, stage, target=target)
        tx.set(key, now)
    elif waiting and not (now or for_input_only or waiting[0].worker_id):
        pool.clear(tx, target, stage)
        if stage == Work.INSIGHTS:
            refreshes.end(tx, target)


def _day_fingerprint(tx: Transaction, versions: Versions) -> dict[str, Any]:
    graph, scope = versions.graph, versions.scope
    before = tx.get(builds.fingerprint_key(scope.target.area, Work.DAY), {})
    nodes = graph.with_helpers(graph.stored_by(Work.DAY))
    edits = {
        "models": digest(versions.of_days, sorted(n.name for n in graph.nodes.values()), graph.broken_files),
        "boundaries": boundaries_of(scope.workspace),
    }
    if not scope.follows_edits:
        edits = {name: before.get(name, value) for name, value in edits.items()}
    elif before and not any(item.kind == Work.DAY for item in scope.waiting):
        # New boundaries wait for a rebuild, or for the first day that has to be built.
        edits["boundaries"] = before["boundaries"]
    readers = [
        {"source": source, "days": node.meta.get("changed_days", {}).get(source), "only": _only_own(graph, node)}
        for node in nodes
        for source in sorted(set(node.sources) - {EVENTS.name, FIRST_EVENTS})
    ]
    facts = {name: digest(versions.facts[name]) for node in nodes for name in node.facts}
    return {**edits, "facts": facts, "readers": readers}


def _only_own(graph: Graph, node: Node) -> list[str] | None:
    """The models by day that read a node. None, which stands for all, if the sessions may be among them."""
    models = graph.with_readers([node], Work.DAY)
    return None if any(model.meta.get(WAITS) for model in models) else [model.name for model in models]


def _queue_days(tx: Transaction, versions: Versions) -> None:
    graph, scope, target = versions.graph, versions.scope, versions.scope.target.area
    key = builds.fingerprint_key(target, Work.DAY)
    before, now = tx.get(key, {}), _day_fingerprint(tx, versions)
    tx.set(key, now)
    # Until the readers are known, ingest cannot tell which days new rows bear on.
    has_missed = "readers" not in before and any(reader["source"] in scope.changed_in for reader in now["readers"])
    if has_missed or any(before.get("facts", {}).get(name, value) != value for name, value in now["facts"].items()):
        pool.queue(tx, Work.DAY, builds.days(tx, target), target)
    if before.get("boundaries", now["boundaries"]) != now["boundaries"]:
        outdated = {day for days in versions.outdated_days(tx, scope.all_days()).values() for day in days}
        pool.queue(tx, Work.DAY, outdated, target)
    if before.get("models") == now["models"] or not scope.follows_edits:
        return
    kept = {node.name for node in graph.nodes.values() if node.is_stored}
    # A model that fails to parse has not gone.
    for name in () if graph.broken_files else scope.target.models.keys() - kept:
        _drop(tx, target, name)
    # What failed under the old models deserves a fresh try, and what they are building now has to be built again.
    pool.revive(tx, [item for item in scope.waiting if item.kind in (Work.DAY, Work.SESSION)])
    pool.queue(tx, Work.DAY, [i.key for i in pool.items(tx, target, Work.DAY) if i.worker_id and before], target)
    if not has_other_boundaries(tx, scope.workspace, target):
        for names, days in versions.outdated_days(tx, _days_of_sources(graph, scope)).items():
            if following := _following(graph, graph.stored_by(Work.DAY, names)):
                pool.queue_days(tx, target, days, [node.name for node in following])


def _days_of_sources(graph: Graph, scope: Scope) -> set[str]:
    """Those of the rows whose day a model takes from one of their columns. They need not have events."""
    nodes = graph.with_helpers(graph.stored_by(Work.DAY))
    columns = {pair for node in nodes for pair in node.meta.get("changed_days", {}).items()}
    queries = [
        f"select {sql.name(column)} from ({scope.collection.select(source)})"
        for source, column in columns
        if column in dict(scope.collection.layout(source))
    ]
    with duckdb.connect(config=engine.OFFLINE) as db:
        return {day for query in queries for day in engine.days_in(db, query, scope.workspace.settings.timezone)}


def _following(graph: Graph, outdated: list[Node]) -> list[Node]:
    """One that is computed from the same helpers as outdated sessions waits too, or it would disagree with them."""
    waiting = [node for node in outdated if node.meta.get(WAITS)]
    first = [node for node in waiting if all(graph.nodes[parent].stage != Work.DAY for parent in node.parents)]
    held = {node.id for node in (*waiting, *graph.with_helpers(first))}
    free = (node for node in outdated if held.isdisjoint(helper.id for helper in graph.with_helpers([node])))
    return graph.with_readers(free, Work.DAY)


def _drop(tx: Transaction, target: str, model: str) -> None:
    files.drop_model(tx, target, model)
    notes = pool.items(tx, target, Work.RATE)
    pool.remove(tx, target, Work.RATE, [item.key for item in notes if item.details.get("model") == model])
