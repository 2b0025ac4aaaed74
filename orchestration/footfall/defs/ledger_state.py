"""What the ledger says of each asset and partition: its version, its size, and whether it is up to date."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta
from typing import Any

import dagster as dg
import sqlalchemy as sa

from footfall import days
from footfall.batches.plan import key_of
from footfall.dbt.current import current_graph
from footfall.dbt.graph import BY_BATCH, BY_DAY, WHOLE_STAGES, Node
from footfall.dbt.scope import Scope
from footfall.dbt.versions import Versions
from footfall.defs import catalog as assets
from footfall.defs.catalog import Catalog
from footfall.digests import digest
from footfall.entities import EVENTS, FIRST_EVENTS
from footfall.errors import FootfallError
from footfall.ingest import deliveries
from footfall.ledger import builds, pool, refreshes, schema, targets
from footfall.ledger.database import Transaction
from footfall.ledger.files import WHOLE, DataFile, stored_models
from footfall.ledger.pool import Work
from footfall.rebuild.progress import rebuild_progress
from footfall.storage.publish import current_publication
from footfall.workspace import Workspace

EMPTY = "empty"
"""The version of a day or a table that had no input, and so was not built."""
_MOST_BATCHES_LISTED = 1000
_LONGEST_QUIET_SPELL = timedelta(days=7)
"""For so long after the last event, a day counts as empty. Later ones are missing, since input has stopped."""


@dataclass(frozen=True)
class Entry:
    key: dg.AssetKey
    partition: str | None
    version: str
    metadata: dict[str, Any] = field(default_factory=dict)
    code_version: str | None = None
    is_current: bool = True
    built_by: str | None = None
    built_at: float | None = None
    """None unless dbt built it."""


def empty_entry(key: dg.AssetKey, partition: str | None) -> Entry:
    return Entry(key, partition, EMPTY, {"dagster/partition_row_count" if partition else "dagster/row_count": 0})


def batch_keys(tx: Transaction) -> tuple[list[str], int]:
    """Those of the refresh that is under way, else of the last one, and the revision that it was planned on."""
    target = targets.primary(tx)
    if refresh := refreshes.current(tx, target):
        return list(map(key_of, range(refresh.batches))), refresh.revision
    # A rebuild can have carried the insights over from the other target.
    built_in = max((model.built_in or 0 for model in stored_models(tx, target).values()), default=0)
    notes = filter(None, (tx.get(f"last_refresh:{each}") for each in (target, targets.other(tx))))
    earlier = (note for note in notes if note["revision"] < built_in)
    last = max(earlier, key=lambda note: note["revision"], default={"batches": 0, "revision": 0})
    return list(map(key_of, range(last["batches"]))), last["revision"]


class LedgerState:
    """As of one revision. The exports are not in it: their manifests tell how they stand."""

    def __init__(self, workspace: Workspace, catalog: Catalog) -> None:
        self._workspace, self._catalog = workspace, catalog
        try:
            self._graph = current_graph(workspace)
        except FootfallError:
            self._graph = catalog.graph
        with workspace.ledger.read() as tx:
            self._scope = scope = Scope.take(tx, workspace)
            self._builds: dict[str, dict[str, sa.RowMapping]] = defaultdict(dict)
            for row in builds.rows(tx, scope.target.area):
                self._builds[row["model"]][row["part"]] = row
            self.waiting_days = {item.key for item in scope.waiting if item.kind == Work.DAY}
            self.errors = [item.error for item in scope.waiting if item.error and item.kind != Work.SESSION]
            self.batches, built = self._batches(tx)
            self.entries = [*self._collection(tx), *self._models(), *built, *self._outputs(tx), *self._cursors(tx)]

    def _collection(self, tx: Transaction) -> Iterator[Entry]:
        scope = self._scope
        if not deliveries.last_ingested_at(tx) and not scope.target.models:
            return
        # The folder has no version, or a file for one table would make all the others look out of date.
        yield Entry(assets.LANDING, None, "folder", {"dagster/uri": str(self._workspace.landing)})
        for key, name in self._catalog.sources.items():
            changed_in = scope.changed_in.get(EVENTS.name if name == FIRST_EVENTS else name)
            rows = scope.collection.rows(name)
            metadata = {"dagster/row_count": rows, **self._location(scope.collection.files(name))}
            yield Entry(key, None, digest(changed_in, rows), metadata)
        for node in self._graph.where(lambda node: dg.AssetKey(node.name) in self._catalog.lists):
            yield Entry(dg.AssetKey(node.name), None, node.digest, {"digest": node.digest})

    def _models(self) -> Iterator[Entry]:
        versions = Versions(self._graph, self._scope)
        stale = {node.name for stage in WHOLE_STAGES for node in versions.differing(stage)}
        self._stale = stale | {node.name for stage in WHOLE_STAGES for node in versions.stale(stage)}
        for key, node in self._catalog.models.items():
            if node.kind == BY_DAY:
                yield from self._days(key, node)
            elif stored := self._scope.target.models.get(node.name):
                files, build = self._scope.target.files(node.name), self._builds[node.name].get(WHOLE)
                size = {} if stored.view_sql else {"dagster/row_count": sum(file.rows for file in files)}
                metadata = {**size, "dagster/uri": str(self._workspace.reporting), **self._location(files)}
                version = digest(self._scope.salt, stored.built_in)
                yield Entry(key, None, version, **_built(build, metadata), is_current=node.name not in self._stale)
            elif WHOLE in self._builds[node.name]:
                # It had no input, and has no contract to be published empty from.
                yield replace(empty_entry(key, None), is_current=node.name not in self._stale)

    def _days(self, key: dg.AssetKey, node: Node) -> Iterator[Entry]:
        built, files = self._builds[node.name], defaultdict(list)
        for file in self._scope.target.files(node.name):
            files[file.part].append(file)
        total = self._scope.target.rows(node.name)
        if not (listed := sorted(day for day in built if len(day) == builds.DAY_LENGTH)):
            return
        first = max(date.fromisoformat(listed[0]), self._catalog.days.start.date())
        last = min(date.fromisoformat(listed[-1]), self._workspace.today()) + _LONGEST_QUIET_SPELL
        for day in map(str, days.between(first, min(last, self._workspace.today()))):
            if build := built.get(day):
                rows = {"dagster/partition_row_count": sum(file.rows for file in files[day])}
                metadata = {**rows, "dagster/row_count": total, **self._location(files[day])}
                version = digest(self._scope.salt, build["built_in"])
                yield Entry(key, day, version, **_built(build, metadata), is_current=day not in self.waiting_days)
            elif day not in self.waiting_days:
                yield empty_entry(key, day)

    def _batches(self, tx: Transaction) -> tuple[list[str], list[Entry]]:
        keys, revision = batch_keys(tx)
        if len(keys) > _MOST_BATCHES_LISTED:
            return [], []
        waiting = {item.key for item in pool.items(tx, self._scope.target.area, Work.BATCH)}
        version, metadata = digest(self._scope.salt, revision), {"batches_in_refresh": len(keys)}
        return keys, [Entry(assets.INSIGHT_BATCH, key, version, metadata) for key in keys if key not in waiting]

    def _outputs(self, tx: Transaction) -> Iterator[Entry]:
        stored = self._scope.target.models
        batched = [node.name for node in self._catalog.models.values() if node.kind == BY_BATCH and node.name in stored]
        if batched:
            version = digest(self._scope.salt, [stored[name].built_in for name in batched])
            yield Entry(assets.PUBLISHED_INSIGHTS, None, version, is_current=self._stale.isdisjoint(batched))
        if publication := current_publication(self._workspace):
            metadata = {"dagster/uri": str(self._workspace.reporting), "tables": len(stored)}
            yield Entry(assets.REPORTING, None, publication.stem, metadata)
            failed = sorted((i.kind, i.key) for i in self._scope.waiting if i.error and i.kind != Work.RATE)
            yield Entry(assets.POOL_RETRY, None, digest(failed), {"failed_items": len(failed)}, is_current=not failed)
        if (progress := rebuild_progress(self._workspace)) and progress.is_complete:
            yield Entry(assets.SECONDARY, None, digest(tx.get(targets.REBUILD)), {"days_rebuilt": progress.days})

    def _cursors(self, tx: Transaction) -> Iterator[Entry]:
        """The days that one commit has built are a cursor."""
        if not (plan := tx.get(targets.REBUILD)):
            return
        since = schema.builds.c.built_at >= plan["began_at"]
        commits: dict[int, set[str]] = defaultdict(set)
        for row in builds.rows(tx, targets.other(tx), since):
            if len(row["part"]) == builds.DAY_LENGTH:
                commits[row["built_in"]].add(row["part"])
        if cursors := sorted({f"{min(found)}..{max(found)}" for found in commits.values()}):
            metadata = {"cursors": ", ".join(cursors), "days_built": len(set[str]().union(*commits.values()))}
            yield Entry(assets.REBUILD_CURSOR, None, digest(plan["began_at"], sorted(commits)), metadata)

    def _location(self, files: Sequence[DataFile]) -> dict[str, str]:
        """The file, or the folder of several."""
        if not files:
            return {}
        return {"dagster/uri": str(self._workspace.store / os.path.commonpath([file.path for file in files]))}


def _built(build: sa.RowMapping | None, metadata: dict[str, Any]) -> dict[str, Any]:
    if build is None:
        return {"metadata": metadata}
    definition, _, inputs = build["version"].partition(" ")
    at = dg.MetadataValue.timestamp(datetime.fromtimestamp(build["built_at"], UTC))
    return {
        "metadata": {**metadata, "built_by": build["entry_point"], "built_at": at},
        "code_version": definition,
        "built_by": build["entry_point"],
        "built_at": None if inputs == "none" else build["built_at"],
    }
