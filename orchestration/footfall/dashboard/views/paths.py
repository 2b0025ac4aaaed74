"""Paths: how visits move from page to page, and where those that leave would have been worth the most."""

import streamlit as st

from footfall.analysis.dimensions import EVENTS
from footfall.analysis.metrics import metrics_of
from footfall.analysis.paths import Paths
from footfall.analysis.reports import Query, Reports, Row
from footfall.dashboard import formats, parts
from footfall.dashboard.address import Address
from footfall.dashboard.filters import Filters
from footfall.dashboard.sources import Queried
from footfall.dashboard.tables import Column, Table
from footfall.dashboard.views import chips, sankey
from footfall.dashboard.views.visits import NO_VISITS, choose_visits
from footfall.settings.jobs import PathMap
from footfall.storage import sql

_DEFAULT_MAP = "pages"
_MOST_PAGES = 500
_BRANCHES = (3, 5, 8, 12)
_ENDINGS = ("exits", "exit_rate", "seconds_per_visit", "value_per_exit", "value_per_onward_visit")
_FEW_GO_ON = "visits - exits < least(10, exits / 20)"
"""On a page where nearly all visits end, a few that go on say nothing of what the others were worth."""
_NO_EVENTS = f"The table {EVENTS} is not built yet. Run `footfall run` to see exits and to filter paths."


def show(reports: Reports, filters: Filters) -> None:
    if not reports.has("paths_daily"):
        raise parts.NothingToShowError(*NO_VISITS)
    paths = _choose(reports, filters)
    has_events = reports.has(EVENTS)
    if paths.around and has_events:
        _flows(paths, "flows_before", f"Before {paths.around}", is_reversed=True)
        _flows(paths, "flows", f"After {paths.around}", is_reversed=False)
    elif paths.is_stored or has_events:
        _flows(paths, "flows", "Flow", paths.map.reversed)
    if has_events:
        _endings(paths, filters, paths.map.reversed and not paths.around)
    else:
        parts.notice(_NO_EVENTS)


def _choose(reports: Reports, filters: Filters) -> Paths:
    selection, settings = choose_visits(reports, filters, "Paths"), reports.workspace.settings.paths
    maps = [row["map"] for row in reports.rows(Query.of("path_maps", default=sql.text(_DEFAULT_MAP)))]
    maps = [name for name in maps if name == _DEFAULT_MAP or name in settings.maps]
    if not maps:
        raise parts.NothingToShowError("No page views yet", "Paths are made of events of the type page_view.")
    map_column, start_column, around_column, depth_column, branch_column = st.columns([2, 3, 3, 1.3, 1.6])
    with map_column:
        labels = {each: formats.title_of(each) for each in maps}
        name = filters.one("map", "Map", labels, clears=("start", "depth", "exits_sort"))
    definition, around = settings.maps.get(name, PathMap()), filters.address.get("around") or ""
    start = filters.address.get("start") or ""
    if start and around:
        filters.ignore("start", start, "paths have either a start page or a page to look around")
        start = ""
    days = selection.dates_and_sites
    with start_column:
        busiest = Query.of("path_starts", condition=f"{days} and map = {sql.text(name)}", most=_MOST_PAGES)
        _select_page(
            filters, "start", "Last page" if definition.reversed else "Start page", start, reports.rows(busiest)
        )
    with around_column:
        busiest = Query.of("path_pages", condition=days, most=_MOST_PAGES)
        _select_page(filters, "around", "Or before and after a page", around, reports.rows(busiest))
    with depth_column:
        deepest = definition.depth or settings.depth
        depths = {str(n): formats.counted(n, "step") for n in range(1, deepest + 1)}
        depth = int(filters.one("depth", "Depth", depths, str(min(4, deepest))))
    with branch_column:
        branches = int(filters.one("branches", "Pages in each step", {str(n): f"Top {n}" for n in _BRANCHES}, "5"))
    return Paths(reports, selection, name, definition, depth, branches, start, around)


def _select_page(filters: Filters, name: str, label: str, page: str, busiest: list[Row]) -> None:
    options = list(dict.fromkeys([*(row["page"] for row in busiest), *filter(None, [page])]))
    cleared = dict.fromkeys(("start", "around", "exits_sort"))
    # The list holds only the busiest pages, so any other can be typed.
    filters.select_or_type(name, label, options, page or None, lambda new: {**cleared, name: new}, "Any")


def _describe(paths: Paths, is_reversed: bool) -> str:
    conditions = [
        f"{formats.title_of(name).lower()} {values if isinstance(values, str) else ' or '.join(values)}"
        for name, values in paths.map.filter.items()
    ]
    having = f" with {' and '.join(conditions)}" if conditions else ""
    goal = f' that reach "{paths.map.goal}"' if paths.map.goal else ""
    origin = "their first view of it" if paths.around else "their last page" if is_reversed else "their first page"
    return f"{having}{goal}, {'back ' if is_reversed else ''}from {origin}"


def _flows(paths: Paths, name: str, title: str, is_reversed: bool) -> None:
    query = paths.flows(is_reversed)
    flows = paths.reports.rows(query)
    visits = sum(flow["visits"] for flow in flows if flow["depth"] == 1)
    with parts.panel(name, title, formats.counted(visits, "visit") + _describe(paths, is_reversed)) as header:
        if not flows:
            parts.note("No visits match the filters.")
            return
        ending = "Start of visit" if is_reversed else "Goal" if paths.map.goal else "Exit"
        sankey.show(flows, ending, is_reversed, name, is_around=bool(paths.around))
        labelled = query.then(
            f"* replace (if(depth > 1, coalesce(previous_page, '{sankey.OTHER}'), null) as previous_page, "
            f"coalesce(page, '{sankey.OTHER}') as page)"
        )
        columns = [
            Column("depth", "Step"),
            Column("previous_page", "From"),
            Column("page", "Page"),
            Column("visits", "Visits"),
            Column("exits", "End here"),
        ]
        Table(name, columns, Queried(paths.reports, labelled, ["previous_page", "page"]), "depth").offer_download(
            header
        )


def _endings(paths: Paths, filters: Filters, is_reversed: bool) -> None:
    reports, metrics = paths.reports, metrics_of(paths.reports, "paths_daily")
    endings = paths.endings(is_reversed, metrics.values())
    source = Queried(
        reports, endings.then(f"* replace (if({_FEW_GO_ON}, 0, lost_value) as lost_value)"), ["-exits", "page"]
    )

    def link(row: Row) -> Address:
        return chips.narrowed_to(reports, filters, paths.selection, "page", row["page"])

    columns = [Column("page", "Page", link=link), Column("visits", "Views", "count")]
    about = "At any step, also beyond the diagram."
    if paths.map.goal or is_reversed:
        # Here a path ends with the goal or with the visit's first page, and nothing is lost.
        title, label = ("Where visits began", "Began") if is_reversed else ("Where the goal is met", "Met it")
        order = "-exits"
        columns += [
            Column.of(metrics["seconds_per_visit"]),
            Column("exits", f"{label} here", "count", has_bar=True),
            Column("exit_rate", "Share", "share"),
        ]
    else:
        title, order = "Exits that lose the most value", "-lost_value"
        about += " The value lost is what those who left would have added, had they been worth as much as the others."
        columns += [*map(Column.of, metrics.named(*_ENDINGS)), Column.of(metrics["lost_value"], has_bar=True)]
    with parts.panel("exits", title, about) as header:
        Table("exits", columns, source, order, page_rows=10).show(filters, header)
