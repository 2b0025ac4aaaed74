"""The run queue named in `dagster.yaml`. Workspaces keep that file, so this module and class keep their names."""

import dagster as dg

from footfall.dagster_internals import keep_databases_open, poll_every

_BACKFILL_POLL_SECONDS = 2
_SENSOR_POLL_SECONDS = 2


class PromptRunQueue(dg.QueuedRunCoordinator):
    """Dagster's own queue. Its daemon looks at backfills every 30 seconds and sensors every 5, with no setting."""

    def __init__(self, *arguments: object, **config: object) -> None:
        super().__init__(*arguments, **config)  # type: ignore[arg-type]
        keep_databases_open()
        poll_every(_BACKFILL_POLL_SECONDS, _SENSOR_POLL_SECONDS)
