"""Finds the sessions that have some events, such as views of a page."""

from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, cast

from footfall.analysis.dimensions import Dimension
from footfall.analysis.reports import Query, Reports
from footfall.analysis.session_keys import INDEX, between, indexes_in_a_day, lasting_key

if TYPE_CHECKING:
    import pyarrow as pa

    from footfall.analysis.arrays import Arrays
    from footfall.analysis.session_rows import Array, RowsByIndex

VALUE = "_value"


@dataclass(frozen=True)
class EventFilter:
    dimension: Dimension
    of_events: str
    """SQL for the wanted rows of the dimension's table."""
    of_values: str | None
    """The same, for a table with each of the dimension's values in the column VALUE, if those are enough to tell."""
    start: date
    end: date
    """Sessions of other days may or may not meet the filter."""

    def condition(self, reports: Reports) -> str:
        """SQL on a row of fct_sessions. To look a session up in a bitmap takes a tenth of the time of a join."""
        if not indexes_in_a_day(reports):
            return f"{lasting_key(reports)} in (select _session from {self.counts_table(reports)})"
        return f"get_bit((select _bits::bit from {reports.name_of(self)} where _day = session_date), {INDEX}) = 1"

    def counts_table(self, reports: Reports) -> str:
        """A table of the sessions that have such events: the key as `_session`, and their number as `_events`."""
        columns = f"{lasting_key(reports)} as _session, count(*) as _events"
        return reports.name_of(Query(f"select {columns} from {self._events} group by all"))

    def counts(self, reports: Reports, arrays: "Arrays") -> "Array":
        """The number of such events in each session."""
        import numpy as np
        import pyarrow as pa

        if not (self.of_values and (loaded := arrays.occurrences_if_loaded(self.dimension))):
            found = arrays.load(reports, self.dimension.table, f"{between(self.start, self.end)} and {self.of_events}")
            return np.bincount(found.rows, minlength=arrays.sessions.count)
        query = Query(f"select coalesce({self.of_values}, false)::integer as is_wanted from _values")
        wanted = reports.arrow(query, _values=pa.table({VALUE: loaded.values}))
        return np.asarray(loaded.counts @ wanted["is_wanted"].to_numpy())

    def table(self, reports: Reports) -> "pa.Table":
        """A row for each day, with a bit for each index of a session."""
        arrays = reports.preloaded(self.start, self.end)
        if arrays and self.of_values and arrays.occurrences_if_loaded(self.dimension):
            return cast("RowsByIndex", arrays.sessions).bitmaps(self.counts(reports, arrays) > 0)
        # A blob has whole bytes.
        bits = f"bitstring_agg({INDEX}, 0, {indexes_in_a_day(reports) | 7})::blob"
        return reports.arrow(Query(f"select session_date as _day, {bits} as _bits from {self._events} group by all"))

    @property
    def _events(self) -> str:
        return f"{self.dimension.table} where {between(self.start, self.end)} and {self.of_events}"
