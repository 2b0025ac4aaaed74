"""Starts a backfill of dynamic partitions from inside a run."""

import time
from collections.abc import Sequence

import dagster as dg

# Dagster has no public way to do this.
from dagster._core.execution.backfill import PartitionBackfill
from dagster._core.utils import make_new_backfill_id


def start_backfill(
    context: dg.OpExecutionContext, title: str, partitions: str, keys: Sequence[str], assets: Sequence[dg.AssetKey]
) -> None:
    """The keys become the only partitions of that name."""
    instance = context.instance
    for old in set(instance.get_dynamic_partitions(partitions)) - set(keys):
        instance.delete_dynamic_partition(partitions, old)
    instance.add_dynamic_partitions(partitions, keys)
    backfill = PartitionBackfill.from_asset_partitions(
        backfill_id=make_new_backfill_id(),
        asset_graph=context.repository_def.asset_graph,
        partition_names=keys,
        asset_selection=assets,
        backfill_timestamp=time.time(),
        tags={},
        dynamic_partitions_store=instance,
        all_partitions=False,
        title=title,
        description=None,
        run_config=None,
    )
    instance.add_backfill(backfill)
    context.log.info("Started backfill %s of %d partitions.", backfill.backfill_id, len(keys))
