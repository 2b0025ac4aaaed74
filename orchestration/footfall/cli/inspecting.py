"""Commands that show the reports, and show and mend what is waiting or set aside."""

from dataclasses import asdict, astuple, fields
from itertools import chain
from typing import TYPE_CHECKING, Annotated

import typer

from footfall.cli import summaries
from footfall.cli.arguments import workspace_of, workspace_to_read
from footfall.cli.exits import finish
from footfall.cli.output import Format, count, duration, progress, say, show_rows, to_json
from footfall.errors import FootfallError, summary_of

if TYPE_CHECKING:
    from footfall.ledger.pool import Item

app = typer.Typer()
pool_app = typer.Typer(no_args_is_help=True, help="Show and retry the queue of waiting and failed work.")
app.add_typer(pool_app, name="pool")

FormatOption = Annotated[Format, typer.Option("--format", help="A table shows only the first 1,000 rows.")]


@app.command()
def sql(context: typer.Context, query: str, format_: FormatOption = Format.TABLE) -> None:
    """Query the reports with DuckDB's SQL."""
    import duckdb

    from footfall.storage.publish import open_reports

    with open_reports(workspace_to_read(context)) as db:
        # DuckDB would look for an unknown table among this function's variables.
        db.execute("set python_enable_replacements = false")
        try:
            if db.execute(query) is not None and db.description:
                batches = iter(lambda: db.fetchmany(10_000), [])
                show_rows([name for name, *_ in db.description], chain.from_iterable(batches), format_)
        except duckdb.Error as error:
            raise FootfallError(summary_of(error)) from None


@app.command()
def rejects(context: typer.Context, format_: FormatOption = Format.TABLE) -> None:
    """List the rows that could not be loaded.

    Each has its file, line and reason. The newest come first.
    """
    from footfall.ingest.rejects import Reject, list_rejects

    workspace = workspace_of(context)
    workspace.require_existing()
    show_rows([field.name for field in fields(Reject)], map(astuple, list_rejects(workspace)), format_)


@app.command()
def status(
    context: typer.Context, as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False
) -> None:
    """Show what is loaded, waiting or failed, and since when."""
    from footfall.cli.status_view import show_status
    from footfall.status import read_status

    found = read_status(workspace_of(context))
    if as_json:
        print(to_json(asdict(found)))
    else:
        show_status(found)


@pool_app.command("list")
def pool_list(context: typer.Context, format_: FormatOption = Format.TABLE) -> None:
    """List waiting and failed work, with its errors."""
    from footfall.ledger import pool
    from footfall.retry import queue_for_new_input

    workspace = workspace_of(context)
    workspace.require_existing()
    queue_for_new_input(workspace)
    with workspace.ledger.read() as tx:
        items = sorted(pool.current_items(tx), key=lambda item: item.error is None)
    columns = ["kind", "key", "target", "state", "attempts", "age", "about", "error"]
    rows = [
        [
            str(i.kind),
            i.key,
            i.target,
            _state(i, tx.now),
            i.attempts,
            duration(tx.now - i.queued_at),
            _about(i),
            i.error,
        ]
        for i in items
    ]
    show_rows(columns, rows, format_)


@pool_app.command("retry")
def pool_retry(
    context: typer.Context,
    keys: Annotated[
        list[str] | None, typer.Argument(metavar="[KEY]...", help="From `pool list`. Default: all.")
    ] = None,
) -> None:
    """Try failed work again now.

    That includes dead letters: work that has failed too often to be retried automatically.
    """
    from footfall.processing.drain import drain
    from footfall.retry import revive_failed
    from footfall.run import finish_chores
    from footfall.status import set_aside
    from footfall.tasks.run import work_through

    workspace = workspace_of(context)
    workspace.require_existing()
    revived = revive_failed(workspace, keys or ())
    say(f"Retrying {count(len(revived), 'item')}.")
    with progress("Working") as update:
        report = drain(workspace, on_attempt=summaries.narrate(update))
        finish_chores(workspace)
        for name in {item.details["task"] for item in revived if item.kind == "task"}:
            work_through(workspace, name)
    if report.attempts:
        summaries.show_work(report)
    finish(report.failures, set_aside(workspace))


def _state(item: "Item", now: float) -> str:
    if item.worker_id:
        return "running"
    if item.retry_at is None:
        return "needs input" if item.kind == "rate" else "dead letter"
    return f"retry in {duration(item.retry_at - now)}" if item.retry_at > now else "waiting"


def _about(item: "Item") -> str | None:
    return f"visitor {item.details['visitor_id']} from {item.details['started_at']}" if item.kind == "session" else None
