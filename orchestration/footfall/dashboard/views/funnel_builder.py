"""The lists in which a funnel is chosen or put together. A saved one is in the address by name, until it is changed."""

from collections.abc import Callable, Sequence

import streamlit as st

from footfall.analysis.funnel_steps import commonest_steps
from footfall.analysis.reports import Reports
from footfall.dashboard import formats, parts
from footfall.dashboard.address import Value
from footfall.dashboard.filters import Filters
from footfall.settings.funnels import MOST_STEPS, USUAL_WITHIN, Funnel, checked_step, seconds_in

_NEW = "(new)"
_WITHIN = ("30m", "1h", "1d", USUAL_WITHIN, "30d", "90d")
COUNTED = {"person": "People", "session": "Visits"}
_PAGE_STARTS = ("/", "http://", "https://")
"""Of what is typed or pasted without `page:`, and can mean nothing else."""
_MOST_OF_EACH_KIND = 200
_STEPS_IN_A_ROW = 4


def choose_funnel(reports: Reports, filters: Filters) -> Funnel | None:
    """None until it has a step."""
    saved = reports.workspace.settings.funnels
    steps = _valid(filters, "step", checked_step)
    if steps[MOST_STEPS:]:
        filters.ignore("step", steps[MOST_STEPS], f"a funnel has at most {MOST_STEPS} steps")
    is_new = bool(filters.address.get("step"))
    name = _NEW if is_new else filters.chosen("funnel", [*saved, _NEW], next(iter(saved), _NEW))
    usual = saved.get(name)
    steps = list(usual.steps) if usual else steps[:MOST_STEPS]
    within = next(iter(_valid(filters, "within", seconds_in)), usual.within if usual else USUAL_WITHIN)
    per = filters.chosen("per", list(COUNTED), usual.per if usual else "person")

    def with_steps(new: Sequence[str | None]) -> dict[str, Value]:
        kept = [f"page:{step}" if step.startswith(_PAGE_STARTS) else step for step in new if step]
        return {"funnel": None if kept else _NEW, "step": kept, "within": within, "per": per, "breakdown_sort": None}

    about = "Choose a step, or type one such as page:/product/*, type:add_to_cart or goal:Checkout."
    with parts.panel("builder", "Funnel", about):
        saved_column, within_column, per_column, _ = st.columns(_STEPS_IN_A_ROW)
        with saved_column:
            names = {**{each: formats.title_of(each) for each in saved}, _NEW: "Not saved"}
            anew = dict.fromkeys(("step", "within", "per", "breakdown_sort"))
            filters.select("funnel", "Saved funnel", names, name, lambda new: {**anew, "funnel": new})
        with within_column:
            options = sorted({*_WITHIN, within}, key=seconds_in)
            filters.select_or_type("within", "Finished within", options, within, lambda new: {"within": new})
        with per_column:
            filters.select("per", "Count", COUNTED, per, lambda new: {"per": new})
        _step_lists(reports, filters, steps, with_steps)
    return Funnel.of(steps=steps, within=within, per=per) if steps else None


def _valid(filters: Filters, name: str, check: Callable[[str], object]) -> list[str]:
    values = []
    for value in filters.address.all(name):
        try:
            check(value)
            values.append(value)
        except ValueError as error:
            filters.ignore(name, value, str(error).removesuffix("."))
    return values


def _step_lists(
    reports: Reports, filters: Filters, steps: list[str], changes: Callable[[list[str | None]], dict[str, Value]]
) -> None:
    """One for each step, and an empty one for the next. Clearing one removes its step."""
    options = list(dict.fromkeys([*commonest_steps(reports, _MOST_OF_EACH_KIND), *steps]))

    def step_list(n: int, step: str | None) -> None:
        def replaced(new: str | None) -> dict[str, Value]:
            return changes([*steps[:n], new, *steps[n + 1 :]])

        filters.select_or_type(f"step_{n + 1}", f"Step {n + 1}", options, step, replaced, "Add a step")

    shown = [*steps, None][:MOST_STEPS]
    for first in range(0, len(shown), _STEPS_IN_A_ROW):
        for n, column in zip(range(first, len(shown)), st.columns(_STEPS_IN_A_ROW), strict=False):
            with column:
                step_list(n, shown[n])
