"""Commands for running on many machines."""

from typing import Annotated

import typer

from footfall.cli.arguments import workspace_of
from footfall.cli.output import count, say
from footfall.errors import UsageError

app = typer.Typer()
ledger_app = typer.Typer(no_args_is_help=True, help="Move Footfall's bookkeeping to PostgreSQL.")
app.add_typer(ledger_app, name="ledger")


@app.command()
def worker(
    context: typer.Context,
    threads: Annotated[int | None, typer.Option(min=1, help="How many cores to use. Default: all.")] = None,
) -> None:
    """Work as one of many machines.

    Takes a share of each rebuild, refresh of the insights and task, until Ctrl-C or SIGTERM.
    """
    from footfall.cluster import require_extra
    from footfall.live.troubles import start_logging
    from footfall.settings.environment import work_in

    workspace = workspace_of(context)
    if not workspace.settings.cluster.broker_url:
        raise UsageError("A worker needs broker_url and ledger_url under [cluster] in footfall.toml.")
    require_extra()
    from footfall.cluster.worker import serve

    work_in(workspace.root)
    start_logging()
    serve(workspace, threads)


@ledger_app.command()
def move(context: typer.Context) -> None:
    """Move the ledger from its file to PostgreSQL.

    The ledger is Footfall's record of its files and of waiting work. It goes to [cluster] ledger_url in footfall.toml.
    """
    from footfall.cluster.ledger_move import move_ledger

    workspace = workspace_of(context)
    rows = move_ledger(workspace.state, workspace.settings)
    say(f"Moved {count(rows, 'row')} to {workspace.settings.cluster.ledger_url}.")
