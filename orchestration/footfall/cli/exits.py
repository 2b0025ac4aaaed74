"""How a command ends."""

from collections.abc import Sequence

import typer

from footfall.cli.output import warn

FAILED, WRONG_USAGE, SET_ASIDE = 1, 2, 3
_MOST_LINES = 10


def finish(failures: Sequence[str] = (), set_aside: Sequence[str] = ()) -> None:
    lines = [*(f"Error: {line}" for line in failures), *(line for line in set_aside if line not in failures)]
    for line in lines[:_MOST_LINES]:
        warn(line)
    if len(lines) > _MOST_LINES:
        warn(f"... and {len(lines) - _MOST_LINES:,} more.")
    if lines:
        raise typer.Exit(FAILED if failures else SET_ASIDE)
