"""The lake export as a daily partitioned asset, and the sensor on its marker."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

import dagster as dg

from footfall.dagster_internals import of_the_latest_materialization, outputs_without_events, partition_versions
from footfall.defs.catalog import EXPORT_READY, LAKE_EXPORT, Catalog
from footfall.defs.dbt_tests import evaluation
from footfall.defs.ledger_state import Entry
from footfall.defs.reconcile import Event, Reconciler
from footfall.defs.resources import WorkspaceResource
from footfall.export.destinations import destination_of
from footfall.export.lake import export_day
from footfall.lake.consumers import faults_of
from footfall.lake.manifest import Manifest
from footfall.lake.place import Place

_DATES_WATCHED = 10
_NOTHING_LEFT_OUT = dg.AssetCheckSpec(
    "nothing_left_out", asset=LAKE_EXPORT, description="No dead letter, and no amount without a rate."
)
_MATCHES_MANIFEST = dg.AssetCheckSpec(
    "matches_manifest", asset=LAKE_EXPORT, description="The folder has just the files that its manifest lists."
)


def lake_export_asset(catalog: Catalog) -> dg.AssetsDefinition:
    @dg.multi_asset(
        specs=[catalog.specs[LAKE_EXPORT].replace_attributes(skippable=True)],
        check_specs=[_NOTHING_LEFT_OUT, _MATCHES_MANIFEST],
        backfill_policy=dg.BackfillPolicy.single_run(),
        can_subset=True,
    )
    def lake_export(context: dg.AssetExecutionContext, workspace: WorkspaceResource) -> Iterator[Any]:
        """With only the checks selected, it checks the newest export."""
        with workspace.open() as opened:
            place, manifests = destination_of(opened), []
            if not context.selected_asset_keys:
                if not (newest := next(filter(place.is_complete, place.dates()), None)):
                    raise dg.Failure(f"There is no export in {place.location} to check.", allow_retries=False)
                results = list(_checks(place, [place.manifest(newest)]))
                yield from of_the_latest_materialization(context.instance, results)
                yield from outputs_without_events(context, [])
                return
            reconciler = Reconciler(context.instance, opened, catalog)
            is_partitioned = context.has_partition_key or context.has_partition_key_range
            # Oldest first, so that each can carry days over from the one before.
            for day in sorted(map(date.fromisoformat, context.partition_keys)) if is_partitioned else [opened.today()]:
                manifests.append(export_day(opened, day).manifest)
                context.log.info("Exported %s.", place.location_of(day))
                yield reconciler.materialization(_entry(place, manifests[-1]))
            yield from _checks(place, manifests)
        yield from outputs_without_events(context, [LAKE_EXPORT])

    return lake_export


def export_sensor(catalog: Catalog) -> dg.SensorDefinition:
    @dg.sensor(minimum_interval_seconds=10, default_status=dg.DefaultSensorStatus.RUNNING)
    def export_success(context: dg.SensorEvaluationContext, workspace: WorkspaceResource) -> dg.SensorResult:
        """Reports each complete export once, whoever wrote it, and again when it has been written anew."""
        seen: dict[str, str] = json.loads(context.cursor or "{}")
        with workspace.open() as opened:
            place = destination_of(opened)
            dates = place.dates()
            # An older export that was seen is not read again, but a backfill's new ones are.
            watched = sorted({*dates[:_DATES_WATCHED], *(day for day in dates if str(day) not in seen)})
            manifests = filter(None, (place.last_manifest(day) for day in watched if place.is_complete(day)))
            new = [each for each in manifests if seen.get(str(each.export_date)) != _version(each)]
            if not new:
                return dg.SensorResult(skip_reason="No new export is complete.")
            shown, events = partition_versions(context.instance, LAKE_EXPORT), list[Event]()
            if outside := [each for each in new if shown.get(str(each.export_date)) != _version(each)]:
                reconciler = Reconciler(context.instance, opened, catalog)
                events += [reconciler.materialization(_entry(place, each)) for each in outside]
                events += _checks(place, outside[-1:])
        for manifest in new:
            seen[str(manifest.export_date)] = _version(manifest)
            metadata = {"export_date": str(manifest.export_date), "location": place.location_of(manifest.export_date)}
            events.append(dg.AssetMaterialization(EXPORT_READY, metadata=metadata))
        return dg.SensorResult(asset_events=list(events), cursor=json.dumps(seen))

    return export_success


def _version(manifest: Manifest) -> str:
    """That of the file as it is written."""
    return hashlib.sha256(manifest.model_dump_json(indent=1).encode()).hexdigest()[:8]


def _entry(place: Place, manifest: Manifest) -> Entry:
    location = place.location_of(manifest.export_date)
    days = {"rebuilt_days": len(manifest.rebuilt_days), "carried_days": len(manifest.carried_days)}
    metadata = {"location": location, "dagster/uri": location, **manifest.rows, **days}
    return Entry(LAKE_EXPORT, str(manifest.export_date), _version(manifest), metadata)


def _checks(place: Place, manifests: Sequence[Manifest]) -> Iterator[dg.AssetCheckEvaluation]:
    kept = {manifest.export_date for manifest in manifests}.intersection(place.dates())
    faults = [fault for export_date in sorted(kept) for fault in faults_of(place, export_date, reads_files=False)]
    yield evaluation(_MATCHES_MANIFEST.key, not faults, " ".join(faults[:3]) or None)
    last = manifests[-1]
    missing = {"dead_letters": last.dead_letters, "lines_without_rate": last.lines_without_rate}
    yield evaluation(_NOTHING_LEFT_OUT.key, not last.is_incomplete, None, missing, is_warning=True)
