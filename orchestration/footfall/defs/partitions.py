"""The partitions. Both daily kinds run up to and including today."""

from datetime import date, timedelta

import dagster as dg

from footfall import days
from footfall.entities import EVENTS
from footfall.ledger.database import CREATED_ON
from footfall.storage.snapshot import Snapshot
from footfall.workspace import Workspace

BATCHES = dg.DynamicPartitionsDefinition(name="insight_batches")

_FIRST_DAY = "first_partition"
_TRAFFIC_BEFORE_CREATION = timedelta(days=365)
_EXPORTS_BEFORE_CREATION = timedelta(days=7)
_LONGEST_HISTORY = timedelta(days=3653)
"""One event dated 1970 must not make twenty thousand partitions. Older days are still built, just not listed."""


def traffic_days(workspace: Workspace) -> dg.DailyPartitionsDefinition:
    """From the first event, or from a year back while there is none.

    The start never moves forward, since each run loads it anew and has to know every day that the UI offers.
    """
    created = _created_on(workspace)
    if workspace.settings.dagster.first_day or not workspace.exists:
        return _daily(workspace, workspace.settings.dagster.first_day or created - _TRAFFIC_BEFORE_CREATION)
    with workspace.ledger.read() as tx:
        parts, noted = Snapshot.take(tx, workspace.store).parts(EVENTS.name), tx.get(_FIRST_DAY)
    starts = [day for day in days.covered_by_all(parts, workspace.zone) if created - _LONGEST_HISTORY < day <= created]
    start = min([*starts, *([date.fromisoformat(noted)] if noted else [])], default=created - _TRAFFIC_BEFORE_CREATION)
    if str(start) != noted:
        with workspace.ledger.write() as tx:
            tx.set(_FIRST_DAY, str(start))
    return _daily(workspace, start)


def export_days(workspace: Workspace) -> dg.DailyPartitionsDefinition:
    """Each is a whole copy of the data, so "all partitions" does not reach far back unless the settings say so."""
    return _daily(
        workspace, workspace.settings.dagster.first_export_day or _created_on(workspace) - _EXPORTS_BEFORE_CREATION
    )


def _created_on(workspace: Workspace) -> date:
    if not workspace.exists:
        return workspace.today()
    with workspace.ledger.read() as tx:
        return date.fromisoformat(tx.get(CREATED_ON))


def _daily(workspace: Workspace, start: date) -> dg.DailyPartitionsDefinition:
    return dg.DailyPartitionsDefinition(start_date=str(start), timezone=workspace.settings.timezone, end_offset=1)
