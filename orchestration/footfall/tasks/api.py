"""What a task is, and how one is registered."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Literal, get_args

if TYPE_CHECKING:
    import pyarrow

Over = Literal["sessions", "events", "contacts"]


@dataclass(frozen=True)
class TaskContext:
    day: date | None
    """The day that the batch belongs to. None for contacts."""
    batch_id: str
    """The same when a batch is handed over again after a failure, so that another system can tell."""


Function = Callable[["pyarrow.RecordBatch", TaskContext], "pyarrow.RecordBatch | pyarrow.Table | None"]


@dataclass(frozen=True)
class Task:
    name: str
    function: Function
    over: Over
    columns: Sequence[str] | None
    where: str | None
    batch_rows: int
    schedule: str | None


def task(
    over: Over,
    *,
    columns: Sequence[str] | None = None,
    where: str | None = None,
    batch_rows: int = 65_536,
    schedule: str | None = None,
) -> Callable[[Function], Task]:
    """Register a function of a batch and its context. What it returns is published as a table of the same name.

    `where` is SQL over the input's columns. `schedule` is a cron line in the reporting zone.
    """
    if over not in get_args(Over):
        raise ValueError(f"A task runs over one of {', '.join(get_args(Over))}, not {over!r}.")

    def register(function: Function) -> Task:
        name = getattr(function, "__name__", "")
        if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
            raise ValueError(f"A task's name becomes a table's. Write {name!r} in lower case letters, digits and _.")
        return Task(name, function, over, columns, where, batch_rows, schedule)

    return register
