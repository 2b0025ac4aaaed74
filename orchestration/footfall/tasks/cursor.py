"""Works through one cursor of a task. Each part's output and the note that it is done are one commit."""

import uuid
from collections.abc import Iterator
from datetime import date
from itertools import chain

import pyarrow as pa
from pyarrow import parquet

from footfall.dbt.scope import Scope
from footfall.errors import LeaseLostError
from footfall.ledger import files, pool
from footfall.ledger.files import TASKS, DataFile, StoredModel
from footfall.ledger.pool import Item, Work
from footfall.storage import engine, sql, writer
from footfall.storage.engine import Connection
from footfall.storage.worker import Worker
from footfall.tasks.api import Task, TaskContext
from footfall.tasks.inputs import Inputs


def work_on(worker: Worker, task: Task, item: Item) -> None:
    workspace, details = worker.workspace, item.details
    with workspace.ledger.read() as tx:
        scope = Scope.take(tx, workspace)
    first, last = (day and date.fromisoformat(day) for day in details["range"])
    inputs = Inputs(workspace, scope, task, first, last)
    with engine.connect(workspace.settings.processing, worker.scratch) as db:
        for done, part in enumerate(details["parts"], start=1):
            written = _store(db, worker, task, part, _outputs(db, inputs, part, details["run"]))
            with worker.commit() as tx:
                if not pool.holds(tx, worker.id, TASKS, Work.TASK, [item.key]):
                    raise LeaseLostError("The task has been started again.")
                files.remove_parts(tx, TASKS, task.name, [part])
                files.add(tx, TASKS, written)
                model = files.stored_models(tx, TASKS).get(task.name)
                if written or model:
                    files.store_model(
                        tx,
                        TASKS,
                        StoredModel(task.name, "main", task.name, written[0].layout) if written or not model else model,
                    )
                if parts_left := details["parts"][done:]:
                    pool.note(tx, item, {**details, "parts": parts_left})
                else:
                    pool.remove(tx, TASKS, Work.TASK, [item.key])


def _outputs(db: Connection, inputs: Inputs, part: str, run: str) -> Iterator[pa.Table]:
    task = inputs.task
    day = None if task.over == "contacts" else date.fromisoformat(part)
    with db.sql(inputs.query(part)).to_arrow_reader(task.batch_rows) as batches:
        for number, batch in enumerate(batches):
            output = task.function(batch, TaskContext(day, f"{task.name}-{run}-{part}-{number}"))
            if output is not None and not isinstance(output, pa.RecordBatch | pa.Table):
                raise TypeError(f"A task returns a RecordBatch, a Table or None, not {type(output).__name__}.")
            if output is not None and output.num_rows:
                yield pa.table(output)


def _store(db: Connection, worker: Worker, task: Task, part: str, outputs: Iterator[pa.Table]) -> list[DataFile]:
    if (first := next(outputs, None)) is None:
        return []
    path, rows = worker.scratch / f"{uuid.uuid4().hex}.parquet", 0
    with parquet.ParquetWriter(path, first.schema) as file:
        for output in chain([first], outputs):
            file.write_table(output.cast(first.schema))
            rows += output.num_rows
    layout = engine.layout_of(db, f"from read_parquet({sql.path(path)}, hive_partitioning = false)")
    return writer.keep(worker, TASKS, [DataFile(task.name, part, str(path), layout, rows)])
