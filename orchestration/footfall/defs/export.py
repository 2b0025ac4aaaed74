"""The lake export as a daily partitioned asset, and the sensor on its marker."""

import hashlib
import json
from collections.abc import Iterator
from datetime import date
from typing import Any

import dagster as dg

from footfall.defs.resources import WorkspaceResource
from footfall.export.destinations import destination_of
from footfall.export.lake import export_day
from footfall.lake.consumers import faults_of
from footfall.lake.manifest import DAILY_ENTITIES, MANIFEST, WHOLE_ENTITIES

LAKE_EXPORT = dg.AssetKey("lake_export")
_DATES_WATCHED = 10

export_ready = dg.AssetSpec(
    "export_ready",
    deps=[LAKE_EXPORT],
    group_name="export",
    description="Materialized when a _SUCCESS appears at the destination, whoever wrote it. Hang your own jobs on it.",
)


def lake_export_asset(days: dg.DailyPartitionsDefinition) -> dg.AssetsDefinition:
    @dg.asset(
        key=LAKE_EXPORT,
        partitions_def=days,
        backfill_policy=dg.BackfillPolicy.single_run(),
        deps=[f"export_{entity}" for entity in (*WHOLE_ENTITIES, *DAILY_ENTITIES)],
        check_specs=[
            dg.AssetCheckSpec(
                "nothing_left_out", asset=LAKE_EXPORT, description="No dead letter, and no amount without a rate."
            ),
            dg.AssetCheckSpec(
                "matches_manifest", asset=LAKE_EXPORT, description="The folder has just the files that it lists."
            ),
        ],
        group_name="export",
        kinds={"parquet"},
    )
    def lake_export(context: dg.AssetExecutionContext, workspace: WorkspaceResource) -> Iterator[Any]:
        """A complete Parquet snapshot up to the midnight that begins this day, marked by _SUCCESS."""
        with workspace.open() as opened:
            # Oldest first, so that each can carry days over from the one before.
            dates = sorted(map(date.fromisoformat, context.partition_keys))
            *_, last = [export_day(opened, export_date) for export_date in dates]
            place = destination_of(opened)
            kept = set(dates).intersection(place.dates())
            faults = [fault for export_date in kept for fault in faults_of(place, export_date, reads_files=False)]
        manifest = last.manifest
        days_done = {"rebuilt_days": len(manifest.rebuilt_days), "carried_days": len(manifest.carried_days)}
        yield dg.MaterializeResult(metadata={"location": str(last.location), **manifest.rows, **days_done})
        missing = {"dead_letters": manifest.dead_letters, "lines_without_rate": manifest.lines_without_rate}
        yield dg.AssetCheckResult(check_name="matches_manifest", passed=not faults, description=" ".join(faults[:3]))
        yield dg.AssetCheckResult(
            check_name="nothing_left_out",
            passed=not manifest.is_incomplete,
            metadata=missing,
            severity=dg.AssetCheckSeverity.WARN,
        )

    return lake_export


@dg.sensor(minimum_interval_seconds=30, default_status=dg.DefaultSensorStatus.RUNNING)
def export_success(context: dg.SensorEvaluationContext, workspace: WorkspaceResource) -> dg.SensorResult:
    """Reports each complete export once, and again when it has been written anew."""
    seen: dict[str, str] = json.loads(context.cursor or "{}")
    events = []
    with workspace.open() as opened:
        place = destination_of(opened)
        dates = place.dates()
        # An older export that was seen is not read again, but a backfill's new ones are.
        for export_date in sorted({*dates[:_DATES_WATCHED], *(day for day in dates if str(day) not in seen)}):
            manifest = place.is_complete(export_date) and place.read(f"{export_date}/{MANIFEST}")
            if manifest and seen.get(str(export_date)) != (digest := hashlib.sha256(manifest).hexdigest()[:8]):
                seen[str(export_date)] = digest
                metadata = {"export_date": str(export_date), "location": place.location_of(export_date)}
                events.append(dg.AssetMaterialization(export_ready.key, metadata=metadata))
    if not events:
        return dg.SensorResult(skip_reason="No new export is complete.")
    return dg.SensorResult(asset_events=events, cursor=json.dumps(seen))
