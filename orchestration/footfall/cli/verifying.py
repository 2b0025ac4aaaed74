"""`footfall verify`."""

from typing import TYPE_CHECKING, Annotated

import typer

from footfall.cli.arguments import workspace_of
from footfall.cli.exits import SET_ASIDE
from footfall.cli.output import count, progress, say, warn
from footfall.errors import FootfallError

if TYPE_CHECKING:
    from footfall.storage.damage import Damage

app = typer.Typer()

_RESTORE = (
    "Ingested rows cannot be built again. Copy those files from a backup to the same paths, and run `footfall run`. "
    "A stored file never changes, so any backup that has it will do."
)
_RELOAD = "To get the rows back, run `footfall ingest SOURCE FILE... --force` on their files, and then `footfall run`."
_ERASED = "The list of erased people is lost in part. Run `footfall forget` for each of them before you ingest more."


@app.command()
def verify(
    context: typer.Context,
    drop_damaged: Annotated[
        bool, typer.Option("--drop-damaged", help="If you have no backup: discard the rows in damaged files.")
    ] = False,
) -> None:
    """Check the workspace for missing or damaged files.

    Reads every stored file, and says how to recover those that have changed or gone.
    """
    from footfall.ingest.damaged import drop_damaged_input
    from footfall.status import damage_in
    from footfall.storage.damage import find_damage

    workspace = workspace_of(context)
    workspace.require_existing()
    with progress("Verifying"):
        damage = find_damage(workspace, is_thorough=True)
    if drop_damaged and (dropped := drop_damaged_input(workspace)):
        _show_dropped(dropped)
        raise typer.Exit(SET_ASIDE)
    if not (lines := damage_in(workspace, damage)):
        say("Every stored file is as it was written.")
        return
    for line in lines.values():
        say(line)
    if any(each.is_collected for each in damage):
        say(_RESTORE)
    raise FootfallError(f"Missing or damaged in {workspace.root}: {count(len(lines), 'file')}.")


def _show_dropped(dropped: list["Damage"]) -> None:
    from footfall.entities import SUPPRESSED

    for each in dropped:
        file = each.file
        part = file.part[:7] if file.shared_rows else file.part
        say(f"Dropped {count(file.shared_rows or file.rows, 'row')} of {file.table} {part}".strip() + ".")
    say(_RELOAD)
    if any(each.file.table == SUPPRESSED for each in dropped):
        warn(_ERASED)
