"""The workspace as a Dagster resource."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

import dagster as dg
from pydantic import Field

from footfall.cluster.this_worker import open_workspace
from footfall.storage.faults import explain
from footfall.workspace import Workspace

ENTRY_POINT = "dagster"


class DayRange(dg.Config):
    first_day: str | None = Field(None, description="Such as 2026-03-01.")
    last_day: str | None = Field(None, description="It is included.")

    def days(self) -> tuple[date | None, date | None]:
        first, last = _day("first_day", self.first_day), _day("last_day", self.last_day)
        if first and last and first > last:
            raise dg.Failure(f"first_day {first} is after last_day {last}.", allow_retries=False)
        return first, last


def _day(name: str, text: str | None) -> date | None:
    try:
        return date.fromisoformat(text) if text else None
    except ValueError:
        raise dg.Failure(f'{name} "{text}" is not a date. Write it as 2026-03-01.', allow_retries=False) from None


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
