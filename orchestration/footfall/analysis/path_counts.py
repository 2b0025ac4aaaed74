"""Follows visits through their page views, and counts their steps and where they end."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from footfall.analysis.arrays import TICKS_IN_A_SECOND, Arrays, Views, arrays_of
from footfall.analysis.dimensions import EVENTS
from footfall.analysis.periods_in_memory import periods_in_memory
from footfall.analysis.reports import Reports
from footfall.analysis.session_keys import between
from footfall.analysis.session_rows import Array

_VALUE = "engagement_value"
_NEVER = np.iinfo(np.int32).max


class _Walks(NamedTuple):
    """For each visit, the positions of the views at which its path begins and ends."""

    views: Views
    origins: Array
    ends: Array
    rows: Array
    arrays: Arrays
    direction: int

    def steps(self, deepest: int) -> Iterator[tuple[int, Array, Array]]:
        """For each depth, the views of the paths that get there, and whether they end with them."""
        places, ends = self.origins, self.ends
        for depth in range(1, deepest + 1):
            yield depth, places, (is_end := places == ends)
            onward = np.flatnonzero(~is_end)
            places, ends = places.take(onward) + self.direction, ends.take(onward)


@dataclass(frozen=True)
class Route:
    """Which visits are followed, from which of their views, and in which direction."""

    start: date
    end: date
    visits: str
    """For the `where` of a query on fct_sessions."""
    goal: str
    """SQL for the events that end a path, if any do. Visits without one have no path."""
    first_page: str
    around: str
    is_reversed: bool

    def walks(self, reports: Reports) -> Iterator[_Walks]:
        periods = periods_in_memory(reports, self.start, self.end)
        for period in periods:
            if len(periods) == 1 or reports.preloaded(*period):
                yield reports.kept((self, period), partial(self._walks, reports, arrays_of(reports, *period), *period))
            else:
                yield self._walks(reports, Arrays(reports, *period), *period)

    def _walks(self, reports: Reports, arrays: Arrays, start: date, end: date) -> _Walks:
        views, days = arrays.views(reports), between(start, end)
        rows = arrays.rows_where(reports, f"{days} and {self.visits}")
        firsts, lasts = views.starts.take(rows), views.starts.take(rows + 1) - 1
        has_path = firsts <= lasts
        if self.goal:
            found = arrays.load(reports, EVENTS, f"{days} and {self.goal}", number="view_number::integer")
            numbers = _least(arrays, found.rows, found.numbers["number"]).take(rows)
            has_path &= (numbers > 0) & (numbers != _NEVER)
            lasts = firsts + np.where(has_path, numbers, 0) - 1
        origins = lasts if self.is_reversed else firsts
        if self.around:
            places = np.flatnonzero(views.pages == views.names.index(self.around).as_py()).astype(np.int32)
            origins = _least(arrays, np.searchsorted(views.starts, places, "right") - 1, places).take(rows)
            has_path &= origins <= lasts
        if self.first_page:
            has_path[has_path] = views.pages.take(origins[has_path]) == views.names.index(self.first_page).as_py()
        ends, direction = (firsts, -1) if self.is_reversed else (lasts, 1)
        return _Walks(views, origins[has_path], ends[has_path], rows[has_path], arrays, direction)


def _least(arrays: Arrays, rows: Array, numbers: Array) -> Array:
    least = np.full(arrays.sessions.count, _NEVER, np.int32)
    np.minimum.at(least, rows, numbers)
    return least


@dataclass(frozen=True)
class Arrivals:
    """The visits that come to each page at each depth, and those that end there. A page can have several rows."""

    route: Route
    depth: int

    def table(self, reports: Reports) -> pa.Table:
        parts = []
        for walks in self.route.walks(reports):
            for depth, places, is_end in walks.steps(self.depth):
                pages, counts = _counted(depth, walks.views.pages.take(places), is_end)
                parts.append(pa.table({"page": walks.views.names.take(pages), **counts}))
        return pa.concat_tables(parts)


@dataclass(frozen=True)
class Steps:
    """The arrivals from some pages, each with its `previous_page`."""

    route: Route
    depth: int
    pages: tuple[str, ...]

    def table(self, reports: Reports) -> pa.Table:
        parts = []
        for walks in self.route.walks(reports):
            names, pages = walks.views.names, walks.views.pages
            is_wanted = np.asarray(pc.is_in(names, pa.array(self.pages, names.type)))
            for depth, places, is_end in walks.steps(self.depth):
                previous = pages.take(places - walks.direction * (depth > 1))
                kept = np.flatnonzero(is_wanted.take(previous) & (depth > 1))
                pairs = previous.take(kept).astype(np.int64) * len(names) + pages.take(places.take(kept))
                pairs, counts = _counted(depth, pairs, is_end.take(kept))
                before, page = map(names.take, np.divmod(pairs, len(names)))
                parts.append(pa.table({"previous_page": before, "page": page, **counts}))
        return pa.concat_tables(parts)


def _counted(depth: int, keys: Array, is_end: Array) -> tuple[Array, dict[str, Array]]:
    keys, visits = np.unique(keys * 2 + is_end, return_counts=True)
    return keys // 2, {"depth": np.full(len(keys), depth), "visits": visits, "exits": keys % 2 * visits}


@dataclass(frozen=True)
class Endings:
    """Every view of the paths counts, at any depth. The columns are those of paths_daily, so its metrics apply."""

    route: Route

    def table(self, reports: Reports) -> pa.Table:
        return pa.concat_tables([self._by_page(reports, walks) for walks in self.route.walks(reports)])

    def _by_page(self, reports: Reports, walks: _Walks) -> pa.Table:
        views, pages = walks.views, len(walks.views.names)
        value = walks.arrays.columns(reports, {_VALUE: f"coalesce({_VALUE}, 0)"})[_VALUE]
        value, last_pages = value.take(walks.rows), views.pages.take(walks.ends)
        # Every second row of this matrix is a path. The others are the views between two paths, and weigh nothing.
        bounds = np.zeros(2 * len(value) + 2, np.int32)
        bounds[1:-1:2], bounds[2:-1:2] = (
            np.minimum(walks.origins, walks.ends),
            np.maximum(walks.origins, walks.ends) + 1,
        )
        bounds[-1] = len(views.pages)

        def total(of_views: Array, of_paths: Array | int) -> Array:
            weights = np.zeros(len(bounds) - 1, of_views.dtype)
            weights[1::2] = of_paths
            return np.asarray(sparse.csc_array((of_views, views.pages, bounds), (pages, len(weights))) @ weights)

        once, exit_value = np.ones(len(views.pages), np.int64), np.zeros(pages, np.int64)
        np.add.at(exit_value, last_pages, value)
        return pa.table(
            {
                "page": views.names,
                "visits": total(once, 1),
                "exits": np.bincount(last_pages, minlength=pages),
                "engagement_value": total(once, value),
                "exit_value": exit_value,
                "duration_seconds": total(views.ticks, 1) / TICKS_IN_A_SECOND,
            }
        )
