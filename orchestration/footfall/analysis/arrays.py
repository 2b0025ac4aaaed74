"""The visits of some days and their events as arrays of numbers, which add up several times as fast as rows of text."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from threading import Lock
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from footfall.analysis.dimensions import EVENTS, NONE, PAGE, SESSIONS, Dimension
from footfall.analysis.reports import Query, Reports
from footfall.analysis.session_keys import between
from footfall.analysis.session_rows import UNKNOWN, Array, session_rows

TICKS_IN_A_SECOND = 10_000
_MOST_DIMENSIONS = 4


class Loaded(NamedTuple):
    """The result of a query: each row's session, its value as a position in `values`, and its other columns."""

    rows: Array
    codes: Array
    values: pa.Array
    numbers: dict[str, Array]


class Occurrences(NamedTuple):
    """How often each session, a row, has each of a dimension's values, a column."""

    counts: sparse.csr_array
    values: pa.Array


@dataclass(frozen=True)
class Views:
    """All page views, session by session and in their order."""

    starts: Array
    """Where each session's views begin, and where the last one's end."""
    pages: Array
    """Positions in `names`."""
    names: pa.Array
    ticks: Array
    """The time on the page in whole numbers, whose sums do not depend on their order."""


class Arrays:
    """Each part is read when it is first asked for. Requests share them, so none may be changed."""

    def __init__(self, reports: Reports, start: date, end: date) -> None:
        self.start, self.end, self._days = start, end, between(start, end)
        self.sessions = session_rows(reports, self._days)
        self._columns: dict[str, Array] = {}
        self._occurrences: dict[Dimension, Occurrences] = {}
        self._views: Views | None = None
        self._lock = Lock()

    def load(self, reports: Reports, table: str, where: str, value: str = "", **numbers: str) -> Loaded:
        """`table` has the sessions or their events. `value` and `numbers` are SQL that is never null."""
        columns = [self.sessions.columns, *(f"{each} as _{name}" for name, each in numbers.items())]
        columns += [f"{value} as _value"] if value else []
        query = Query(f"select {', '.join(columns)} from {table} where {self._days} and ({where})")
        rows: list[Array] = []
        values: list[pa.Array] = []
        found: dict[str, list[Array]] = {name: [] for name in numbers}
        # Only one batch of text is in memory at a time.
        for batch in reports.batches(query):
            is_known = (sessions := self.sessions.of(batch)) != UNKNOWN
            known, sessions = (batch, sessions) if is_known.all() else (batch.filter(is_known), sessions[is_known])
            rows.append(sessions)
            values += [known["_value"].dictionary_encode()] if value else []
            for name, parts in found.items():
                parts.append(known[f"_{name}"].to_numpy())
        coded = pa.chunked_array(values).combine_chunks() if value else pa.array([]).dictionary_encode()
        joined = {name: np.concatenate(parts) for name, parts in found.items()}
        return Loaded(np.concatenate(rows), coded.indices.to_numpy(), coded.dictionary, joined)

    def rows_where(self, reports: Reports, visits: str) -> Array:
        """In rising order. `visits` is for the `where` of a query on fct_sessions."""
        return np.flatnonzero(self._spread(self.load(reports, SESSIONS, visits).rows, np.array(True)))

    def columns(self, reports: Reports, expressions: Mapping[str, str]) -> dict[str, Array]:
        """A whole number for each session, for each name."""
        if missing := {name: f"({each})::bigint" for name, each in expressions.items() if name not in self._columns}:
            found = self.load(reports, SESSIONS, "true", **missing)
            self._columns |= {name: self._spread(found.rows, numbers) for name, numbers in found.numbers.items()}
        return {name: self._columns[name] for name in expressions}

    def visitors(self, reports: Reports) -> Array:
        """A number for each session's visitor."""
        if "visitor_id" not in self._columns:
            found = self.load(reports, SESSIONS, "true", "visitor_id")
            self._columns["visitor_id"] = self._spread(found.rows, found.codes)
        return self._columns["visitor_id"]

    def occurrences(self, reports: Reports, dimension: Dimension) -> Occurrences:
        if (kept := self.occurrences_if_loaded(dimension)) is not None:
            return kept
        found = self.load(reports, dimension.table, dimension.where, dimension.key)
        entries = np.ones(len(found.rows), np.int32), (found.rows, found.codes)
        kept = Occurrences(sparse.csr_array(entries, (self.sessions.count, len(found.values))), found.values)
        with self._lock:
            self._occurrences[dimension] = kept
            if len(self._occurrences) > _MOST_DIMENSIONS:
                del self._occurrences[next(each for each in self._occurrences if each != PAGE)]
        return kept

    def occurrences_if_loaded(self, dimension: Dimension) -> Occurrences | None:
        return self._occurrences.get(dimension)

    def views(self, reports: Reports) -> Views:
        if self._views is None:
            self._views = self._read_views(reports)
        return self._views

    def _spread(self, rows: Array, numbers: Array) -> Array:
        """An array for all sessions, with 0 for those that are not among `rows`."""
        spread = np.zeros(self.sessions.count, numbers.dtype)
        spread[rows] = numbers
        return spread

    def _read_views(self, reports: Reports) -> Views:
        found = self.load(
            reports,
            EVENTS,
            "view_number > 0",
            # The time after any other event belongs to the page that is open.
            f"coalesce(if({PAGE.where}, page, previous_page), '{NONE}')",
            number="view_number::integer",
            ticks=f"round(coalesce(seconds_on_page, 0)::double * {TICKS_IN_A_SECOND})",
        )
        lengths = np.zeros(self.sessions.count, np.int32)
        np.maximum.at(lengths, found.rows, found.numbers["number"])
        starts = np.append(0, np.cumsum(lengths)).astype(np.int32)
        places = starts.take(found.rows) + found.numbers["number"] - 1
        # A model of the user's can leave views out, and their page is then unknown.
        names = pa.concat_arrays([found.values, pa.array([NONE])]).unique()
        pages = np.full(starts[-1], names.index(NONE).as_py(), np.int32)
        pages[places] = found.codes
        return Views(starts, pages, names, np.bincount(places, found.numbers["ticks"], len(pages)))


def arrays_of(reports: Reports, start: date, end: date) -> Arrays:
    """The preloaded ones if they have these days, and otherwise ones that last as long as the request."""
    return reports.kept((Arrays, start, end), lambda: reports.preloaded(start, end) or Arrays(reports, start, end))
