"""Paths: how visits move from page to page, and where those that leave would have been worth the most."""

import streamlit as st

from footfall.dashboard import formats, parts
from footfall.dashboard.filters import Filters
from footfall.dashboard.metrics import metrics_of, select_list
from footfall.dashboard.reports import Query, Reports
from footfall.dashboard.sources import Queried
from footfall.dashboard.tables import Column, Table
from footfall.dashboard.views import sankey
from footfall.dashboard.views.visits import choose_visits
from footfall.settings.jobs import PathMap
from footfall.storage import sql

_DEFAULT_MAP = "pages"
_MOST_START_PAGES = 500
_BRANCHES = (3, 5, 8, 12)
_ENDINGS = ("visits", "exits", "exit_rate", "seconds_per_visit")
_VALUES = ("value_per_exit", "value_per_onward_visit")


def show(reports: Reports, filters: Filters) -> None:
    selection = choose_visits(reports, filters, "Paths")
    maps = {row["map"]: row["depth"] for row in reports.rows(Query.of("path_maps", default=sql.text(_DEFAULT_MAP)))}
    if not maps:
        raise parts.NothingToShowError("No page views yet", "Paths are made of events of the type page_view.")
    map_column, start_column, depth_column, branch_column = st.columns([2, 4, 1.3, 2])
    with map_column:
        name = filters.one("map", "Map", {each: formats.title_of(each) for each in maps}, clears=("start", "depth"))
    definition = reports.workspace.settings.paths.maps.get(name, PathMap())
    condition = f"{selection.dates_and_sites} and map = {sql.text(name)}"
    with start_column:
        start = _select_start(reports, filters, condition, "Last page" if definition.reversed else "Start page")
    with depth_column:
        depths = {str(n): formats.counted(n, "step") for n in range(1, maps[name] + 1)}
        depth = int(filters.one("depth", "Depth", depths, str(min(4, maps[name]))))
    with branch_column:
        branches = int(filters.one("branches", "Pages in each step", {str(n): f"Top {n}" for n in _BRANCHES}, "5"))
    steps = Query.of(
        "path_steps",
        condition=f"{condition} and path[1] = {sql.text(start)}" if start else condition,
        depth=depth,
    )
    ending = "Start of visit" if definition.reversed else "Goal" if definition.goal else "Exit"
    _flows(reports, steps, branches, ending, definition.reversed)
    _exits(reports, filters, steps, definition)


def _select_start(reports: Reports, filters: Filters, condition: str, label: str) -> str:
    start = filters.address.get("start") or ""
    pages = [row["page"] for row in reports.rows(Query.of("path_starts", condition=condition, most=_MOST_START_PAGES))]
    options = list(dict.fromkeys([*pages, start] if start else pages))
    binding = filters.bind("start", start or None, lambda new: {"start": new})
    # The list holds only the busiest pages, so any other can be typed.
    st.selectbox(label, options, None, placeholder="Any", accept_new_options=True, filter_mode="contains", **binding)
    return start


def _describe(definition: PathMap) -> str:
    conditions = [
        f"{formats.title_of(name).lower()} {values if isinstance(values, str) else ' or '.join(values)}"
        for name, values in definition.filter.items()
    ]
    visits = f"Visits with {' and '.join(conditions)}" if conditions else "Visits"
    goal = f' that reach "{definition.goal}"' if definition.goal else ""
    return f"{visits}{goal}, {'back from their last page' if definition.reversed else 'from their first page'}"


def _flows(reports: Reports, steps: Query, branches: int, ending: str, is_reversed: bool) -> None:
    query = Query.of("path_flows", {"steps": steps}, branches=branches)
    flows = reports.rows(query)
    visits = sum(flow["visits"] for flow in flows if flow["depth"] == 1)
    with parts.panel("flows", "Flow", formats.counted(visits, "visit")) as header:
        if not flows:
            parts.note("No visits match the filters.")
            return
        sankey.show(flows, ending, is_reversed)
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
        Table("flows", columns, Queried(reports, labelled, ["previous_page", "page"]), "depth").offer_download(header)


def _exits(reports: Reports, filters: Filters, steps: Query, definition: PathMap) -> None:
    metrics = metrics_of(reports, "paths_daily")
    source = Queried(
        reports,
        Query.of("path_exits", {"steps": steps}, measures=select_list(metrics.values())),
        ["-exits", "depth", "page"],
    )
    columns = [Column("page", "Page"), Column("depth", "Pages in the path" if definition.reversed else "Step", "count")]
    if definition.goal or definition.reversed:
        # Here a path ends with the goal or with the visit's first page, and nothing is lost.
        title, label = ("Where visits began", "Began") if definition.reversed else ("Where the goal is met", "Met it")
        about, order = "", "-exits"
        columns += [
            *map(Column.of, metrics.named("visits", "seconds_per_visit")),
            Column("exits", f"{label} here", "count", has_bar=True),
            Column("exit_rate", "Share", "share"),
        ]
    else:
        title, order = "Exits that lose the most value", "-lost_value"
        about = "The engagement value that those who left would have added, had they been worth as much as the others."
        columns += [*map(Column.of, metrics.named(*_ENDINGS, *_VALUES)), Column.of(metrics["lost_value"], has_bar=True)]
    with parts.panel("exits", title, about) as header:
        Table("exits", columns, source, order, page_rows=10).show(filters, header)
