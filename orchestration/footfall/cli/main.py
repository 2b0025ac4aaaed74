"""The `footfall` command."""

import gc
import io
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from footfall.cli import (
    clustering,
    collecting,
    exporting,
    forgetting,
    funnels,
    inspecting,
    processing,
    rebuilding,
    reporting,
    setting_up,
    sources,
    verifying,
)
from footfall.cli.exits import FAILED, WRONG_USAGE
from footfall.errors import UsageError
from footfall.garbage import collect_garbage_rarely

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for commands in (
    setting_up,
    sources,
    collecting,
    processing,
    exporting,
    rebuilding,
    forgetting,
    inspecting,
    funnels,
    reporting,
    verifying,
    clustering,
):
    app.add_typer(commands.app)


@app.callback()
def footfall(
    context: typer.Context,
    workspace: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="The folder for settings, data and reports. Default: $FOOTFALL_WORKSPACE, else ./data."
        ),
    ] = None,
) -> None:
    """Turns web events and sales lines into traffic reports, path maps, customer insights and a lake export.

    To start, load a file with `footfall ingest`, build the reports with `footfall run`, and see them with
    `footfall dashboard`. Or try it all on sample data with `footfall demo`.

    Exit codes: 0 done; 1 failed; 2 wrong usage; 3 done, but something was left out, and the message says what.
    """
    context.obj = workspace


def main() -> None:
    collect_garbage_rarely()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        app()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        from footfall.storage.faults import explain

        if (message := explain(error)) is None:
            raise
        print(f"Error: {message}", file=sys.stderr)
        sys.exit(WRONG_USAGE if isinstance(error, UsageError) else FAILED)
    finally:
        # Python would otherwise spend half a second taking dbt's objects apart.
        gc.freeze()
