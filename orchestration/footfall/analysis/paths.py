"""The paths of any visits: from their first page, back from their last, or before and after any page."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from footfall.analysis.dimensions import NONE
from footfall.analysis.metrics import Metric, select_list
from footfall.analysis.reports import Query, Reports
from footfall.analysis.selection import Selection
from footfall.analysis.session_keys import session_key, spans
from footfall.settings.jobs import PathMap
from footfall.storage import sql


@dataclass(frozen=True)
class Paths:
    reports: Reports
    selection: Selection
    name: str
    map: PathMap
    depth: int
    branches: int
    start: str = ""
    """Only the paths that begin with this page. Those of a reversed map begin with the last page."""
    around: str = ""
    """Count the steps from each visit's first view of this page."""

    @property
    def is_stored(self) -> bool:
        """Whether paths_daily has them."""
        return not (self.selection.conditions or self.around)

    def flows(self, is_reversed: bool) -> Query:
        """The visits that come to each step's busiest pages, and to all others together."""
        if self.is_stored:
            condition = f"{self.selection.dates_and_sites} and map = {sql.text(self.name)}"
            condition += f" and path[1] = {sql.text(self.start)}" if self.start else ""
            steps = arrivals = Query.of("path_steps", condition=condition, depth=self.depth)
        else:
            views, side = self._views(), "before" if is_reversed else "after"
            near = "true" if self.around or is_reversed else f"view_number <= {self.depth}"
            steps = Query.of(f"path_steps_{side}", dict(views.inputs), views=views.text, near=near)
            arrivals = self._from_totals("path_arrivals", is_reversed, depth=self.depth)
        arrivals = arrivals.then(
            "depth, page, sum(visits)::bigint as visits, sum(exits)::bigint as exits", "group by all"
        )
        busiest = Query.of("path_busiest", {"arrivals": arrivals}, branches=self.branches)
        pages = sorted({row["page"] for row in self.reports.rows(busiest)})
        slots = {"pages": sql.text(" ".join(pages)), "or_none": "or previous_page is null" if NONE in pages else ""}
        inputs = dict(steps.inputs) | {"arrivals": arrivals, "busiest": busiest}
        return Query.of("path_flows", inputs, steps=steps.text, depth=self.depth, **slots)

    def endings(self, is_reversed: bool, metrics: Iterable[Metric]) -> Query:
        """A row for each page on which paths end, however long they are."""
        return self._from_totals("path_endings", is_reversed, measures=select_list(metrics))

    def _from_totals(self, name: str, is_reversed: bool, **slots: object) -> Query:
        views = self._views()
        # Each value to group by costs time.
        steps = 0 if self.is_stored else self.depth
        is_first = "view_number = 1" if self.around or self.map.reversed else "false"
        totals = Query.of("path_totals", dict(views.inputs), views=views.text, steps=steps, is_first=is_first)
        is_end, onward = ("is_first", "-distance") if is_reversed else ("is_last", "distance")
        return Query.of(name, {"totals": totals}, is_end=is_end, onward=onward, **slots)

    def _views(self) -> Query:
        up_to_goal = "" if self.map.goal is None else "and view_number <= last_view"
        distance = "view_number - origin" if self.around or self.map.reversed else "view_number - 1"
        parts = [
            Query.of("path_views", dates=days, key=span.key, up_to_goal=up_to_goal, distance=distance).text
            for span in spans(self.reports, self.selection.start, self.selection.end)
            for days in span.parts
        ]
        return Query("union all\n".join(parts), (("origins", replace(self._origins(), is_large=True)),))

    def _origins(self) -> Query:
        visits = [self.selection.visits(self.reports)]
        for name, values in self.map.filter.items():
            listed = [values] if isinstance(values, str) else values
            visits.append(f"coalesce({sql.name(name)}::varchar, '{NONE}') in {sql.texts(listed)}")
        origin, origin_join = "last_view" if self.map.reversed else "1", ""
        if self.around:
            bound = "> 0" if self.map.goal is None else "<= last_view"
            origin, origin_join = "found.view_number", _first("page_view", "page", self.around, bound)
        elif self.start:
            origin_join = (
                "semi join events on paths.session = events.session "
                f"and view_number = {origin} and {_is('page_view', 'page', self.start)}"
            )
        goal = self.map.goal
        return Query.of(
            "path_origins",
            dates=self.selection.dates(),
            key=session_key(self.reports),
            visits=" and ".join(visits),
            last_view="page_views" if goal is None else "found.view_number",
            goal_join="" if goal is None else _first("goal", "name", goal),
            origin=origin,
            origin_join=origin_join,
        )


def _first(type_: str, column: str, value: str, bound: str = "> 0") -> str:
    """Joins the number of the page view at which each session first has such an event."""
    found = f"select session, min(view_number) as view_number from events where {_is(type_, column, value)}"
    return f"inner join ({found} group by all) as found using (session) where found.view_number {bound}"


def _is(type_: str, column: str, value: str) -> str:
    known = f"coalesce({column}, '{NONE}')" if value == NONE else column
    return f"type = '{type_}' and {known} = {sql.text(value)}"
