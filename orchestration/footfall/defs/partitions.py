"""The daily partitions. Both kinds run up to and including today."""

from datetime import date, timedelta

import dagster as dg

from footfall.entities import EVENTS
from footfall.ledger.database import CREATED_ON
from footfall.storage.snapshot import Snapshot
from footfall.workspace import Workspace

_TRAFFIC_BEFORE_CREATION = timedelta(days=365)
_EXPORTS_BEFORE_CREATION = timedelta(days=7)
_LONGEST_HISTORY = timedelta(days=3653)
"""One event dated 1970 must not make twenty thousand partitions. Older days are still built, just not listed."""


def traffic_days(workspace: Workspace) -> dg.DailyPartitionsDefinition:
    created = _created_on(workspace)
    starts = [created - _TRAFFIC_BEFORE_CREATION]
    if workspace.exists:
        with workspace.ledger.read() as tx:
            parts = Snapshot.take(tx, workspace.store).parts(EVENTS.name)
        starts += [
            day - timedelta(days=1) for part in parts if (day := date.fromisoformat(part)) > created - _LONGEST_HISTORY
        ]
    return _daily(workspace, workspace.settings.dagster.first_day or min(starts))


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
