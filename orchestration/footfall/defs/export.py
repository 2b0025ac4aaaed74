"""The lake export as a daily partitioned asset."""

from collections.abc import Iterator
from datetime import date
from typing import Any

import dagster as dg

from footfall.defs.resources import WorkspaceResource
from footfall.export.lake import export_day
from footfall.export.manifest import DAILY_ENTITIES, WHOLE_ENTITIES

LAKE_EXPORT = dg.AssetKey("lake_export")


def lake_export_asset(days: dg.DailyPartitionsDefinition) -> dg.AssetsDefinition:
    @dg.asset(
        key=LAKE_EXPORT,
        partitions_def=days,
        backfill_policy=dg.BackfillPolicy.single_run(),
        deps=[f"export_{entity}" for entity in (*WHOLE_ENTITIES, *DAILY_ENTITIES)],
        check_specs=[
            dg.AssetCheckSpec(
                "nothing_left_out", asset=LAKE_EXPORT, description="No dead letter, and no amount without a rate."
            )
        ],
        group_name="export",
        kinds={"parquet"},
    )
    def lake_export(context: dg.AssetExecutionContext, workspace: WorkspaceResource) -> Iterator[Any]:
        """A complete Parquet snapshot up to the midnight that begins this day, marked by _SUCCESS."""
        with workspace.open() as opened:
            # Oldest first, so that each can carry days over from the one before.
            *_, last = [export_day(opened, date.fromisoformat(key)) for key in sorted(context.partition_keys)]
        manifest = last.manifest
        days_done = {"rebuilt_days": len(manifest.rebuilt_days), "carried_days": len(manifest.carried_days)}
        yield dg.MaterializeResult(metadata={"location": str(last.location), **manifest.rows, **days_done})
        missing = {"dead_letters": manifest.dead_letters, "lines_without_rate": manifest.lines_without_rate}
        yield dg.AssetCheckResult(
            passed=not manifest.is_incomplete, metadata=missing, severity=dg.AssetCheckSeverity.WARN
        )

    return lake_export
