"""Counts a ready source's records. One record can make many rows, and is loaded or rejected with all of them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from footfall.entities import EVENTS, ROW_ID, SOURCE
from footfall.ingest.erasures import Erasure
from footfall.ingest.merging.tally import Tally, tally_of
from footfall.ingest.reading.raw import FAULT, RawTable, slices_of
from footfall.ingest.ready.feed import RECORD, has_mapped, table_of
from footfall.ingest.values.typed import PROBLEM, TypedRows, rejects_query
from footfall.storage import sql
from footfall.storage.engine import Connection


def typed_once(db: Connection, entity: str, groups: Sequence[TypedRows]) -> list[TypedRows]:
    """The rows in tables, since a record's problems must be known before any of its rows is merged."""
    kept = []
    for position, group in enumerate(groups):
        table = f"typed_{entity}_{position}"
        db.execute(f"create table {table} as {group.query}")
        kept.append(replace(group, query=f"from {table}", slices=slices_of(db, table)))
    return kept


class Outcomes:
    def __init__(
        self,
        db: Connection,
        source_name: str,
        raw_tables: Sequence[RawTable],
        groups: Mapping[str, Sequence[TypedRows]],
        refused: Collection[int],
    ) -> None:
        """Deletes each row of a record with a problem, and of a refused file, from groups that `typed_once` made."""
        self._db = db
        every = [(table_of(entity), group.query) for entity, typed in groups.items() for group in typed]
        problems = [f"select {ROW_ID}, 0 as rank, {FAULT} as {PROBLEM} from mapped.records"] + [
            f"select {RECORD}, {rank}, {PROBLEM} from ({rows} where {PROBLEM} is not null) join {fed} using ({ROW_ID})"
            for rank, (fed, rows) in enumerate(every, start=1)
        ]
        db.execute(
            sql.script(__package__, "outcomes.sql", problems=" union all ".join(problems), refused=[0, *refused])
        )
        for fed, rows in every:
            unwanted = f"select {ROW_ID} from {fed} where {RECORD} not in (from accepted_records)"
            db.execute(f"delete {rows} where {ROW_ID} in ({unwanted})")
        found = f"select *, {sql.text(source_name)} as {SOURCE} from record_problems"
        has_problems = bool(db.execute(f"{found} limit 1").fetchall())
        self.rejects_queries = [rejects_query(raw, found, lacks_a_time="true") for raw in raw_tables if has_problems]

    def note(self, entity: str, outcomes: str) -> None:
        """`outcomes` has what became of each row that was merged. The others were those of erased people."""
        self._db.execute(
            f"insert into row_outcomes select {RECORD}, {entity == EVENTS.name}, coalesce(outcome, 'erased') "
            f"from {table_of(entity)} left join ({outcomes}) using ({ROW_ID})"
        )

    def erasures(self) -> list[Erasure]:
        """One for the people whose orders stay, and one for the others."""
        if not has_mapped(self._db, "erasures"):
            return []
        found = self._db.execute(sql.script(__package__, "erasures.sql")).fetchall()
        return [Erasure(*request) for request in found]

    def tally(self) -> Tally:
        return tally_of(self._db, "from record_outcomes")
