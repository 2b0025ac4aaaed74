"""Pays dbt's start-up before the first input comes, instead of after."""

import gc
import importlib
from contextlib import suppress
from dataclasses import replace

from footfall.dbt.builder import Builder
from footfall.dbt.scope import Scope
from footfall.errors import FootfallError
from footfall.ledger.pool import Work
from footfall.storage.worker import Worker
from footfall.workspace import Workspace


def warm_up(workspace: Workspace) -> None:
    importlib.import_module("footfall.ingest.load")
    # A project that does not parse is reported by the first cycle.
    with suppress(FootfallError), Worker(workspace, "warm-up") as worker:
        builder = Builder(worker)
        nodes = builder.graph.to_run(builder.graph.stored_by(Work.DAY), Work.DAY)
        with builder.run(replace(Scope.empty(workspace), days=[]), nodes):
            pass
    # What is loaded by now stays for good, and need not be searched for garbage again and again.
    gc.collect()
    gc.freeze()
