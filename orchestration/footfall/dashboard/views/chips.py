"""The filters on visits: a chip for each, the lists that add one, and the links that add one from a row."""

from collections.abc import Iterable

import streamlit as st

from footfall.analysis.conditions import EMPTY, IS, OPERATORS, Condition, alternatives
from footfall.analysis.dimensions import EVENT_PREFIX, SESSIONS, dimension_named, dimensions_of, obstacle_to
from footfall.analysis.reports import Reports
from footfall.analysis.selection import Selection
from footfall.analysis.values import commonest_values, require_plain_meaning
from footfall.dashboard import formats
from footfall.dashboard.address import Address, change_address
from footfall.dashboard.filters import Filters
from footfall.dashboard.markup import Html, put, tag
from footfall.errors import UsageError

_NAME, _OPERATOR, _VALUE = "filter_where_name", "filter_where_operator", "filter_where_value"
_MOST_VALUES = 500


def label_of(name: str) -> str:
    return formats.title_of(name.replace(EVENT_PREFIX, "event_"))


def conditions_in(reports: Reports, filters: Filters) -> tuple[Condition, ...]:
    conditions = []
    for text in filters.address.all("where"):
        try:
            condition = Condition.parse(text)
            dimension_named(reports, condition.name)
            require_plain_meaning(reports, [condition])
            conditions.append(condition)
        except UsageError as error:
            filters.warn_of("where", text, str(error).removesuffix("."))
    return tuple(dict.fromkeys(conditions))


def narrowed_to(reports: Reports, filters: Filters, selection: Selection, name: str, value: str) -> Address:
    """Where a click on the row of this value leads."""
    if name == "site":
        return filters.address.changed(site=value)
    return _with(filters, selection.narrowed(reports, name, value))


def show(reports: Reports, filters: Filters, selection: Selection) -> None:
    if not reports.has(SESSIONS):
        return
    with st.container(horizontal=True, vertical_alignment="center", key="chips"):
        _adder(reports, selection)
        chips = [_chip(filters, selection, group) for group in alternatives(reports, selection.conditions)]
        clear = tag("a", "Remove all", href=_with(filters, ()).href, data_stays="") if len(chips) > 1 else None
        put(*chips, clear, class_="chips")


def _chip(filters: Filters, selection: Selection, group: list[Condition]) -> Html:
    text = (
        f"{label_of(group[0].name)} {OPERATORS[group[0].operator]} {' or '.join(each.value or EMPTY for each in group)}"
    )
    without = _with(filters, (each for each in selection.conditions if each not in group))
    remove = tag("a", "\N{MULTIPLICATION SIGN}", href=without.href, aria_label=f"Remove {text}", data_stays="")
    return tag("span", text, remove, class_="chip")


def _with(filters: Filters, conditions: Iterable[Condition]) -> Address:
    return filters.address.changed(where=list(map(str, conditions)))


def _adder(reports: Reports, selection: Selection) -> None:
    """A filter that is half chosen is not in the address."""
    state = st.session_state

    def add() -> None:
        if state.get(_NAME) and (value := state[_VALUE]) is not None:
            added = Condition(state[_NAME], state[_OPERATOR], value)
            change_address(where=[str(each) for each in dict.fromkeys([*selection.conditions, added])])
            state[_NAME], state[_OPERATOR], state[_VALUE] = None, IS, None

    offered = {
        n: each for n, each in dimensions_of(reports).items() if each.is_listed and not obstacle_to(reports, each)
    }
    name = st.selectbox(
        "Add a filter",
        list(offered),
        None,
        label_of,
        _NAME,
        placeholder="Add a filter",
        filter_mode="contains",
        label_visibility="collapsed",
        width=190,
    )
    if name is None:
        return
    st.selectbox("How", list(OPERATORS), 0, OPERATORS.__getitem__, _OPERATOR, label_visibility="collapsed", width=160)
    st.selectbox(
        "Value",
        commonest_values(reports, offered[name], selection.dates(), _MOST_VALUES),
        None,
        lambda value: value or EMPTY,
        key=_VALUE,
        on_change=add,
        placeholder="Choose or type a value",
        accept_new_options=True,
        filter_mode="contains",
        label_visibility="collapsed",
        width=280,
    )
