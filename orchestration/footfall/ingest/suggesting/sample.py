"""The first rows of a file, as columns that a guess can be tested on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from footfall.entities import ROW_ID, Kind
from footfall.ingest.reading.raw import FAULT, RawTable
from footfall.ingest.values.typed import NO_ID, TOTALS_LABEL
from footfall.storage import engine, sql
from footfall.storage.engine import Connection

Numbers = NDArray[np.float64]
"""One for each row, and NaN where it has none."""

_TABLE = "first_rows"
_MOST_ROWS, _MOST_CELLS = 100_000, 2_000_000
_MOST = 0.8
_NO_VALUE = sql.texts([*NO_ID, "-", "--", "n/a", "nan", "NaT"])


@dataclass(frozen=True)
class Profile:
    """What most of a column's values can be read as."""

    example: str
    misfit: str
    """A value that is neither a number nor a time, if there is one."""
    filled: int
    variety: int
    words: Sequence[str]
    """All its values, if there are few."""
    is_number: bool
    is_time: bool
    is_clock: bool
    """Times of day without a date."""
    has_percent_signs: bool
    mark: str | None
    """The decimal mark, if its values show one."""

    def suits(self, kind: Kind) -> bool:
        return self.is_time if kind.is_time else (self.is_number and not self.has_percent_signs) or not kind.is_number


class Sample:
    def __init__(self, db: Connection, raw: RawTable) -> None:
        self.db, self.whole = db, raw
        db.execute("set preserve_insertion_order = true")
        db.execute(
            f"create table {_TABLE} as from ({raw.query}) limit {min(_MOST_ROWS, _MOST_CELLS // len(raw.types))}"
        )
        self.raw = replace(raw, query=f"from {_TABLE}", slices=[f"from {_TABLE}"])
        self.rows: int = engine.value_of(db, f"select count(*) from {_TABLE}")
        self.profiles = self._profile(list(raw.types))
        """Of the columns that are not empty."""
        self._fetched: dict[str, Numbers] = {}

    def usual_fault(self) -> str | None:
        """Why most rows cannot be split into cells, if so."""
        fault: str | None = engine.value_of(
            self.db, f"select if(count({FAULT}) * 2 > count(*), mode({FAULT}), null) from {_TABLE}"
        )
        return fault

    def amount_sql(self, heading: str) -> str:
        """How a mapping reads the column as a number."""
        profile, cell = self.profiles[heading], sql.name(heading)
        cell = f"rtrim({cell}, '%')" if profile.has_percent_signs else cell
        marks = {each.mark for each in self.profiles.values() if each.is_number} - {None}
        has_comma = profile.mark == "," or (
            not profile.mark and marks == {","} and self.raw.types[heading] == "VARCHAR"
        )
        return f"number({cell}, ',')" if has_comma else f"number({cell})"

    def numbers(self, heading: str) -> Numbers:
        return self._fetch(self.amount_sql(heading))

    def groups(self, headings: Sequence[str]) -> Numbers:
        """The same number for rows that have the same values."""
        cells = [f"tidy({sql.name(heading)}::varchar)" for heading in headings]
        has_any = " or ".join(f"{cell} not in {_NO_VALUE}" for cell in cells)
        return self._fetch(f"if({has_any}, hash({', '.join(cells)}) >> 11, null)")

    def is_among(self, heading: str, words: Sequence[str]) -> NDArray[np.bool_]:
        return np.nan_to_num(self._fetch(f"tidy({sql.name(heading)}::varchar) in {sql.texts(words)}")) > 0

    def repeats(self, headings: Sequence[str]) -> float:
        """The share of rows whose values here are those of an earlier row that differs elsewhere."""
        keys = self.groups(headings)
        has_key = ~np.isnan(keys)
        distinct_rows = len(np.unique(self.groups(list(self.profiles))[has_key]))
        return 1 - len(np.unique(keys[has_key])) / distinct_rows if distinct_rows else 0

    def _fetch(self, expression: str) -> Numbers:
        if expression not in self._fetched:
            query = f"select coalesce(({expression})::double, 'nan') as number from {_TABLE} order by {ROW_ID}"
            self._fetched[expression] = np.asarray(self.db.execute(query).fetchnumpy()["number"], np.float64)
        return self._fetched[expression]

    def _profile(self, headings: list[str]) -> dict[str, Profile]:
        query = sql.script(
            __package__,
            "profile.sql",
            cells=", ".join(f"{sql.name(heading)}::varchar" for heading in headings),
            headings=sql.texts(headings),
            rows=_TABLE,
            no_value=_NO_VALUE,
            most=_MOST,
            totals_label=sql.text(TOTALS_LABEL),
        )
        found = sorted(self.db.execute(query).fetchall())
        return {headings[position - 1]: Profile(*facts) for position, *facts in found}


def neighbours(groups: Numbers) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The positions of pairs of rows: each row, and the next one of its group."""
    order = np.argsort(groups, kind="stable")
    together = groups[order[:-1]] == groups[order[1:]]
    return order[:-1][together], order[1:][together]


def share(of: NDArray[np.bool_]) -> float:
    return float(of.mean()) if len(of) else 0
