"""The workspace as a Dagster resource."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg

from footfall.cluster.this_worker import open_workspace
from footfall.storage.faults import explain
from footfall.workspace import Workspace

ENTRY_POINT = "dagster"


class WorkspaceResource(dg.ConfigurableResource[None]):
    root: str

    @contextmanager
    def open(self) -> Iterator[Workspace]:
        """With the settings as they are now. Errors that are meant for users become plain failures."""
        try:
            workspace = open_workspace(Path(self.root), ENTRY_POINT)
            try:
                yield workspace
            finally:
                workspace.close()
        except Exception as error:
            if (message := explain(error)) is None:
                raise
            raise dg.Failure(message, allow_retries=False) from None
