"""Shows in the Dagster UI what `footfall live`, the command line and a terminal's dbt have built."""

from collections import defaultdict

import dagster as dg

from footfall.dbt.graph import STAGES
from footfall.defs.dbt_models import DbtModels
from footfall.defs.resources import ENTRY_POINT, WorkspaceResource
from footfall.ledger import pool, targets
from footfall.ledger.pool import Work

_MOST_BUILDS_PER_TICK = 100
"""An event costs Dagster 10 to 20 ms, and each day makes one for every table."""


def outside_work_sensor(models: DbtModels) -> dg.SensorDefinition:
    @dg.sensor(name="outside_work", minimum_interval_seconds=10, default_status=dg.DefaultSensorStatus.RUNNING)
    def outside_work(context: dg.SensorEvaluationContext, workspace: WorkspaceResource) -> dg.SensorResult:
        """Reports builds from the ledger as materializations, so nothing is missed while Dagster is down."""
        revision, _, key = (context.cursor or "0 ").partition(" ")
        with workspace.open() as opened:
            with opened.ledger.read() as tx:
                builds = [row for stage in STAGES for row in pool.built(tx, targets.primary(tx), stage).values()]
            unseen = sorted(
                (row for row in builds if _place(row) > (int(revision), key) and row.door != ENTRY_POINT), key=_place
            )
            keys = defaultdict(list)
            for row in (shown := unseen[:_MOST_BUILDS_PER_TICK]):
                keys[Work(row.kind), row.door].append(row.key)
            events = [
                event
                for (stage, entry_point), found in keys.items()
                for event in models.materializations(opened, stage, found, built_by=entry_point)
            ]
        if not shown:
            return dg.SensorResult(skip_reason="Nothing was built outside Dagster.")
        return dg.SensorResult(asset_events=events, cursor="{} {}".format(*_place(shown[-1])))

    return outside_work


def _place(build: pool.Built) -> tuple[int, str]:
    return build.built_in, f"{build.kind}/{build.key}"
