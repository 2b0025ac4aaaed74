"""Widgets whose values live in the URL. A value that makes no sense is named, and the default is used."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import Any

import streamlit as st

from footfall.dashboard import parts
from footfall.dashboard.address import Address, Value, change_address

EARLIEST, LATEST = date(1900, 1, 1), date(2199, 12, 31)


class Filters:
    def __init__(self, address: Address) -> None:
        self.address = address
        self._complaints = st.empty()
        self._ignored: list[str] = []

    def ignore(self, name: str, value: str, reason: str) -> None:
        self._ignored.append(f'Ignored {name}="{value[:100]}" in the address: {reason}.')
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
        self.ignore(name, text, "write a date as 2027-01-31, between 1900 and 2199")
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
        binding = self.bind(name, value, changes)
        st.selectbox(label, list(options), format_func=options.__getitem__, filter_mode="contains", **binding)

    def some(self, name: str, label: str, options: Sequence[str]) -> list[str]:
        """Any of the options. None means all."""
        values = list(dict.fromkeys(self.address.all(name)))
        for value in values:
            if value not in options:
                self.ignore(name, value, _choose_from(options))
        values = [value for value in values if value in options]
        st.multiselect(label, options, placeholder="All", **self.bind(name, values, lambda new: {name: new}))
        return values

    def calendar(self, name: str, label: str, value: date, changes: Callable[[date], dict[str, Value]]) -> None:
        # Other filters move this date. A slow browser would send the old one back, unless the widget is a new one.
        key = f"calendar_{name}_{value}"

        def on_change() -> None:
            change_address(**changes(st.session_state[key]))

        with st.container(key=f"filter_{name}"):
            st.date_input(label, value, EARLIEST, LATEST, key=key, on_change=on_change, format="YYYY-MM-DD")

    def text(self, name: str, label: str, placeholder: str, clears: Sequence[str] = ()) -> str:
        value = self.address.get(name) or ""
        binding = self.bind(name, value, lambda new: {**dict.fromkeys(clears), name: new.strip()})
        st.text_input(label, placeholder=placeholder, autocomplete="off", **binding)
        return value

    def bind(self, name: str, value: object, changes: Callable[[Any], dict[str, Value]]) -> dict[str, Any]:
        """The arguments that make a widget show this value, and change the address when it is used."""
        key = f"filter_{name}"
        # Setting it anew would close a list that the reader has open.
        if st.session_state.get(key) != value:
            st.session_state[key] = value
        return {"key": key, "on_change": lambda: change_address(**changes(st.session_state[key]))}


def _choose_from(options: Sequence[str]) -> str:
    return f"choose from {', '.join(options[:8])}{' and others' if options[8:] else ''}" if options else "there is none"
