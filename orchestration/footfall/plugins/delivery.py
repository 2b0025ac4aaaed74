"""Makes the queued calls to plug-ins. One that fails keeps its calls, and holds up nothing else."""

from collections.abc import Callable, Iterator
from typing import Any

from footfall.entities import OUTBOX, ROW_ID
from footfall.errors import DamagedStoreError, LeaseLostError, summary_of
from footfall.ledger import files, pool
from footfall.ledger.files import COLLECTION
from footfall.ledger.pool import Item, Work
from footfall.plugins.outbox import PLUGINS
from footfall.plugins.registry import load
from footfall.storage.integrity import require_sound
from footfall.storage.snapshot import Snapshot
from footfall.storage.worker import Worker
from footfall.workspace import Workspace

RECORDS_PER_CALL = 5_000
_FAILURES_IN_A_ROW = 3


def plugins_with_calls(workspace: Workspace) -> set[str]:
    with workspace.ledger.read() as tx:
        return {item.details["plugin"] for item in pool.items(tx, PLUGINS, Work.HOOK) if not item.is_dead}


def deliver(workspace: Workspace, plugin: str, wait: bool, should_stop: Callable[[], bool] = lambda: False) -> None:
    """Erasures first, then the oldest. After a few failures in a row, the rest are left for the next pass."""
    with workspace.ledger.read() as tx:
        keys = [
            item.key
            for item in sorted(pool.items(tx, PLUGINS), key=lambda item: not _is_erasure(item))
            if item.details["plugin"] == plugin and item.is_due(tx.now, wait)
        ]
    failures = 0
    for key in keys:
        if failures == _FAILURES_IN_A_ROW or should_stop():
            return
        with Worker(workspace, "plug-in") as worker:
            with worker.commit() as tx:
                item = next((item for item in pool.items(tx, PLUGINS) if item.key == key and not item.worker_id), None)
                pool.lease(tx, worker.id, PLUGINS, Work.HOOK, [key] if item else [])
            failures = 0 if item is None or _deliver_one(worker, item) else failures + 1


def _deliver_one(worker: Worker, item: Item) -> bool:
    workspace = worker.workspace
    try:
        hook = getattr(load(workspace, item.details["plugin"]).hook, item.details["hook"])
        for arguments in _calls(worker, item):
            hook(**arguments, settings=workspace.settings)
    except LeaseLostError:
        return False
    except DamagedStoreError as error:
        with worker.commit() as tx:
            pool.postpone(tx, PLUGINS, Work.HOOK, [item.key], str(error), workspace.settings.processing)
        return False
    except (Exception, SystemExit) as error:
        reason = f"The plug-in {item.details['plugin']} failed: {type(error).__name__}: {summary_of(error)}"
        with worker.commit() as tx:
            pool.fail(tx, PLUGINS, Work.HOOK, [item.key], reason, workspace.settings.processing)
        return False
    with worker.commit() as tx:
        pool.remove(tx, PLUGINS, Work.HOOK, [item.key])
        if all(other.details["batch"] != item.details["batch"] for other in pool.items(tx, PLUGINS)):
            files.remove_parts(tx, COLLECTION, OUTBOX, [item.details["batch"]])
    if _is_erasure(item):
        workspace.ledger.backend.wipe_freed_space()
    return True


def _is_erasure(item: Item) -> bool:
    return bool(item.details["hook"] == "contacts_forgotten")


def _calls(worker: Worker, item: Item) -> Iterator[dict[str, Any]]:
    details = item.details
    if _is_erasure(item):
        yield {
            "contact_ids": details["contact_ids"],
            "visitor_ids": details["visitor_ids"],
            "call_id": details["batch"],
        }
        return
    import pyarrow as pa
    from pyarrow import parquet

    with worker.workspace.ledger.read() as tx:
        kept = Snapshot.take(tx, worker.workspace.store).files(OUTBOX, [details["batch"]])
    for file in kept:
        require_sound(worker.workspace.store, file)
        with parquet.ParquetFile(worker.workspace.store / file.path) as stored:
            for number, batch in enumerate(stored.iter_batches(RECORDS_PER_CALL)):
                if number < details["sent"]:
                    continue
                records = pa.Table.from_batches([batch]).drop_columns(ROW_ID)
                call_id = f"{details['batch']}-{number}"
                yield {"entity": details["entity"], "source": details["source"], "records": records, "call_id": call_id}
                with worker.commit() as tx:
                    pool.note(tx, item, {**details, "sent": number + 1})
