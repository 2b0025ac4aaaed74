"""The files that a build has written, ready to be listed in the ledger."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import chain

from footfall.days import month_of
from footfall.dbt.build import Build, staged_relation_of
from footfall.dbt.graph import BY_BATCH, BY_DAY, BY_MONTH, PINNED_VIEW, Node
from footfall.ledger import files
from footfall.ledger.database import Transaction
from footfall.ledger.files import WHOLE, DataFile, Layout, StoredModel
from footfall.ledger.pool import Work
from footfall.storage import engine, sql, writer
from footfall.storage.engine import Connection
from footfall.storage.portable import portable_layout
from footfall.storage.snapshot import PINNED, conform
from footfall.storage.worker import Worker


@dataclass(frozen=True)
class Written:
    build: Build
    nodes: Sequence[Node]
    files: dict[str, list[DataFile]]
    models: dict[str, StoredModel]

    @classmethod
    def of(cls, build: Build, worker: Worker, nodes: Sequence[Node]) -> "Written":
        layouts = [engine.layout_of(build.db, _rows_of(build, node)) for node in nodes]
        with ThreadPoolExecutor(engine.queries_at_once(build.workspace.settings.processing)) as threads:
            written = threads.map(partial(_write, build, worker), nodes, layouts)
            by_name = {node.name: found for node, found in zip(nodes, written, strict=True)}
        models = {node.name: _describe(build, node, layout) for node, layout in zip(nodes, layouts, strict=True)}
        return cls(build, nodes, by_name, models)

    @property
    def rows(self) -> dict[str, int]:
        return {name: sum(file.rows for file in found) for name, found in self.files.items()}

    def list_in(self, tx: Transaction, area: str) -> None:
        """Put the files in the place of those that they replace. A batch only adds to what its round has."""
        scope = self.build.scope
        for node in self.nodes:
            if node.kind == BY_DAY:
                # It may have been stored whole until now.
                files.remove_parts(tx, area, node.name, [*scope.leases[Work.DAY], WHOLE])
            elif node.kind != BY_BATCH or scope.refresh is None:
                files.remove_parts(tx, area, node.name)
                files.add(tx, area, self.build.kept_files(node))
            files.add(tx, area, self.files[node.name])
            files.store_model(tx, area, self.models[node.name])
        for table in {table for node in self.nodes if node.kind == PINNED_VIEW for table in node.sources}:
            files.remove_parts(tx, area, PINNED + table)
            files.add(tx, area, [file._replace(table=PINNED + table) for file in scope.collection.files(table)])


def _rows_of(build: Build, node: Node) -> str:
    return f"from {staged_relation_of(node) if node.id in build.staged else node.relation}"


def _write(build: Build, worker: Worker, node: Node, layout: Layout) -> list[DataFile]:
    if node.kind == PINNED_VIEW:
        return []
    rows = _rows_of(build, node)
    if (portable := portable_layout(layout)) != layout:
        rows = f"from (select {conform(layout, portable)} {rows})"
    options = writer.SMALL_FILES if node.kind == BY_DAY else writer.FEW_DICTIONARIES
    with build.db.cursor() as db:
        write = partial(writer.write_scratch, db, worker, node.name, options=options)
        if node.kind == BY_DAY:
            # Only a lease gives the right to replace a day.
            leased = set(build.scope.leases[Work.DAY])
            day = f"{sql.name(node.day_column)}::date"
            days = write(f"select {_filled_columns(db, rows)}, {day} as {writer.PART} {rows}")
            written = [file for file in days if file.part in leased]
        elif node.kind == BY_MONTH:
            months = write(f"select *, pricing_month as {writer.PART} {rows}")
            written = [file._replace(part=file.part[:7]) for file in months]
        elif node.kind == BY_BATCH:
            # Few and large months are written twice as fast by a statement each.
            due = engine.values_of(db, f"select distinct pricing_month {rows}")
            with ThreadPoolExecutor(engine.queries_at_once(build.workspace.settings.processing)) as threads:
                write_month = partial(_write_month, build, worker, node, rows)
                written = list(chain.from_iterable(threads.map(write_month, due)))
        else:
            written = write(rows)
    return writer.keep(worker, build.scope.target.area, written)


def _write_month(build: Build, worker: Worker, node: Node, rows: str, month: date) -> list[DataFile]:
    query = f"{rows} where pricing_month = {sql.text(month)}"
    with build.db.cursor() as db:
        written = writer.write_scratch(db, worker, node.name, query, writer.FEW_DICTIONARIES)
    return [file._replace(part=month_of(month)) for file in written]


def _filled_columns(db: Connection, rows: str) -> str:
    """A column that a file lacks reads as null, so an empty one need not be written."""
    counts = db.execute(f"select count(columns(*)) {rows}").fetchall()[0]
    names = [name for name, _ in engine.layout_of(db, rows)]
    return sql.names(name for name, count in zip(names, counts, strict=True) if count) or "*"


def _describe(build: Build, node: Node, layout: Layout) -> StoredModel:
    # The published file has another name than this database.
    view_sql = build.view_queries[node.id].replace('"memory".', "") if node.kind == PINNED_VIEW else None
    return StoredModel(
        node.name, node.schema, node.alias, portable_layout(layout), view_sql, build.graph.depths[node.id]
    )
