"""Adds up the measures of some visits from their arrays, in total or by one dimension."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date

import numpy as np
import pyarrow as pa
from scipy import sparse

from footfall.analysis.arrays import Arrays, arrays_of
from footfall.analysis.dimensions import SESSIONS, Dimension
from footfall.analysis.event_filters import EventFilter
from footfall.analysis.measures import OCCURRENCES, OF_A_SESSION, VISITORS
from footfall.analysis.reports import Reports
from footfall.analysis.session_rows import Array


@dataclass(frozen=True)
class Sums:
    """A row for each `value` that the visits have, with their number and a column for each measure."""

    start: date
    end: date
    visits: str
    """For the `where` of a query on fct_sessions."""
    by: Dimension | str
    """A dimension of events, or SQL on a session. It is empty for the total."""
    measures: tuple[str, ...]
    counted: EventFilter | None
    """The events that are a visit's occurrences, unless `by` has events."""

    def table(self, reports: Reports) -> pa.Table:
        arrays = arrays_of(reports, self.start, self.end)
        rows, occurrences, values = self._occurrences(reports, arrays)
        columns = arrays.columns(reports, {name: OF_A_SESSION[name] for name in self.measures if name in OF_A_SESSION})
        visitors = arrays.visitors(reports) if VISITORS in self.measures else None
        # Counting the visitors takes as long as all the sums.
        with ThreadPoolExecutor(1) as pool:
            distinct = None if visitors is None else pool.submit(_distinct, visitors.take(rows), occurrences)
            entries = np.ones(occurrences.nnz, np.int64), occurrences.indices, occurrences.indptr
            has_value, once = sparse.csr_array(entries, occurrences.shape).T, np.ones(len(rows), np.int64)
            sums = {name: has_value @ column.take(rows) for name, column in columns.items()}
            sums |= {"visits": has_value @ once}
            sums |= {OCCURRENCES: occurrences.T @ once} if OCCURRENCES in self.measures else {}
            sums |= {VISITORS: distinct.result()} if distinct else {}
        return pa.table({"value": values, **sums}).filter(sums["visits"] > 0)

    def _occurrences(self, reports: Reports, arrays: Arrays) -> tuple[Array, sparse.csr_array, pa.Array]:
        """The rows of the visits, how often each has each value, and the values."""
        if isinstance(self.by, Dimension):
            rows = arrays.rows_where(reports, self.visits)
            counts, values = arrays.occurrences(reports, self.by)
            return rows, counts[rows], values
        rows, codes, values, _ = arrays.load(reports, SESSIONS, self.visits, self.by)
        if not self.by:
            codes, values = np.zeros_like(rows), pa.nulls(1)
        events = self.counted.counts(reports, arrays).take(rows) if self.counted else np.ones_like(rows)
        entries = events, codes, np.arange(len(rows) + 1, dtype=np.int32)
        return rows.astype(np.intp), sparse.csr_array(entries, (len(rows), len(values))), values


def _distinct(visitors: Array, occurrences: sparse.csr_array) -> Array:
    """How many different visitors have each value."""
    values, every = occurrences.shape[1], int(visitors.max(initial=0)) + 1
    type_ = np.min_scalar_type(max(values, 1) * every)
    pairs = occurrences.indices.astype(type_) * type_.type(every)
    pairs += np.repeat(visitors.astype(type_), np.diff(occurrences.indptr))
    pairs.sort()
    is_first = np.append(True, pairs[1:] != pairs[:-1])[: len(pairs)]
    return np.diff(np.searchsorted(pairs[is_first], np.arange(values + 1, dtype=type_) * type_.type(every)))
