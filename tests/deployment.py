"""Footfall's definitions on a real Dagster instance, with jobs and sensors run in this process."""

import asyncio
from pathlib import Path

import dagster as dg
from dagster._core.definitions.data_version import CachingStaleStatusResolver
from dagster._core.loader import LoadingContextForTest

from footfall.defs.assemble import build_definitions

QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
NEVER_BUILT = {"rebuild_cursor", "secondary_target"}


def days(first, last):
    return {"dagster/asset_partition_range_start": str(first), "dagster/asset_partition_range_end": str(last)}


def key_of(name):
    return dg.AssetKey.from_user_string(name)


class Deployment:
    def __init__(self, shop):
        self.shop = shop
        (home := Path(f"{shop.root.parents[1]}/dagster")).mkdir()
        self.instance = shop.enter_context(dg.instance_for_test(temp_dir=str(home)))
        self._cursors = {}
        self.reload()

    def reload(self):
        self.defs = build_definitions(self.shop.root)
        self.graph = self.defs.resolve_asset_graph()

    def tick(self, sensor):
        """Keeps the cursor and stores the events, as the daemon does."""
        cursor, resources = self._cursors.get(sensor), self.defs.resources
        with dg.build_sensor_context(self.instance, cursor, definitions=self.defs, resources=resources) as context:
            result = self.defs.resolve_sensor_def(sensor).evaluate_tick(context)
        self._cursors[sensor] = result.cursor
        for event in result.asset_events:
            self.instance.report_runless_asset_event(event)
        return result

    def launch(self, job, op=None, tags=None, **config):
        ops = {"ops": {op: {"config": config}}} if op else {}
        job = self.defs.resolve_job_def(job)
        return job.execute_in_process(QUIET | ops, instance=self.instance, tags=tags, raise_on_error=False)

    def materialize(self, selection, **options):
        more = {"resources": self.defs.resources, "instance": self.instance, "raise_on_error": False}
        return dg.materialize(self.defs.assets, QUIET, selection=selection, **more, **options)

    def log(self, result):
        return "\n".join(entry.user_message for entry in self.instance.all_logs(result.run_id))

    def failure(self, result):
        (event,) = result.get_step_failure_events()
        return event.step_failure_data.error.message

    def metadata(self, name, partition=None):
        wanted = dg.AssetRecordsFilter(key_of(name), asset_partitions=partition and [str(partition)])
        records = self.instance.fetch_materializations(wanted, limit=1).records
        return {k: v.value for k, v in records[0].asset_materialization.metadata.items()} if records else None

    def check(self, name):
        (key,) = (key for key in self.graph.asset_check_keys if key.name == name)
        record = self.instance.get_latest_asset_check_evaluation_record(key)
        is_shown = record and asyncio.run(record.targets_latest_materialization(LoadingContextForTest(self.instance)))
        return record.evaluation if is_shown else None

    def status(self, name, partition=None):
        """FRESH, STALE or MISSING, by the code that answers the UI."""
        resolver = CachingStaleStatusResolver(self.instance, self.graph, LoadingContextForTest(self.instance))
        return resolver.get_status(key_of(name), partition).value

    def unsynced(self):
        resolver = CachingStaleStatusResolver(self.instance, self.graph, LoadingContextForTest(self.instance))
        return {key.to_user_string() for key in self.keys if resolver.get_status(key).value == "STALE"}

    @property
    def keys(self):
        return self.graph.get_all_asset_keys()

    def assert_equal_to_the_ledger(self, missing=NEVER_BUILT, unsynced=()):
        """The expected state is read from the ledger's tables and the published file, not through defs/."""
        shop, names = self.shop, {key.to_user_string() for key in self.keys}
        (primary,) = [
            value.strip('"') for (value,) in shop.ledger("select value from state where key = 'primary'")
        ] or "a"
        assert (found := {name for name in names if self.metadata(name) is None}) == set(missing), found
        assert (found := self.unsynced()) == set(unsynced), found

        stored = shop.ledger(f"select name, schema_name || '.' || alias, view_sql from models where area = '{primary}'")
        assert {name for name, _, _ in stored} <= names
        builds = shop.ledger(f"select model, part, entry_point, built_at from builds where target = '{primary}'")
        sizes = f"select table_name, part, sum(row_count) from files where area = '{primary}' and removed_in is null"
        rows = {(table, part): count for table, part, count in shop.ledger(f"{sizes} group by 1, 2")}
        for name, relation, view_sql in stored:
            key = key_of(name)
            assert self.graph.get(key).metadata["dagster/table_name"] == f"reporting.{relation}"
            built = {part: (by, at) for model, part, by, at in builds if model == name}
            shown = {}
            for record in self.instance.fetch_materializations(key, limit=1000, ascending=True).records:
                shown[record.partition_key or ""] = record.asset_materialization.metadata
            for part, metadata in shown.items():
                if part in built:
                    assert metadata["built_by"].value == built[part][0]
                    assert abs(metadata["built_at"].value - built[part][1]) < 0.001, (name, part)
                if part:
                    assert metadata["dagster/partition_row_count"].value == rows.get((name, part), 0), (name, part)
                elif not view_sql:
                    assert metadata["dagster/row_count"].value == shop.value(f"select count(*) from {relation}"), name
            assert shown.keys() >= {part for part in built if len(part) in (0, 10)}, name

        collected = shop.status()["rows"]
        for name in {name for name in names if name.startswith("collection/")} - {"collection/first_events"}:
            assert self.metadata(name)["dagster/row_count"] == collected.get(name.partition("/")[2], 0), name
