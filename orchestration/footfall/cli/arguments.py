"""What commands share: the workspace, and how dates are written."""

from contextlib import suppress
from datetime import date
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from footfall.workspace import Workspace


def workspace_of(context: typer.Context, entry_point: str = "command") -> "Workspace":
    from footfall.settings.environment import workspace_root
    from footfall.workspace import Workspace, default_root

    return Workspace(workspace_root(context.obj, default_root()), entry_point)


def workspace_to_read(context: typer.Context) -> "Workspace":
    """In its reports, a damaged table says so instead of giving wrong figures."""
    from sqlalchemy.exc import OperationalError

    from footfall.errors import FootfallError
    from footfall.storage.damage import find_damage
    from footfall.storage.publish import republish

    workspace = workspace_of(context)
    # Reading needs no ledger and no right to write.
    with suppress(OSError, OperationalError, FootfallError):
        workspace.require_existing()
        find_damage(workspace)
        republish(workspace)
    return workspace


def parse_date(text: str) -> date:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        raise typer.BadParameter(f'"{text}" is not a date. Write it as 2027-01-31.') from None
    if not 1900 <= day.year < 2200:
        raise typer.BadParameter(f'"{text}" is not between 1900 and 2199.')
    return day
