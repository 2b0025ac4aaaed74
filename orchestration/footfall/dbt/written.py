"""The files that a build has written, ready to be listed in the ledger."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from footfall.dbt.build import Build
from footfall.dbt.graph import BY_DAY, PINNED_VIEW, Node
from footfall.dbt.month_files import keep_months
from footfall.ledger import builds, files, pool, targets
from footfall.ledger.database import Transaction
from footfall.ledger.files import WHOLE, DataFile, StoredModel
from footfall.ledger.pool import Work
from footfall.storage import engine, sql, writer
from footfall.storage.day_files import write_days
from footfall.storage.portable import portable_layout
from footfall.storage.snapshot import PINNED, conform
from footfall.storage.worker import Worker


class Written:
    def __init__(self, build: Build, worker: Worker, nodes: Sequence[Node]) -> None:
        self._build, self._worker, self._nodes = build, worker, nodes
        self._days = set(build.scope.leases.get(Work.DAY, ()))
        with worker.workspace.ledger.read() as tx:
            self._is_for_secondary = targets.secondary(tx) == build.scope.target.area
        self._layouts = {node.name: engine.layout_of(build.db, f"from {build.rows_of(node)}") for node in nodes}
        self._notes = {node.name: self._notes_of(node) for node in nodes if "notes" in node.meta}
        with self._threads() as threads:
            self._files = dict(zip(self._layouts, threads.map(self._write, nodes), strict=True))
        self.rows = {name: sum(file.rows for file in found) for name, found in self._files.items()}

    def list_in(self, tx: Transaction, area: str) -> None:
        build, depths = self._build, list(self._build.graph.nodes)
        for node in self._nodes:
            self.replace_parts(tx, area, node)
            files.add(tx, area, self._files[node.name])
            # The published file has another name than this database.
            view_sql = build.view_queries[node.id].replace('"memory".', "") if node.kind == PINNED_VIEW else None
            layout, depth = portable_layout(self._layouts[node.name]), depths.index(node.id)
            files.store_model(tx, area, StoredModel(node.name, node.schema, node.alias, layout, view_sql, depth))
            if node.name in self._notes:
                self._replace_notes(tx, node)
        for table in {table for node in self._nodes if node.kind == PINNED_VIEW for table in node.sources}:
            files.remove_parts(tx, area, PINNED + table)
            files.add(tx, area, [file._replace(table=PINNED + table) for file in build.scope.collection.files(table)])

    def replace_parts(self, tx: Transaction, area: str, node: Node) -> None:
        """Take out the parts of a model that give way, and note the versions of those that take their place."""
        build, replaced = self._build, self._build.replaced_parts(node)
        if replaced == ():
            return
        files.remove_parts(tx, area, node.name, replaced)
        builds.forget(tx, area, [node.name], replaced)
        if node.kind == BY_DAY:
            versions = dict.fromkeys(self._days, build.versions.of_days[node.name])
        else:
            whole = build.versions.of(node, dict.fromkeys(self.rows, tx.revision))
            versions = {**build.months.get(node.name, {}), WHOLE: whole}
        builds.record(tx, area, node.name, versions, build.scope.workspace.entry_point)

    def _write(self, node: Node) -> list[DataFile]:
        if node.kind == PINNED_VIEW:
            return []
        if node.id in self._build.month_files:
            return keep_months(self._build, self._worker, node)
        layout = self._layouts[node.name]
        rows = f"from (select {conform(layout, portable_layout(layout))} from {self._build.rows_of(node)})"
        column, area = sql.name(node.partition_column or ""), self._build.scope.target.area
        month = f"date_trunc('month', {column})::date"
        with self._build.db.cursor() as db:
            if node.kind == BY_DAY:
                target = self._build.scope.target
                is_new = self._build.scope.days is None or self._days.isdisjoint(target.parts(node.name))
                is_backfill = is_new or self._is_for_secondary
                layout, day = portable_layout(layout), f"{column}::date"
                written = write_days(db, self._worker, area, node.name, rows, layout, day, is_backfill)
                # Only a lease gives the right to replace a day.
                return [file for file in written if file.part in self._days]
            query = f"select *, {month} as {writer.PART} {rows}" if node.partition_column else rows
            written = writer.write_scratch(db, self._worker, node.name, query, writer.FEW_DICTIONARIES)
        return writer.keep(self._worker, area, [file._replace(part=file.part[: len("2000-01")]) for file in written])

    def _threads(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(engine.queries_at_once(self._worker.workspace.settings.processing))

    def _notes_of(self, node: Node) -> dict[str, tuple[str, dict[str, object]]]:
        """What waits for the user. The pool finds a day's notes by the start of their keys."""
        rows = self._build.db.execute(f"with this as (from {self._build.rows_of(node)}) from ({node.meta['notes']})")
        key, notes = "{1} {0}" if node.kind == BY_DAY else "{0} {1}", {}
        for subject, message, count, *money in rows.fetchall():
            amount = dict(zip(("amount", "currency"), map(str, money), strict=False))
            notes[key.format(node.name, subject)] = message, {"count": int(count), "model": node.name, **amount}
        return notes

    def _replace_notes(self, tx: Transaction, node: Node) -> None:
        target, notes = self._build.scope.target.area, self._notes[node.name]
        # The notes of days in formats 1 and 2 name no model.
        unnamed = node.name if node.kind == BY_DAY else None
        old = {i.key for i in pool.items(tx, target, Work.RATE) if i.details.get("model", unnamed) == node.name}
        gone = {key for key in old if node.kind != BY_DAY or key[: builds.DAY_LENGTH] in self._days}
        pool.remove(tx, target, Work.RATE, gone - notes.keys())
        for key, (message, details) in notes.items():
            pool.set_aside(tx, target, Work.RATE, {key: message}, details=details)
