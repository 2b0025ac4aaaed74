"""Widgets whose values live in the URL. A value that makes no sense is named, and the default is used."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from importlib.resources import files
from typing import Any
from uuid import uuid4

import streamlit as st

from footfall.analysis.selection import EARLIEST, LATEST
from footfall.dashboard import parts
from footfall.dashboard.address import Address, Value, change_address, is_own_address

_DATE_RULE = "write a date as 2027-01-31, between 1900 and 2199"
_INPUTS, _REFUSED, _REFUSALS = "inputs", "refused_date", "refused_dates"


class Filters:
    def __init__(self, address: Address) -> None:
        self.address = address
        self._complaints = st.empty()
        self._ignored: list[str] = []
        self._refusals = _watch_inputs()
        if refused := st.session_state.pop(_REFUSED, None):
            self._complain(f'"{refused}" is not a date, so the old one stays: {_DATE_RULE}.')

    def ignore(self, name: str, value: str, reason: str) -> None:
        """A click can outdate another choice, such as a sort by a column that is gone. That is no news."""
        if not is_own_address():
            self.warn_of(name, value, reason)

    def warn_of(self, name: str, value: str, reason: str) -> None:
        self._complain(f'Ignored {name}="{value[:100]}" in the address: {reason}.')

    def _complain(self, sentence: str) -> None:
        self._ignored.append(sentence)
        with self._complaints:
            parts.notice(*self._ignored)

    def chosen(self, name: str, options: Sequence[str], default: str) -> str:
        """A parameter that has no widget."""
        value = self.address.get(name)
        if value is not None and value not in options:
            self.ignore(name, value, _choose_from(options))
        return value if value is not None and value in options else default

    def day(self, name: str) -> date | None:
        if (text := self.address.get(name)) is None:
            return None
        try:
            if EARLIEST <= (day := date.fromisoformat(text)) <= LATEST:
                return day
        except ValueError:
            pass
        self.ignore(name, text, _DATE_RULE)
        return None

    def one(
        self, name: str, label: str, options: Mapping[str, str], default: str | None = None, clears: Sequence[str] = ()
    ) -> str:
        """One of the options, which map values to their labels. The first is the default."""
        value = self.chosen(name, list(options), default or next(iter(options)))
        self.select(name, label, options, value, lambda new: {**dict.fromkeys(clears), name: new})
        return value

    def select(
        self, name: str, label: str, options: Mapping[str, str], value: str, changes: Callable[[str], dict[str, Value]]
    ) -> None:
        binding, names = self.bind(name, value, changes), list(options)
        st.selectbox(label, names, names.index(value), options.__getitem__, filter_mode="contains", **binding)

    def select_or_type(
        self,
        name: str,
        label: str,
        options: Sequence[str],
        value: str | None,
        changes: Callable[[Any], dict[str, Value]],
        placeholder: str | None = None,
    ) -> None:
        """A list that takes any text too. One with a placeholder can be cleared."""
        binding = self.bind(name, value, changes)
        if placeholder and st.session_state.get(binding["key"]) != value:
            # Streamlit lets a list be cleared only if its default is nothing.
            st.session_state[binding["key"]] = value
        index = None if placeholder or value is None else options.index(value)
        st.selectbox(
            label, options, index, placeholder=placeholder, accept_new_options=True, filter_mode="contains", **binding
        )

    def some(self, name: str, label: str, options: Sequence[str]) -> list[str]:
        """Any of the options. None means all."""
        values = list(dict.fromkeys(self.address.all(name)))
        for value in values:
            if value not in options:
                self.ignore(name, value, _choose_from(options))
        values = [value for value in values if value in options]
        st.multiselect(label, options, values, placeholder="All", **self.bind(name, values, lambda new: {name: new}))
        return values

    def calendar(self, name: str, label: str, value: date, changes: Callable[[date], dict[str, Value]]) -> None:
        binding = self.bind(name, value, changes, self._refusals)
        st.date_input(label, value, EARLIEST, LATEST, format="YYYY-MM-DD", **binding)

    def text(self, name: str, label: str, placeholder: str, clears: Sequence[str] = ()) -> str:
        value = self.address.get(name) or ""
        binding = self.bind(name, value, lambda new: {**dict.fromkeys(clears), name: new.strip()})
        st.text_input(label, value, placeholder=placeholder, autocomplete="off", **binding)
        return value

    def bind(
        self, name: str, value: object, changes: Callable[[Any], dict[str, Value]], edition: int = 0
    ) -> dict[str, Any]:
        """The arguments for a widget whose default is this value, so that it changes the address when it is used."""
        state, slot = st.session_state, f"key_of_{name}_{edition}"
        # Links and other filters move the value. A slow browser would send the old one back, unless the widget is new.
        if slot not in state or state[slot] not in state or state[state[slot]] != value:
            state[slot] = f"filter_{name}--{uuid4().hex}"
        key = state[slot]

        def on_change() -> None:
            # It may also send back a widget that is gone, which Streamlit takes for a change.
            if key == state[slot] and state[key] != value:
                change_address(**changes(state[key]))

        return {"key": key, "on_change": on_change}


def _watch_inputs() -> int:
    """Counts the impossible dates that were typed. Only a new calendar forgets one."""
    state = st.session_state

    def refuse() -> None:
        if text := state[_INPUTS].get("refused"):
            state[_REFUSED], state[_REFUSALS] = str(text)[:20], state[_REFUSALS] + 1

    script = files(__package__).joinpath("assets/inputs.js").read_text(encoding="utf-8")
    st.components.v2.component(_INPUTS, js=script)(key=_INPUTS, on_refused_change=refuse)
    return int(state.setdefault(_REFUSALS, 0))


def _choose_from(options: Sequence[str]) -> str:
    return f"choose from {', '.join(options[:8])}{' and others' if options[8:] else ''}" if options else "there is none"
