"""Takes named work from the pool, waiting for whoever holds it."""

import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from footfall.dbt.scope import Scope
from footfall.ledger import pool, targets
from footfall.ledger.pool import Work
from footfall.storage.worker import Worker, reap

_POLL_SECONDS = 0.1

Wanted = Mapping[Work, Collection[str]]


def lease_when_free(worker: Worker, role: str, choose: Callable[[Scope], Wanted]) -> Scope:
    """All of it or none, so that two workers never wait for each other. The snapshot is of the same instant."""
    workspace = worker.workspace
    while True:
        reap(workspace)
        with worker.commit() as tx:
            target = targets.in_role(tx, role)
            scope = Scope.take(tx, workspace.store, target)
            wanted = choose(scope)
            held = {(item.kind, item.key) for item in pool.items(tx, target) if item.worker_id}
            if not any((kind, key) in held for kind, keys in wanted.items() for key in keys):
                for kind, keys in wanted.items():
                    pool.lease(tx, worker.id, target, kind, keys)
                return replace(scope, leases=wanted)
        time.sleep(_POLL_SECONDS)
