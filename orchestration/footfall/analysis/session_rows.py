"""Gives each session of some days a row in the arrays, and finds the rows of the sessions that a query returns."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from footfall.analysis.dimensions import SESSIONS
from footfall.analysis.reports import Query, Reports
from footfall.analysis.session_keys import ID, INDEX, indexes_in_a_day

Array = NDArray[Any]
UNKNOWN = -1


def session_rows(reports: Reports, days: str) -> "RowsByIndex | RowsById":
    """Its `of` takes rows of fct_sessions or fct_events with its `columns`. Any other session is UNKNOWN."""
    return RowsByIndex(reports, days) if indexes_in_a_day(reports) else RowsById(reports, days)


class RowsByIndex:
    columns = f"session_date, {INDEX}"

    def __init__(self, reports: Reports, days: str) -> None:
        sessions = reports.arrow(Query(f"select {self.columns} from {SESSIONS} where {days}"))
        day, index = _days(sessions["session_date"].combine_chunks()), sessions[INDEX].to_numpy()
        self._first_day, self.count = day.min() if len(day) else 0, len(day)
        sizes = np.zeros(day.max(initial=self._first_day) - self._first_day + 1, np.int32)
        np.maximum.at(sizes, day - self._first_day, index + 1)
        self._day_starts = np.append(0, np.cumsum(sizes))
        # The index has gaps where the sessions of bots were.
        is_session = np.zeros(self._day_starts[-1], bool)
        is_session[self._day_starts.take(day - self._first_day) + index] = True
        self._rows = np.full(len(is_session), UNKNOWN, np.int32)
        self._rows[is_session] = np.arange(self.count)

    def of(self, found: pa.RecordBatch) -> Array:
        starts = self._day_starts.take(_days(found["session_date"]) - self._first_day)
        return np.asarray(self._rows.take(starts + found[INDEX].to_numpy()))

    def bitmaps(self, is_marked: Array) -> pa.Table:
        """Turns a flag for each row into `_bits` for each `_day`, with a bit for each index."""
        flags, days = is_marked.take(self._rows), np.flatnonzero(np.diff(self._day_starts))
        bits = [np.packbits(flags[self._day_starts[day] : self._day_starts[day + 1]]).tobytes() for day in days]
        return pa.table(
            {"_day": (days + self._first_day).astype("datetime64[D]"), "_bits": pa.array(bits, pa.binary())}
        )


class RowsById:
    columns = ID

    def __init__(self, reports: Reports, days: str) -> None:
        self._ids = reports.arrow(Query(f"select {ID} from {SESSIONS} where {days}"))[ID].combine_chunks()
        self.count = len(self._ids)

    def of(self, found: pa.RecordBatch) -> Array:
        return np.asarray(pc.index_in(found[ID], self._ids).fill_null(UNKNOWN))


def _days(dates: pa.Array) -> Array:
    return np.asarray(dates.view(pa.int32()))
