"""Reads the published reports for one request, and remembers the answers until the next publication."""

import hashlib
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from threading import Lock
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self, TypeVar, cast

import duckdb

from footfall.errors import summary_of
from footfall.storage import engine, sql
from footfall.storage.engine import Connection
from footfall.storage.publish import open_reports
from footfall.workspace import Workspace

if TYPE_CHECKING:
    import pyarrow as pa

    from footfall.analysis.arrays import Arrays

Row = dict[str, Any]
T = TypeVar("T")
_CACHE_BYTES = 256 * 2**20
_BYTES_PER_ANSWER = 20_000
_ROWS_IN_A_BATCH = 2**20


class Computed(Protocol):
    """Rows that Python works out, which a query can read. Equal ones give the same rows, so they are remembered."""

    def table(self, reports: "Reports") -> "pa.Table": ...


@dataclass(frozen=True)
class Query:
    text: str
    inputs: tuple[tuple[str, "Query | Computed"], ...] = ()
    """Queries that this one reads by name. Each is run once, however many others read it."""
    is_large: bool = False
    """Too large to remember. As an input, it is a temporary table until the request ends."""
    package: ClassVar[str] = __package__

    @classmethod
    def of(cls, name: str, inputs: Mapping[str, "Query | Computed"] | None = None, /, **fragments: object) -> Self:
        """A file of the package's `queries/`, with its slots filled by fragments that are already safe SQL."""
        return cls(sql.script(cls.package, f"queries/{name}.sql", **fragments), tuple((inputs or {}).items()))

    def once(self, name: str) -> "Query":
        """The same rows, which are found once in a request however many queries read them."""
        return Query(f"from {name}", ((name, replace(self, is_large=True)),))

    def then(self, select: str = "*", rest: str = "") -> Self:
        return type(self)(f"select {select} from (\n{self.text}\n) {rest}", self.inputs)


class _Answers:
    """Those of one publication. The least recently used go first."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._publication = ""
        self._tables: OrderedDict[Query | Computed, pa.Table] = OrderedDict()
        self._bytes = 0

    def get(self, publication: str, query: Query | Computed) -> "pa.Table | None":
        with self._lock:
            if publication != self._publication or query not in self._tables:
                return None
            self._tables.move_to_end(query)
            return self._tables[query]

    def put(self, publication: str, query: Query | Computed, table: "pa.Table") -> None:
        with self._lock:
            if publication != self._publication:
                self._publication, self._tables, self._bytes = publication, OrderedDict(), 0
            if query not in self._tables:
                self._tables[query] = table
                self._bytes += table.nbytes + _BYTES_PER_ANSWER
            while self._bytes > _CACHE_BYTES:
                self._bytes -= self._tables.popitem(last=False)[1].nbytes + _BYTES_PER_ANSWER


_answers = _Answers()
_preloaded: "dict[str, Arrays]" = {}
"""Those of one publication at most."""


def forget_preloaded() -> None:
    _preloaded.clear()


class Reports:
    """One publication, so that the figures of a page agree with each other."""

    def __init__(self, workspace: Workspace, db: Connection, remembers: bool = True) -> None:
        self.workspace = workspace
        self._remembers = remembers
        self._kept: dict[Hashable, Any] = {}
        self._db = db
        self._temporaries: dict[Query, str] = {}
        self._named: dict[str, Query | Computed] = {}
        path = engine.value_of(db, "select path from duckdb_databases() where database_name = current_database()")
        self._publication = f"{path} {workspace.settings.timezone}"

    def has(self, *tables: str) -> bool:
        found = self.facts(Query("select view_name from duckdb_views() where database_name = current_database()"))
        return {row["view_name"] for row in found} >= set(tables)

    def columns(self, table: str) -> list[str]:
        return list(self.types(table))

    def types(self, table: str) -> dict[str, str]:
        """Each column's type, as SQL writes it."""
        found = self.facts(Query(f"select column_name, column_type from (describe {sql.name(table)})"))
        return {row["column_name"]: row["column_type"] for row in found}

    def memory_limit(self) -> int:
        return engine.memory_limit(self._db)

    def keep_preloaded(self, arrays: "Arrays") -> None:
        """For all later requests on this publication."""
        forget_preloaded()
        _preloaded[self._publication] = arrays

    def preloaded(self, start: date, end: date) -> "Arrays | None":
        """If they have all the days from `start` until before `end`."""
        arrays = _preloaded.get(self._publication)
        return arrays if arrays and arrays.start <= start and end <= arrays.end else None

    def name_of(self, query: Query | Computed) -> str:
        """A name by which a piece of SQL can read these rows. They are found when first needed, and remembered."""
        name = f"_rows_{hashlib.sha256(repr(query).encode()).hexdigest()}"
        self._named[name] = query
        return name

    @contextmanager
    def reopened(self) -> Iterator["Reports"]:
        """For a query of this request that runs after it has ended, as a download does."""
        with reading(self.workspace) as reports:
            reports._named = self._named
            yield reports

    def fault_in(self, query: Query) -> str | None:
        """What is wrong with SQL of the user's, found without running it."""
        try:
            self.rows(Query(f"describe {query.text}"))
        except (duckdb.BinderException, duckdb.CatalogException, duckdb.ParserException) as error:
            return summary_of(error, lines=1)
        return None

    def rows(self, query: Query) -> list[Row]:
        if self._remembers:
            return list(self._table(query).to_pylist())
        found = self._execute(query)
        return [dict(zip(found.columns, row, strict=True)) for row in found.fetchall()]

    def facts(self, query: Query) -> list[Row]:
        """Rows about the tables themselves, which a request asks for again and again. They must not be changed."""
        return self.kept(query, lambda: self.rows(query))

    def kept(self, key: Hashable, work: Callable[[], T]) -> T:
        """The work's result, which is found once in a request."""
        if key not in self._kept:
            self._kept[key] = work()
        return cast("T", self._kept[key])

    def row(self, query: Query) -> Row:
        """The first row, or an empty one."""
        return next(iter(self.rows(query)), {})

    def stream(self, query: Query) -> Iterator[Row]:
        """Any number of rows, none of which are remembered."""
        for batch in self._execute(query).to_arrow_reader(10_000):
            yield from batch.to_pylist()

    def arrow(self, query: Query, **tables: "pa.Table") -> "pa.Table":
        """The rows, which are not remembered. The query can read `tables` by their names."""
        for name, table in tables.items():
            self._db.register(name, table)
        return self._execute(query).to_arrow_table()

    def batches(self, query: Query) -> "Iterator[pa.RecordBatch]":
        """Like `stream`, in large batches. There is always one."""
        import pyarrow as pa

        reader = self._execute(query).to_arrow_reader(_ROWS_IN_A_BATCH)
        yield pa.RecordBatch.from_pylist([], reader.schema)
        yield from reader

    def _table(self, query: Query | Computed) -> "pa.Table":
        if not self._remembers or (table := _answers.get(self._publication, query)) is None:
            table = self.arrow(query) if isinstance(query, Query) else query.table(self)
            if self._remembers:
                _answers.put(self._publication, query, table)
        return table

    def _execute(self, query: Query) -> duckdb.DuckDBPyRelation:
        self._provide(query)
        return self._db.sql(query.text)

    def _provide(self, query: Query) -> None:
        # Inputs have inputs of their own, which may use the same names. So all are run before any is named.
        inputs = [*query.inputs, *((name, each) for name, each in self._named.items() if name in query.text)]
        found = [(name, self._input(each)) for name, each in inputs]
        for name, table in found:
            if isinstance(table, str):
                self._db.execute(f"create or replace temporary view {name} as from {table}")
            else:
                self._db.register(name, table)

    def _input(self, query: Query | Computed) -> "pa.Table | str":
        if isinstance(query, Query) and (query.is_large or not self._remembers):
            return self._temporary(query)
        return self._table(query)

    def _temporary(self, query: Query) -> str:
        if query not in self._temporaries:
            self._provide(query)
            name = f"_temporary_{len(self._temporaries)}"
            self._db.execute(f"create temporary table {name} as {query.text}")
            self._temporaries[query] = name
        return self._temporaries[query]


@contextmanager
def reading(workspace: Workspace, remembers: bool = True) -> Iterator[Reports]:
    """An open publication keeps its replaced files on disk, so none stays open between requests.

    A process that asks only once need not remember the answers, and then starts without loading Arrow.
    """
    with open_reports(workspace) as db:
        limit = sql.text(workspace.settings.processing.memory_limit)
        db.execute(f"set memory_limit = {limit}; set parquet_metadata_cache = true")
        # Where queries share out a CTE's rows among them, it would test each row once more, and drop none.
        db.execute("set disabled_optimizers = 'cte_filter_pusher'")
        yield Reports(workspace, db, remembers)
