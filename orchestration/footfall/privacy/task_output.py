"""Takes people out of what tasks have published. A task is not run again for that, since it may call other systems."""

from collections.abc import Collection, Sequence

import pyarrow as pa

from footfall.ledger import files
from footfall.ledger.database import Transaction
from footfall.ledger.files import TASKS, DataFile
from footfall.storage import sql, writer
from footfall.storage.edit import CollectionEdit
from footfall.storage.integrity import examine
from footfall.storage.snapshot import Snapshot, select_files


class TaskOutputEdit:
    """Rows go by `visitor_id`, or for a task over contacts by `contact_id`. A part without it or with damage goes."""

    def __init__(
        self, edit: CollectionEdit, contacts: Sequence[str], visitors: Sequence[str], days: Collection[str]
    ) -> None:
        workspace = edit.worker.workspace
        with workspace.ledger.read() as tx:
            self._output = Snapshot.take(tx, workspace.store, TASKS)
        self._removed: list[DataFile] = []
        self._added: list[DataFile] = []
        self.emptied: list[str] = []
        for column, ids in (("contact_id", contacts), ("visitor_id", visitors)):
            edit.db.register(f"erased_{column}", pa.table({"id": pa.array(ids, pa.string())}))
        for name in self._output.models:
            for file in self._output.files(name):
                is_of_a_day = file.part[:1].isdigit()
                if file.part in days if is_of_a_day else contacts:
                    self._clear(edit, file, "visitor_id" if is_of_a_day else "contact_id")

    def apply(self, tx: Transaction) -> None:
        files.remove(tx, TASKS, self._removed)
        files.add(tx, TASKS, self._added)
        for name in {file.table for file in self._removed}:
            files.store_model(tx, TASKS, self._output.models[name])

    def _clear(self, edit: CollectionEdit, file: DataFile, column: str) -> None:
        self._removed.append(file)
        if column in dict(file.layout) and isinstance(examine(edit.store, file), DataFile):
            rows = select_files(edit.store, [file], file.layout)
            kept = (
                f"from ({rows}) as rows anti join erased_{column} as gone on rows.{sql.name(column)}::varchar = gone.id"
            )
            written = writer.write(edit.db, edit.worker, TASKS, file.table, kept)
            self._added += [each._replace(part=file.part) for each in written]
        elif file.table not in self.emptied:
            self.emptied.append(file.table)
