"""Shows in the Dagster UI what `footfall live`, the command line and a terminal's dbt have built."""

from collections import defaultdict

import dagster as dg
import sqlalchemy as sa

from footfall.defs.dbt_models import DbtModels
from footfall.defs.resources import ENTRY_POINT, WorkspaceResource
from footfall.ledger import builds, targets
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
                built = builds.rows(tx, targets.primary(tx))
            stages = {node.name: node.stage for node in models.graph.nodes.values() if node.is_stored}
            unseen = [row for row in built if _place(row) > (int(revision), key) and row["model"] in stages]
            shown = sorted((row for row in unseen if row["entry_point"] != ENTRY_POINT), key=_place)[
                :_MOST_BUILDS_PER_TICK
            ]
            keys = defaultdict(list)
            for row in shown:
                keys[Work(stages[row["model"]] or ""), row["entry_point"]].append(row["part"])
            events = [
                event
                for (stage, entry_point), found in keys.items()
                for event in models.materializations(opened, stage, found, built_by=entry_point)
            ]
        if not shown:
            return dg.SensorResult(skip_reason="Nothing was built outside Dagster.")
        return dg.SensorResult(asset_events=events, cursor="{} {}".format(*_place(shown[-1])))

    return outside_work


def _place(build: sa.RowMapping) -> tuple[int, str]:
    return build["built_in"], f"{build['part']}/{build['model']}"
