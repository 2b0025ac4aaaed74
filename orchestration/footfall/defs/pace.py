"""The run queue named in `dagster.yaml`. Workspaces keep that file, so this module and class keep their names."""

import dagster as dg

from footfall.dagster_internals import poll_backfills_every

_BACKFILL_POLL_SECONDS = 5


class PromptRunQueue(dg.QueuedRunCoordinator):
    """Dagster's own queue. Its daemon looks at backfills every 30 seconds, and has no setting for that."""

    def __init__(self, *arguments: object, **config: object) -> None:
        super().__init__(*arguments, **config)  # type: ignore[arg-type]
        poll_backfills_every(_BACKFILL_POLL_SECONDS)
