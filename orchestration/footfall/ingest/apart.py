"""Reads a batch of files together, and leaves out those that are to blame if that fails."""

from collections.abc import Callable, Sequence
from pathlib import Path

import duckdb

from footfall.ingest.inputs import InputFile, RefusedFileError, RefusedFilesError, refusal_for
from footfall.ingest.readings import Reading
from footfall.storage.faults import is_machine_fault


def read_apart(
    inputs: Sequence[InputFile],
    plan: Callable[[Sequence[InputFile]], Sequence[Reading]],
    read: Callable[[Sequence[Reading]], None],
    refused: dict[Path, str],
) -> None:
    """Where an error names no file, the batch is halved until that file stands alone."""
    if not inputs:
        return
    readings = plan(inputs)
    try:
        read(readings)
    except RefusedFilesError as error:
        refused |= {each.file.path: error.reasons[each.id] for each in readings if each.id in error.reasons}
        read_apart([file for file in inputs if file.path not in refused], plan, read, refused)
    except (duckdb.Error, RefusedFileError) as error:
        if is_machine_fault(error):
            raise
        if len(inputs) == 1:
            refused[inputs[0].path] = refusal_for(error)
            return
        for half in (inputs[: len(inputs) // 2], inputs[len(inputs) // 2 :]):
            read_apart(half, plan, read, refused)
