"""The one way to take work from the pool, for Footfall's own runs, for tasks and for dbt in a terminal."""

import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from footfall.dbt.scope import Scope
from footfall.errors import LeaseLostError
from footfall.ledger import pool
from footfall.ledger.database import Transaction
from footfall.ledger.pool import Work
from footfall.storage.worker import Worker, reap
from footfall.workspace import Workspace

_POLL_SECONDS = 0.1

Wanted = Mapping[Work, Collection[str]] | None
"""The keys to lease now. With none it waits, and None means that no more will come."""


@contextmanager
def lease(
    workspace: Workspace, job: str, target: str, choose: Callable[[Transaction], Wanted]
) -> Iterator[tuple[Worker, Scope] | None]:
    """All that is chosen or none of it, so that two workers never wait for each other. The scope is of that instant."""

    def if_free(tx: Transaction) -> Wanted:
        wanted = choose(tx)
        is_held = wanted and any(i.worker_id and i.key in wanted.get(i.kind, ()) for i in pool.items(tx, target))
        return {} if is_held else wanted

    while True:
        reap(workspace)
        with workspace.ledger.read() as tx:
            wanted = if_free(tx)
        if wanted is None:
            yield None
            return
        if not wanted:
            time.sleep(_POLL_SECONDS)
            continue
        with Worker(workspace, job) as worker:
            with worker.commit() as tx:
                if not (wanted := if_free(tx)):
                    continue
                scope = replace(Scope.take(tx, workspace, target), leases=wanted)
                for kind, keys in wanted.items():
                    pool.lease(tx, worker.id, target, kind, keys)
            yield worker, scope
            return


@contextmanager
def under_lease(scope: Scope, worker: Worker) -> Iterator[Transaction]:
    with worker.commit() as tx:
        if not all(pool.holds(tx, worker.id, scope.target.area, kind, keys) for kind, keys in scope.leases.items()):
            raise LeaseLostError("The work that this was built for has been called off meanwhile.")
        yield tx
