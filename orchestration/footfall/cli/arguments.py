"""What commands share: the workspace, and how dates are written."""

from datetime import date
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from footfall.workspace import Workspace


def workspace_of(context: typer.Context, entry_point: str = "command") -> "Workspace":
    from footfall.settings.environment import workspace_root
    from footfall.workspace import Workspace, default_root

    return Workspace(workspace_root(context.obj, default_root()), entry_point)


def parse_date(text: str) -> date:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        raise typer.BadParameter(f'"{text}" is not a date. Write it as 2027-01-31.') from None
    if not 1900 <= day.year < 2200:
        raise typer.BadParameter(f'"{text}" is not between 1900 and 2199.')
    return day
