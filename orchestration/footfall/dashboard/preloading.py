"""Keeps the arrays of the newest visits in memory, so that a page need not read them for each new filter."""

import logging
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Event, Thread

import duckdb
import pyarrow as pa

from footfall.analysis.arrays import Arrays
from footfall.analysis.dimensions import PAGE
from footfall.analysis.measures import OF_A_SESSION, fit_in_arrays
from footfall.analysis.periods_in_memory import periods_in_memory
from footfall.analysis.reports import Reports, forget_preloaded, reading
from footfall.storage.faults import explain
from footfall.workspace import Workspace

_POLL_SECONDS = 5
"""A publication is loaded once it has lasted from one look to the next, so that a busy `live` keeps its cores."""


@contextmanager
def preloading(root: Path) -> Iterator[None]:
    link, stop = Workspace(root, needs_settings=False).reporting, Event()

    def follow(loaded: Path | None) -> None:
        seen = loaded
        while not stop.wait(_POLL_SECONDS):
            if (current := link.resolve()) != seen:
                forget_preloaded()
                seen, loaded = current, None
            elif current != loaded:
                loaded = _load(root, link)

    # In the main thread, DuckDB would turn a Ctrl+C into the failure of one query, and the server would go on.
    with ThreadPoolExecutor(1) as pool:
        follower = Thread(target=follow, args=[pool.submit(_load, root, link).result()], name="preloading")
    follower.start()
    try:
        yield
    finally:
        stop.set()
        follower.join()


def _load(root: Path, link: Path) -> Path:
    publication = link.resolve()
    try:
        if link.exists():
            with closing(Workspace(root)) as workspace, reading(workspace) as reports:
                preload(reports)
    except Exception as error:
        # The pages work without it, and one that meets the same fault explains it.
        if not isinstance(error, duckdb.Error) and explain(error) is None:
            logging.getLogger(__name__).exception("The visits could not be loaded into memory.")
    return publication


def preload(reports: Reports) -> None:
    if not fit_in_arrays(reports):
        return
    arrays = Arrays(reports, *periods_in_memory(reports)[0])
    arrays.columns(reports, OF_A_SESSION)
    arrays.visitors(reports)
    arrays.occurrences(reports, PAGE)
    arrays.views(reports)
    reports.keep_preloaded(arrays)
    pa.default_memory_pool().release_unused()
