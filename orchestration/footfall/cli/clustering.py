"""Commands for running on many machines."""

from typing import Annotated

import typer

from footfall.cli.arguments import workspace_of
from footfall.cli.output import count, say
from footfall.errors import UsageError

app = typer.Typer()
ledger_app = typer.Typer(no_args_is_help=True, help="Move the ledger to PostgreSQL.")
app.add_typer(ledger_app, name="ledger")


@app.command()
def worker(
    context: typer.Context,
    threads: Annotated[int | None, typer.Option(min=1, help="For DuckDB. Default: all cores.")] = None,
) -> None:
    """Take rebuild cursors, insight batches and tasks from the broker, until SIGTERM or Ctrl-C."""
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
    """Move the ledger from its file to the database that [cluster] ledger_url names."""
    from footfall.cluster.ledger_move import move_ledger

    workspace = workspace_of(context)
    rows = move_ledger(workspace.state, workspace.settings)
    say(f"Moved {count(rows, 'row')} to {workspace.settings.cluster.ledger_url}.")
