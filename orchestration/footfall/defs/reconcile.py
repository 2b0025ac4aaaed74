"""Brings Dagster's record in line with the ledger. Runs and sensors all report through this, whoever built."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import dagster as dg

from footfall import dagster_internals as internals
from footfall.defs import catalog as assets
from footfall.defs import dbt_tests, health
from footfall.defs.catalog import Catalog
from footfall.defs.ledger_state import EMPTY, Entry, LedgerState, empty_entry
from footfall.defs.partitions import BATCHES
from footfall.defs.resources import ENTRY_POINT
from footfall.workspace import Workspace

Event = dg.AssetMaterialization | dg.AssetCheckEvaluation
Part = tuple[dg.AssetKey, str | None]
_TEMPORARY = (assets.INSIGHT_BATCH, assets.REBUILD_CURSOR, assets.SECONDARY)
"""These exist for one refresh or one rebuild."""


class Reconciler:
    """Compares the two as they stand when it is made."""

    def __init__(self, instance: dg.DagsterInstance, workspace: Workspace, catalog: Catalog) -> None:
        self._instance, self._catalog = instance, catalog
        # First, since reading the status queues the work that new input calls for.
        self._health = health.results(workspace)
        whole = [key for key, spec in catalog.specs.items() if not spec.partitions_def]
        self._shown = internals.shown_provenance(instance, whole)
        self._shown_versions: dict[Part, str] = {(key, None): shown.version for key, shown in self._shown.items()}
        for key in catalog.specs.keys() - {*whole, assets.LAKE_EXPORT}:
            self._shown_versions |= {(key, p): v for p, v in internals.partition_versions(instance, key).items()}
        # Last, or what another run reports meanwhile would seem to be missing from the ledger.
        self._state = LedgerState(workspace, catalog)
        self._entries = {(entry.key, entry.partition): entry for entry in self._state.entries}
        self._forget_what_has_gone()

    def outside_work(self, most: int, shows_dagsters_own: bool) -> list[Event]:
        """For a sensor, which has the definitions that the UI has. Of a long list, the newest days go first."""
        due = [entry for entry in self._entries.values() if self._differs(entry) or self._looks_edited(entry)]
        if not shows_dagsters_own:
            due = [entry for entry in due if entry.built_by not in (None, ENTRY_POINT)]
        newest = sorted(due, key=lambda entry: (entry.version != EMPTY, entry.partition or "~"), reverse=True)[:most]
        events = self._events(sorted(newest, key=lambda entry: entry.partition or ""), {}, (), is_sensor=True)
        # A result from outside a run would hide the one that the run is about to give.
        reported = {entry.key for entry in newest}
        return [event for event in events if shows_dagsters_own or event.asset_key in reported]

    def work_of_a_run(
        self,
        has_changed_days: bool = False,
        asked: Collection[Part] = (),
        results: Mapping[dg.AssetCheckKey, dg.AssetCheckEvaluation] | None = None,
        asked_checks: Collection[dg.AssetCheckKey] = (),
        has_failed: bool = False,
    ) -> list[Event]:
        """What was `asked` for is reported even if it is unchanged, since a backfill waits for each part.

        After a failure, that holds only for what is up to date.
        """

        def is_ours(entry: Entry) -> bool:
            if has_failed and not entry.is_current:
                return False
            if entry.partition and entry.key in self._catalog.models:
                return has_changed_days and entry.version != EMPTY
            return entry.built_by in (None, ENTRY_POINT) or has_changed_days

        due = {part: entry for part, entry in self._entries.items() if is_ours(entry) and self._differs(entry)}
        for key, partition in asked:
            entry = self._entries.get((key, partition))
            is_current = entry.is_current if entry else partition and partition not in self._state.waiting_days
            if is_current or not has_failed:
                due[key, partition] = entry or empty_entry(key, partition)
        return list(self._events(list(due.values()), results or {}, asked_checks))

    def materialization(self, entry: Entry, is_sensor: bool = False) -> dg.AssetMaterialization:
        """Dagster shows it as unsynced if the versions of its code or its inputs are not those that it knows."""
        spec = self._catalog.specs[entry.key]
        # The ledger may follow an edit that the UI has not loaded yet.
        is_as_loaded = is_sensor and entry.is_current and not entry.partition
        code = spec.code_version if is_as_loaded or entry.version == EMPTY else entry.code_version
        inputs = self._inputs(entry) if entry.is_current else dict.fromkeys(self._inputs(entry), "earlier")
        tags = internals.provenance_tags(internals.Provenance(entry.version, code or "unknown", inputs))
        return dg.AssetMaterialization(entry.key, metadata=entry.metadata, partition=entry.partition, tags=tags)

    def _events(
        self,
        entries: Sequence[Entry],
        results: Mapping[dg.AssetCheckKey, dg.AssetCheckEvaluation],
        asked_checks: Collection[dg.AssetCheckKey],
        is_sensor: bool = False,
    ) -> Iterator[Event]:
        """Checks come last. Dagster shows only those that are newer than their asset's materialization."""
        reported = defaultdict(list)
        for entry in entries:
            reported[entry.key].append(entry)
            yield self.materialization(entry, is_sensor)
        known = dbt_tests.implied_results(self._catalog, reported, self._state.errors)
        if self._entries or asked_checks:
            known |= self._health
        shown = internals.shown_checks(self._instance, [*self._catalog.tests, *self._health])
        due = []
        for key, result in {**known, **results}.items():
            is_news = key not in shown or (shown[key].passed, shown[key].description) != (
                result.passed,
                result.description,
            )
            if is_news or key in results or key in asked_checks or key.asset_key in reported:
                due.append(result)
        yield from internals.of_the_latest_materialization(self._instance, due)

    def _inputs(self, entry: Entry) -> dict[dg.AssetKey, str]:
        parents = (dep.asset_key for dep in self._catalog.specs[entry.key].deps)
        return {key: found.version if (found := self._entries.get((key, None))) else EMPTY for key in parents}

    def _differs(self, entry: Entry) -> bool:
        if self._shown_versions.get((entry.key, entry.partition)) != entry.version:
            return True
        # An input can change in a way that leaves a table as it is.
        return entry.is_current and not entry.partition and self._shown[entry.key].inputs != self._inputs(entry)

    def _looks_edited(self, entry: Entry) -> bool:
        loaded = self._catalog.specs[entry.key].code_version
        return bool(entry.is_current and loaded and not entry.partition and self._shown[entry.key].code != loaded)

    def _forget_what_has_gone(self) -> None:
        """Dagster cannot wipe one partition, so a day or table that has lost its rows is reported as empty."""
        name = str(BATCHES.name)
        listed = set(self._instance.get_dynamic_partitions(name))
        for old in listed.difference(self._state.batches):
            self._instance.delete_dynamic_partition(name, old)
        if new := [key for key in self._state.batches if key not in listed]:
            self._instance.add_dynamic_partitions(name, new)
        for key, partition in self._shown_versions.keys() - self._entries.keys():
            if key in _TEMPORARY and (key, partition) in self._shown_versions:
                self._instance.wipe_assets([key])
                self._shown_versions = {part: v for part, v in self._shown_versions.items() if part[0] != key}
            elif key in self._catalog.models and self._is_listed(partition):
                self._entries[key, partition] = replace(empty_entry(key, partition), is_current=not self._state.errors)

    def _is_listed(self, partition: str | None) -> bool:
        """A day that the loaded definitions lack, or that waits, is left as it is shown."""
        if partition is None:
            return True
        return partition >= str(self._catalog.days.start.date()) and partition not in self._state.waiting_days
