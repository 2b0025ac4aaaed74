"""Reads a batch of files together, and leaves out those that are to blame if that fails."""

from collections.abc import Callable, Sequence
from pathlib import Path

import duckdb

from footfall.halving import in_halves
from footfall.ingest.inputs import InputFile, RefusedFileError, RefusedFilesError, refusal_for
from footfall.ingest.readings import Reading
from footfall.storage.faults import is_machine_fault


def read_apart(
    inputs: Sequence[InputFile],
    plan: Callable[[Sequence[InputFile]], Sequence[Reading]],
    read: Callable[[Sequence[Reading]], None],
    refused: dict[Path, str],
) -> None:
    """Where an error names no file, the batch is halved until only that file is left."""

    def attempt(files: Sequence[InputFile]) -> Exception | None:
        while files := [file for file in files if file.path not in refused]:
            readings = plan(files)
            try:
                read(readings)
                break
            except RefusedFilesError as error:
                refused.update(
                    {each.file.path: error.reasons[each.id] for each in readings if each.id in error.reasons}
                )
            except (duckdb.Error, RefusedFileError) as error:
                if is_machine_fault(error):
                    raise
                return error
        return None

    for (file, *_), error in in_halves(inputs, attempt, bool) if inputs else ():
        if error:
            refused[file.path] = refusal_for(error)
