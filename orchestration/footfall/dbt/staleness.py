"""Queues the work that changed inputs, models and settings call for.

All follows a change at once, apart from the days of a model that `waits_for_rebuild`.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from footfall.dbt.contract import declared_layout
from footfall.dbt.graph import PINNED_VIEW, STAGES, Graph, Node
from footfall.dbt.project import PACKAGE
from footfall.dbt.scope import Scope
from footfall.dbt.versions import Versions
from footfall.digests import digest
from footfall.entities import EVENTS, FIRST_EVENTS
from footfall.ledger import builds, files, pool, refreshes, targets
from footfall.ledger.database import Transaction
from footfall.ledger.files import WHOLE, StoredModel
from footfall.ledger.pool import Work
from footfall.reports.changed_days import Reader, days_added_by
from footfall.storage.snapshot import PINNED
from footfall.storage.spare import spare_connection
from footfall.workspace import Workspace

WAITS = "waits_for_rebuild"


def queue_stale_work(
    workspace: Workspace, graph: Graph, stages: Collection[Work] = STAGES, for_input_only: bool = False
) -> None:
    """`for_input_only` is for those who merely look: they leave an edit alone, which may be meant for a rebuild."""
    with workspace.ledger.read() as tx:
        has_news = any(_queueing(tx, workspace, graph, stages, for_input_only))
    if has_news:
        with workspace.ledger.write() as tx:
            list(_queueing(tx, workspace, graph, stages, for_input_only))


def _queueing(
    tx: Transaction, workspace: Workspace, graph: Graph, stages: Collection[Work], for_input_only: bool
) -> Iterator[Work]:
    """Yields the stage before each write, so that a reader can learn whether there is any."""

    def versions_of(target: str) -> Versions:
        scope = Scope.take(tx, workspace, target)
        return Versions(graph, replace(scope, follows_edits=False) if for_input_only else scope)

    for target in targets.attached(tx):
        versions = versions_of(target)
        for stage in (stage for stage in STAGES if stage in stages):
            before = tx.get(key := builds.fingerprint_key(target, stage), {})
            if stage == Work.DAY:
                if before != (of_days := _day_fingerprint(versions, before, for_input_only)):
                    yield stage
                    tx.set(key, of_days)
                    _queue_days(tx, versions, before, of_days)
                continue
            if empty := versions.newly_empty(stage):
                yield stage
                store_empty(tx, versions, empty)
                versions = versions_of(target)
            now, waiting = _fingerprint(versions, stage), versions.scope.queued(stage)
            if now and (now != before or not waiting):
                yield stage
                tx.set(key, now)
                pool.queue(tx, stage, target=target)
            elif waiting and not (now or for_input_only or waiting[0].worker_id):
                yield stage
                pool.clear(tx, target, stage)
                if stage == Work.INSIGHTS:
                    refreshes.end(tx, target)


def store_empty(tx: Transaction, versions: Versions, models: Collection[Node]) -> None:
    """Publish tables with no rows and no build. One without a contract is left out, since its columns are unknown."""
    target, entry_point = versions.scope.target.area, versions.scope.workspace.entry_point
    with spare_connection() as db:
        for node in models:
            _drop(tx, target, node.name)
            for source in node.sources if node.kind == PINNED_VIEW else ():
                files.remove_parts(tx, target, PINNED + source)
            if node.contract:
                layout = declared_layout(db, node)
                files.store_model(tx, target, StoredModel(node.name, node.schema, node.alias, layout))
            if node.stage != Work.DAY:
                builds.record(tx, target, node.name, {WHOLE: versions.of(node, {})}, entry_point)


def adopt_new_boundaries(tx: Transaction, workspace: Workspace, target: str) -> None:
    """For work that is about to cut days with none waiting: all days then follow, and the ledger says so."""
    if builds.has_other_boundaries(tx, target, workspace.settings.boundaries):
        pool.queue(tx, Work.DAY, Scope.take(tx, workspace, target).all_days(), target)


def _fingerprint(versions: Versions, stage: Work) -> str | None:
    """None if nothing is stale. The stage's own builds leave it as it is, so its failures are not tried anew."""
    models = versions.graph.stored_by(stage)
    unbuilt = dict.fromkeys(node.name for node in models)
    return digest([versions.of(node, unbuilt) for node in models]) if versions.stale(stage) else None


def _day_fingerprint(versions: Versions, before: dict[str, Any], for_input_only: bool) -> dict[str, Any]:
    graph, scope = versions.graph, versions.scope
    boundaries = scope.workspace.settings.boundaries
    if for_input_only or not scope.queued(Work.DAY):
        # New boundaries wait for a rebuild, or for the first day that has to be built.
        boundaries = before.get("boundaries", boundaries)
    models = digest(versions.of_days, sorted(n.name for n in graph.nodes.values()), graph.broken_files, boundaries)
    facts = {name for node in graph.with_helpers(graph.stored_by(Work.DAY)) for name in node.facts}
    return {
        # Days that are built during a rebuild may be of any version, so the primary's are looked at again after it.
        "models": models if scope.follows_edits else None,
        "names": sorted(versions.of_days),
        "boundaries": boundaries,
        "facts": {name: digest(versions.facts[name]) for name in facts},
        "readers": [reader._asdict() for reader in _readers(graph)],
    }


def _readers(graph: Graph) -> Iterator[Reader]:
    stored = [node.name for node in graph.nodes.values() if node.is_stored]
    for node in graph.with_helpers(graph.stored_by(Work.DAY)):
        for source in sorted(set(node.sources) - {EVENTS.name, FIRST_EVENTS}):
            models = graph.with_readers([node], Work.DAY)
            # If the sessions may be among them, all models are built, so that they agree.
            only = None if any(model.meta.get(WAITS) for model in models) else [model.name for model in models]
            yield Reader.of(source, node.meta.get("changed_days", {}).get(source), only, stored)


def _queue_days(tx: Transaction, versions: Versions, before: dict[str, Any], now: dict[str, Any]) -> None:
    scope, target = versions.scope, versions.scope.target.area
    # A model that is left out, even by a slip of the pen, misses what arrives meanwhile.
    builds.forget(tx, target, builds.versions(tx, target, of_days=True).keys() - versions.of_days.keys())
    in_flight = {item.key: item.details for item in scope.queued(Work.DAY) if item.worker_id}
    has_edits = scope.follows_edits and before.get("models") != now["models"]
    if has_edits and before:
        pool.queue_each(tx, Work.DAY, target, in_flight)
    # Until the readers are known, ingest cannot tell which days new rows bear on.
    has_missed = "readers" not in before and any(reader["source"] in scope.changed_in for reader in now["readers"])
    if has_missed or any(now["facts"].get(name, value) != value for name, value in before.get("facts", {}).items()):
        pool.queue(tx, Work.DAY, {*builds.days(tx, target), *in_flight}, target)
    if before.get("boundaries", now["boundaries"]) != now["boundaries"]:
        pool.queue(tx, Work.DAY, chain(*versions.outdated_days(tx, scope.all_days()).values()), target)
    if has_edits:
        _follow_edits(tx, versions)
    elif before.get("names") != now["names"]:
        # A model that an upgrade brings cannot wait for the switch: the other reports read it at once.
        built = builds.days(tx, target)
        if new := [node.name for node in versions.lacking(tx, built) if node.id.split(".")[1] == PACKAGE]:
            pool.queue_days(tx, target, built, new)


def _follow_edits(tx: Transaction, versions: Versions) -> None:
    graph, scope, target = versions.graph, versions.scope, versions.scope.target.area
    # A model that fails to parse has not gone.
    if not graph.broken_files:
        for name in scope.target.models.keys() - {node.name for node in graph.nodes.values() if node.is_stored}:
            _drop(tx, target, name)
    # What failed under the old models deserves a fresh try.
    pool.revive(tx, scope.queued(Work.DAY, Work.SESSION))
    if builds.has_other_boundaries(tx, target, scope.workspace.settings.boundaries):
        return
    own_days = days_added_by(_readers(graph), scope.collection, scope.workspace.settings.timezone)
    for outdated, days in versions.outdated_days(tx, own_days).items():
        if names := _following(graph, graph.stored_by(Work.DAY, outdated), versions.lacking(tx, days)):
            # A day that a rebuild has queued would no longer be the rebuild's if it were queued again.
            queued = {item.key for item in scope.queued(Work.DAY) if all(map(item.is_for, names))}
            pool.queue_days(tx, target, set(days) - queued, names)


def _following(graph: Graph, outdated: list[Node], new: list[Node]) -> list[str]:
    """One that is computed from the same helpers as outdated sessions waits too, or it would disagree with them.

    A `new` one does not: its readers would take the missing days for days with no rows.
    """
    waiting = [node for node in outdated if node.meta.get(WAITS)]
    first = [node for node in waiting if all(graph.nodes[parent].stage != Work.DAY for parent in node.parents)]
    held = {node.id for node in (*waiting, *graph.with_helpers(first))}
    free = [node for node in outdated if held.isdisjoint(helper.id for helper in graph.with_helpers([node]))]
    return [node.name for node in outdated if node in free or (node in new and node not in waiting)]


def _drop(tx: Transaction, target: str, model: str) -> None:
    files.drop_models(tx, target, [model])
    notes = pool.items(tx, target, Work.RATE)
    pool.remove(tx, target, Work.RATE, [item.key for item in notes if item.details.get("model") == model])
