"""The command that erases people."""

from typing import TYPE_CHECKING, Annotated

import typer

from footfall.cli.arguments import workspace_of
from footfall.cli.exits import finish
from footfall.cli.output import count, progress, say

if TYPE_CHECKING:
    from footfall.privacy.forget import ErasureReport
    from footfall.workspace import Workspace

app = typer.Typer()


@app.command()
def forget(
    context: typer.Context,
    contact_ids: Annotated[list[str] | None, typer.Argument(metavar="[CONTACT_ID]...")] = None,
    emails: Annotated[
        list[str] | None, typer.Option("--email", metavar="ADDRESS", help="A person's address. Can be repeated.")
    ] = None,
    visitors: Annotated[
        list[str] | None, typer.Option("--visitor", metavar="ID", help="A device's visitor_id. Can be repeated.")
    ] = None,
    with_orders: Annotated[bool, typer.Option("--with-orders", help="Remove their orders and lines too.")] = False,
) -> None:
    """Erase people from the workspace and every export.

    This cannot be undone. If you name nobody, it finishes an erasure that was interrupted.
    """
    from footfall.ingest.erasures import Erasure
    from footfall.privacy import forget as job

    workspace = workspace_of(context)
    workspace.require_existing()
    contacts, addresses, devices = ([each.strip() for each in given or ()] for given in (contact_ids, emails, visitors))
    with progress("Erasing") as update:
        report = job.forget(workspace, Erasure(contacts, addresses, (), devices, with_orders), update)
    finish(*_show(report))


def finish_erasures(workspace: "Workspace") -> tuple[list[str], list[str]]:
    """Those that were interrupted, or that a source has asked for. Returns what failed, and what else to tell."""
    from footfall.ingest import erasures

    with workspace.ledger.read() as tx:
        if not erasures.is_unfinished(tx):
            return [], []
    from footfall.privacy import forget as job

    with progress("Erasing") as update:
        return _show(job.finish_erasures(workspace, update))


def _show(report: "ErasureReport") -> tuple[list[str], list[str]]:
    from footfall.entities import REJECTS
    from footfall.privacy.purge import ROWS_OF

    counts = report.counts
    own = sorted(name for name in counts if name.startswith(ROWS_OF))
    if any(rows for name, rows in counts.items() if name not in (*own, REJECTS)):
        removed = f"{count(counts['contacts'], 'contact record')} and {count(counts['events'], 'event')}"
        sales = f"{count(counts['orders'], 'order')} and {count(counts['order_items'], 'line')}"
        say(f"Erased {removed} of {count(counts['devices'], 'device')}, and the buyer of {sales}.")
    elif counts and not own and not counts[REJECTS]:
        say("Nothing of theirs was found. They are on the suppression list all the same.")
    for name in own:
        say(f"Erased them from {count(counts[name], 'row')} of {name.removeprefix(ROWS_OF)}.")
    if counts[REJECTS]:
        say(f"Erased them from {count(counts[REJECTS], 'rejected row')}.")
    say(f"Rewrote {count(report.exports, 'export')} that held them. The receipt is {report.receipt}.")
    if report.input_files:
        say("These files of yours still hold them:")
    for path in report.input_files:
        say(f"  {path}")
    return [f"{error} Fix that, and run `footfall forget` again." for error in report.errors], report.remarks
