"""The start of the asset graph: landing files, and the collection that dbt reads as its sources."""

from collections.abc import Iterator

import dagster as dg

from footfall.defs.resources import WorkspaceResource
from footfall.entities import FIRST_EVENTS
from footfall.ingest.landing import ingest_landing
from footfall.settings import Settings
from footfall.storage.snapshot import Snapshot
from footfall.storage.views import SOURCE_SCHEMA

landing = dg.AssetSpec(
    "landing_files", group_name="collection", description="The files dropped into landing/<source>/."
)


def collection_keys(settings: Settings) -> list[dg.AssetKey]:
    return [dg.AssetKey([SOURCE_SCHEMA, table]) for table in (*settings.all_entities, FIRST_EVENTS)]


def collection_assets(settings: Settings) -> dg.AssetsDefinition:
    @dg.multi_asset(
        specs=[
            dg.AssetSpec(key, deps=[landing], group_name="collection", kinds={"parquet"}, skippable=True)
            for key in collection_keys(settings)
        ],
        can_subset=True,
    )
    def collection(context: dg.AssetExecutionContext, workspace: WorkspaceResource) -> Iterator[object]:
        """Reads each new landing file once, and queues the work that it causes."""
        with workspace.open() as opened:
            report = ingest_landing(opened)
            with opened.ledger.read() as tx:
                stored = Snapshot.take(tx, opened.store)
        for path, reason in report.refused.items():
            context.log.warning("%s %s", path, reason)
        for key in sorted(context.selected_asset_keys):
            delivered = [delivery for delivery in report.delivered if key.path[-1] in delivery.entities]
            counts = {
                name: sum(getattr(each, name) for each in delivered)
                for name in ("loaded", "known", "rejected", "replaced")
            }
            metadata = {"dagster/row_count": stored.rows(key.path[-1]), "files": len(delivered), **counts}
            yield dg.MaterializeResult(asset_key=key, metadata=metadata)

    return collection
