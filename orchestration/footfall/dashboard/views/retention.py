"""Retention: how many visitors come back week by week, and how many customers month by month."""

from dataclasses import dataclass, replace
from datetime import date

from footfall.analysis.reports import Reports, Row
from footfall.analysis.selection import Extent, Selection, extent_of
from footfall.dashboard import formats, heat_map, parts
from footfall.dashboard.filters import Filters
from footfall.dashboard.heat_map import Cell, Line
from footfall.dashboard.reports import Query
from footfall.dashboard.sources import Queried
from footfall.dashboard.tables import Column, Table
from footfall.dashboard.views import chips
from footfall.dashboard.views.visits import ALL_TIME, choose_visits

NO_COHORTS = (
    "No visits or sales yet",
    "Load web events to see which visitors come back, or sales to see which customers do. Either is enough.",
    "footfall ingest events FILE",
    "footfall ingest order_items FILE",
    "footfall run",
)
_NO_VISIT = "(no visit)"
_MOST_PERIODS = _MOST_COHORTS = 24


@dataclass(frozen=True)
class Kind:
    name: str
    unit: str
    table: str
    by_first_session: str
    """The rows that `table` sums, each with the session that filters apply to. `{}` takes the condition on that."""
    sums: tuple[str, ...]
    when_missing: str


@dataclass(frozen=True)
class Measure:
    label: str
    amount: str
    """SQL for cohort_grid.sql."""
    unit: str


_VISITORS = Kind(
    "visitors",
    "week",
    "visitor_retention",
    "(select *, unnest(active_weeks) as weeks_since, 1 as active from main_internal.int_visitor_cohorts where {})",
    ("active",),
    "To see which visitors come back, load web events with `footfall ingest events FILE`.",
)
_CUSTOMERS = Kind(
    "customers",
    "month",
    "customer_cohorts",
    "(from main_internal.int_cohort_months where {})",
    ("active", "orders", "revenue", "margin", "revenue_with_margin"),
    "To see which customers buy again, load sales that have a customer_id with `footfall ingest order_items FILE`.",
)
_MEASURES = {
    "active": Measure("Share who came back", "coalesce(cells.active, 0)", "share"),
    "revenue": Measure("Revenue per customer", "sum(cells.revenue) over so_far", "money"),
    "margin": Measure("Margin per customer", "sum(cells.margin) over so_far", "money"),
}


def show(reports: Reports, filters: Filters) -> None:
    kinds = [kind for kind in (_VISITORS, _CUSTOMERS) if _has_rows(reports, kind.table)]
    if not kinds:
        raise parts.NothingToShowError(*NO_COHORTS)
    about = "Dates choose the cohorts. Filters apply to a person's first visit."
    selection = choose_visits(reports, filters, "Retention", about, period=ALL_TIME, extent=_extent(reports))
    for kind in kinds:
        Cohorts(reports, filters, selection, kind).show()
    for kind in (_VISITORS, _CUSTOMERS):
        if kind not in kinds:
            parts.note(*parts.with_code(kind.when_missing))


def _has_rows(reports: Reports, table: str) -> bool:
    return reports.has(table) and bool(reports.rows(Query(f"select 1 as found from {table} limit 1")))


def _extent(reports: Reports) -> Extent:
    """The days of the visits and of the sales together."""
    today, visits = reports.workspace.today(), extent_of(reports)
    sales = Query(f"select min(order_date), max(order_date) from fct_orders where order_date <= date '{today}'")
    days = [day for day in reports.row(sales).values() if day] if reports.has("fct_orders") else []
    days += [visits.first_date, visits.newest_date] if visits else []
    first, newest = min(days, default=today), max(days, default=today)
    return replace(visits or Extent(first, newest, today), first_date=first, newest_date=newest)


@dataclass(frozen=True)
class Cohorts:
    reports: Reports
    filters: Filters
    selection: Selection
    kind: Kind

    @property
    def cells(self) -> Query:
        kind, selection, rows = self.kind, self.selection, self.kind.table
        if selection.is_filtered:
            sessions = f"select session_id from fct_sessions where {selection.matching(self.reports)}"
            rows = kind.by_first_session.format(f"first_session_id in ({sessions})")
        sums = ", ".join(f"sum({name}) as {name}" for name in kind.sums)
        return Query.of("cohort_cells", rows=rows, unit=kind.unit, sums=sums, start=selection.start, end=selection.end)

    def show(self) -> None:
        name, unit = self.kind.name, self.kind.unit
        first = "visit" if self.kind is _VISITORS else "order"
        about = f"By the {unit} of their first {first}. The columns count the {unit}s since."
        with parts.panel(name, name.capitalize(), about) as header:
            with header:
                measure = self._choose_measure()
            cohorts = self._lines(measure, "cohort")
            if not cohorts:
                parts.note(f"No {name} match the dates and filters.")
                return
            self._offer_download(header)
            total = [replace(line, is_total=True) for line in self._lines(measure, "'All cohorts'")]
            self._draw(name, unit.capitalize(), [*total, *reversed(cohorts[:_MOST_COHORTS])], measure)
            parts.note(self._footnote(len(cohorts), measure))
        channels = sorted(self._lines(measure, "first_channel"), key=lambda line: (-line.people, line.label))
        if [line.label for line in channels] != [_NO_VISIT]:
            about = f"The same cohorts, by the channel of their first visit. Only complete {unit}s count."
            with parts.panel(f"{name}_by_channel", f"{name.capitalize()} by first channel", about):
                self._draw(f"{name}_by_channel", "Channel", list(map(self._linked, channels)), measure)

    def _choose_measure(self) -> Measure:
        if self.kind is _VISITORS:
            return _MEASURES["active"]
        return _MEASURES[self.filters.one("measure", "Show", {name: each.label for name, each in _MEASURES.items()})]

    def _lines(self, measure: Measure, label: str) -> list[Line]:
        """A line that pools cohorts takes only their complete periods."""
        counted = "true" if label == "cohort" else "is_complete"
        slots = {"amount": measure.amount, "label": label, "counted": counted, "periods": _MOST_PERIODS}
        window = self.reports.row(Query("select currency from insights_window")) if measure.unit == "money" else {}
        lines: dict[str | date, Line] = {}
        rows = self.reports.rows(Query.of("cohort_grid", {"cells": self.cells}, **slots))
        largest = max((abs(row["value"] or 0) for row in rows), default=0)
        for row in rows:
            line = lines.setdefault(row["label"], Line(formats.written(row["label"], self.kind.unit), row["people"]))
            if row["value"] is not None:
                line.cells[row["period"]] = self._cell(row, measure, window.get("currency"), largest)
        return list(lines.values())

    def _cell(self, row: Row, measure: Measure, currency: str | None, largest: float) -> Cell:
        value, people = row["value"], f"{row['counted_people']:,} {self.kind.name}"
        if measure.unit == "share":
            about = f"{row['total']:,.0f} of {people}"
        else:
            about = f"{formats.written(row['total'], 'money', currency)} from {people}"
        return Cell(value, formats.written(value, measure.unit, currency, largest), about, row["is_complete"])

    def _linked(self, line: Line) -> Line:
        if line.label == _NO_VISIT:
            return line
        return replace(line, link=chips.narrowed_to(self.reports, self.filters, self.selection, "channel", line.label))

    def _draw(self, name: str, heading: str, lines: list[Line], measure: Measure) -> None:
        heat_map.show(name, (heading, self.kind.name.capitalize()), lines, int(measure.unit == "share"))

    def _footnote(self, cohorts: int, measure: Measure) -> str:
        unit, totals = self.kind.unit, self.reports.row(Query.of("cohort_totals", {"cells": self.cells}))
        notes = [
            f"* The data does not reach the end of this {unit}.",
            f"All cohorts pools only complete {unit}s, so its last columns are the oldest cohorts'.",
        ]
        if cohorts > _MOST_COHORTS or totals["last_period"] >= _MOST_PERIODS:
            notes += [f"The CSV goes beyond {_MOST_COHORTS} cohorts and {_MOST_PERIODS} {unit}s."]
        if measure.unit == "money":
            notes += ["Each amount includes the months before it."]
        if totals["has_strays"]:
            notes += ["Rows dated far ahead of the rest are only in the CSV."]
        if self.kind is _CUSTOMERS and self.selection.is_filtered:
            notes += ["The filters leave out customers who had no visit before their first order."]
        if measure is _MEASURES["margin"]:
            costed = Query(
                "select sum(revenue_with_margin) / sum(revenue) as share from cells", (("cells", self.cells),)
            )
            notes += [f"{formats.written(self.reports.row(costed)['share'] or 0, 'share')} of the revenue has a cost."]
        return " ".join(notes)

    def _offer_download(self, header: object) -> None:
        unit = self.kind.unit
        labels = {"cohort": f"Cohort {unit}", "period": f"{unit.capitalize()}s since"}
        names = ("cohort", "period", "first_channel", *self.kind.sums, "is_complete")
        columns = [Column(name, labels.get(name, formats.title_of(name))) for name in names]
        rows = Queried(self.reports, self.cells.then("*, period < complete_periods as is_complete"), names[1:3])
        Table(self.kind.name, columns, rows, "cohort").offer_download(header)
