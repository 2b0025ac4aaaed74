"""The paths of any visits: from their first page, back from their last, or before and after any page."""

from collections.abc import Iterable
from dataclasses import dataclass

from footfall.analysis.dimensions import NONE
from footfall.analysis.metrics import Metric, select_list
from footfall.analysis.path_counts import Arrivals, Endings, Route, Steps
from footfall.analysis.reports import Query, Reports
from footfall.analysis.selection import Selection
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
            steps = Query.of("path_steps", condition=condition, depth=self.depth)
        else:
            steps = Query("from counted", (("counted", Arrivals(self._route(is_reversed), self.depth)),))
        arrivals = steps.then("depth, page, sum(visits)::bigint as visits, sum(exits)::bigint as exits", "group by all")
        busiest = Query.of("path_busiest", {"arrivals": arrivals}, branches=self.branches)
        pages = tuple(sorted({row["page"] for row in self.reports.rows(busiest) if row["depth"] < self.depth}))
        if self.is_stored:
            steps = steps.then(rest=f"where previous_page in {sql.texts(pages)}")
        else:
            steps = Query("from counted", (("counted", Steps(self._route(is_reversed), self.depth, pages)),))
        inputs = dict(steps.inputs) | {"arrivals": arrivals, "busiest": busiest}
        return Query.of("path_flows", inputs, steps=steps.text)

    def endings(self, is_reversed: bool, metrics: Iterable[Metric]) -> Query:
        """A row for each page on which paths end, however long they are."""
        return Query(
            f"select page, {select_list(metrics)} from endings group by page having sum(endings.exits) > 0",
            (("endings", Endings(self._route(is_reversed))),),
        )

    def _route(self, is_reversed: bool) -> Route:
        selection, goal = self.selection, self.map.goal
        visits = [selection.visits(self.reports)]
        for name, values in self.map.filter.items():
            listed = [values] if isinstance(values, str) else values
            visits.append(f"coalesce({sql.name(name)}::varchar, '{NONE}') in {sql.texts(listed)}")
        goals = "" if goal is None else f"type = 'goal' and coalesce(name, '{NONE}') = {sql.text(goal)}"
        return Route(selection.start, selection.end, " and ".join(visits), goals, self.start, self.around, is_reversed)
