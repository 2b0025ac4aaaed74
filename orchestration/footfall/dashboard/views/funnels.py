"""Funnels: how many people go through some steps in order, where they drop out, and how that differs among them."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import asdict
from datetime import timedelta
from itertools import pairwise

import streamlit as st

from footfall.analysis.conditions import IS, Condition
from footfall.analysis.dimensions import dimensions_of, obstacle_to
from footfall.analysis.funnel_steps import no_match_message
from footfall.analysis.funnels import TABLES, Counts, Question, Step
from footfall.analysis.reports import Reports, Row
from footfall.analysis.selection import Extent, Selection
from footfall.dashboard import charts, formats, parts
from footfall.dashboard.filters import Filters
from footfall.dashboard.sources import Listed
from footfall.dashboard.tables import Column, Table
from footfall.dashboard.views import chips
from footfall.dashboard.views.funnel_builder import COUNTED, choose_funnel
from footfall.dashboard.views.visits import choose_visits, visits_extent
from footfall.days import ONE_DAY
from footfall.settings.funnels import Funnel

_USUAL_BREAKDOWN, _NO_BREAKDOWN = "device", "(none)"
_NOT_BUILT = ("Funnels are not built yet", "They need tables that the next run adds.", "footfall run")


def show(reports: Reports, filters: Filters) -> None:
    extent = visits_extent(reports)
    if not reports.has(*TABLES):
        raise parts.NothingToShowError(*_NOT_BUILT)
    about = "Dates and filters apply to the visit in which someone starts."
    selection = choose_visits(reports, filters, "Funnels", about, extent=extent)
    if (funnel := choose_funnel(reports, filters)) is None:
        return
    breakdowns = _breakdowns(reports)
    breakdown = filters.chosen(
        "by", list(breakdowns), _USUAL_BREAKDOWN if _USUAL_BREAKDOWN in breakdowns else _NO_BREAKDOWN
    )
    by = None if breakdown == _NO_BREAKDOWN else breakdown
    conditions = [*_site_conditions(selection, extent), *selection.conditions]
    question = Question(reports, funnel, selection.start, selection.end, conditions, by)
    counts = question.counts()
    if unmatched := question.unmatched(counts):
        parts.notice(*(no_match_message(reports, step) for step in unmatched))
    if not counts.total[0].reached:
        parts.note("Nobody took the first step in these dates with these filters.")
        return
    _cards(funnel, counts.total)
    is_open = selection.end - extent.newest_date - ONE_DAY > -timedelta(seconds=funnel.within_seconds)
    _steps(filters, funnel, counts.total, is_open and funnel.per == "person")
    with parts.panel("breakdown", "Breakdown", "The share of those who started that reach each step") as header:
        with header:
            filters.select(
                "by", "Break down by", breakdowns, breakdown, lambda new: {"by": new, "breakdown_sort": None}
            )
        if by:
            _breakdown(reports, filters, selection, by, counts).show(filters, header)
    _elsewhere(question, selection)


def _site_conditions(selection: Selection, extent: Extent) -> list[Condition]:
    """Beside a filter for one site, another would mean either. The list of sites has to narrow it."""
    if selection.sites and any((each.name, each.operator) == ("site", IS) for each in selection.conditions):
        return [Condition("site", f"!{IS}", site) for site in extent.sites if site not in selection.sites]
    return [Condition("site", IS, site) for site in selection.sites]


def _breakdowns(reports: Reports) -> dict[str, str]:
    offered = [
        each.name
        for each in dimensions_of(reports).values()
        if each.is_listed and not each.is_of_events and not obstacle_to(reports, each)
    ]
    return {_NO_BREAKDOWN: "No breakdown", **{name: chips.label_of(name) for name in offered}}


def _cards(funnel: Funnel, steps: Sequence[Step]) -> None:
    first, last, counted = steps[0], steps[-1], COUNTED[funnel.per]
    cards = [
        parts.Card(f"{counted} that started", formats.written(first.reached, "count")),
        parts.Card(f"{counted} that finished", formats.written(last.reached, "count")),
        parts.Card("Conversion", formats.written(last.share_of_first, "share")),
    ]
    if losses := [step for step in steps if step.share_of_previous is not None and step.share_of_previous < 1]:
        worst = min(losses, key=lambda step: step.share_of_previous or 0)
        lost = formats.written(1 - (worst.share_of_previous or 0), "share")
        cards.append(parts.Card("Steepest drop", lost, f"from step {worst.step - 1} to step {worst.step}"))
    parts.cards(cards, per_row=4)


def _steps(filters: Filters, funnel: Funnel, steps: Sequence[Step], is_open: bool) -> None:
    lost = [None, *(before.reached - step.reached for before, step in pairwise(steps))]
    rows = [{**asdict(step), "title": _title(step), "lost": n} for step, n in zip(steps, lost, strict=True)]
    columns = [
        Column("title", "Step", sorts_by="step"),
        Column("reached", COUNTED[funnel.per], "count"),
        Column("share_of_first", "Of the first step", "share"),
        Column("share_of_previous", "Of the step before", "share"),
        Column("lost", "Dropped out", "count"),
        Column("median_seconds", "Median time from the step before", "seconds"),
    ]
    about = f"Those who started in the last {funnel.within} of the data may still get further." if is_open else ""
    with parts.panel("steps", "Steps", about) as header:
        _chart(steps, lost)
        Table("steps", columns, Listed(rows), "title", page_rows=len(rows)).show(filters, header)


def _title(step: Step) -> str:
    return f"{step.step}. {step.name}"


def _chart(steps: Sequence[Step], lost: Sequence[int | None]) -> None:
    places = [f"Step {step.step}<br>{formats.written(step.share_of_first, 'share')}" for step in steps]

    def bars(name: str, numbers: Sequence[int | None], colour: str) -> charts.Trace:
        lines = [
            f"{charts.plain(_title(step))}<br>{name}: {formats.written(number, 'count')}"
            for step, number in zip(steps, numbers, strict=True)
        ]
        return {"type": "bar", "name": name, "x": places, "y": numbers, "marker_color": colour, **charts.hover(lines)}

    traces = [bars("Reached", [step.reached for step in steps], charts.MAIN), bars("Dropped out", lost, charts.GRID)]
    charts.show("steps", traces, 240, barmode="stack", yaxis=charts.value_axis("count", None))


def _breakdown(reports: Reports, filters: Filters, selection: Selection, by: str, counts: Counts) -> Table:
    def row(value: str, steps: Sequence[Step]) -> Row:
        shares = {f"step_{step.step}": step.share_of_first for step in steps}
        return {"value": value, "started": steps[0].reached, "finished": steps[-1].reached, **shares}

    last = len(counts.total)
    columns = [
        Column(
            "value", chips.label_of(by), link=lambda r: chips.narrowed_to(reports, filters, selection, by, r["value"])
        ),
        Column("started", "Started", "count"),
        *(Column(f"step_{n}", f"Step {n}", "share", has_bar=n == last) for n in range(2, last + 1)),
        Column("finished", "Finished", "count"),
    ]
    return Table("breakdown", columns, Listed([row(*each) for each in counts.by_value.items()]), "-started")


def _elsewhere(question: Question, selection: Selection) -> None:
    funnel = question.funnel
    words = ["footfall", "funnel", *funnel.steps, "--within", funnel.within, "--per", funnel.per]
    words += ["--from", str(selection.start), "--to", str(selection.end - ONE_DAY)]
    words += [word for each in question.conditions for word in ("--where", str(each))]
    words += ["--by", question.by] if question.by else []
    # A JSON list or string is also TOML.
    values = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in funnel]
    with st.expander("Share or save this funnel"):
        parts.note("This page's address holds the whole funnel, so send that. The same figures in a terminal:")
        st.code(shlex.join(words), None, wrap_lines=True)
        if funnel not in question.reports.workspace.settings.funnels.values():
            parts.note("To save it, add this to footfall.toml under a name of your choice:")
            st.code("\n".join(["[funnels.my_funnel]", *values]), None, wrap_lines=True)
