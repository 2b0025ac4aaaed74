"""The page's URL, which holds every filter. Streamlit alone would neither follow Back nor open a link in place."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from urllib.parse import parse_qs, urlencode
from uuid import uuid4

import streamlit as st

Value = str | list[str] | None
_ADDRESS, _ROUTER, _SESSION, _CHANGES, _IS_OWN = "address", "router", "session", "changes", "is_own"
_FOLLOWED = "followed"
ROWS_SUFFIX = "_from"
"""Of the parameters that say where in a table the reader is. Any other change starts the tables anew."""
KEPT = ("days", "from", "to", "compare", "site", "where")
"""The choice of visits. It stays in every link, also on the pages that do not use it."""


@dataclass(frozen=True)
class Address:
    values: Mapping[str, list[str]]

    @classmethod
    def parse(cls, search: str) -> "Address":
        return cls(parse_qs(search.removeprefix("?")))

    @classmethod
    def of(cls, page: str, **values: Value) -> "Address":
        """Another page, with the reader's choice of visits."""
        return _held().only(*KEPT).changed(page=page, **values)

    def all(self, name: str) -> list[str]:
        # SQL cannot hold a null character.
        return [value.replace("\0", "\N{REPLACEMENT CHARACTER}") for value in self.values.get(name, [])]

    def get(self, name: str) -> str | None:
        return next(iter(self.all(name)), None)

    def changed(self, **changes: Value) -> "Address":
        kept = {name: value for name, value in self.values.items() if not name.endswith(ROWS_SUFFIX)}
        merged = {**kept, **changes}
        return Address({name: [value] if isinstance(value, str) else value for name, value in merged.items() if value})

    def only(self, *names: str) -> "Address":
        return Address({name: value for name, value in self.values.items() if name in names})

    def with_key_as_filter(self) -> "Address":
        """On Traffic, `dimension=campaign&key=spring` is another way to write a filter."""
        key = self.get("key")
        if key is None or self.get("page") not in (None, "traffic"):
            return self
        rest = {name: value for name, value in self.values.items() if name != "key"}
        return Address({**rest, "where": [*self.all("where"), f"{self.get('dimension') or 'channel'}={key}"]})

    @property
    def href(self) -> str:
        return "?" + urlencode(self.values, doseq=True)


def current_address() -> Address:
    """Also puts the script on the page that keeps the browser's URL and this address the same."""
    state = st.session_state
    if _ADDRESS not in state:
        state[_ADDRESS] = Address({name: st.query_params.get_all(name) for name in st.query_params}).href
        state[_SESSION], state[_CHANGES], state[_FOLLOWED] = uuid4().hex, 0, 0
    script = files(__package__).joinpath("assets/router.js").read_text(encoding="utf-8")
    data = {name: state[name] for name in (_ADDRESS, _SESSION, _CHANGES, _FOLLOWED)}
    st.components.v2.component(_ROUTER, js=script)(key=_ROUTER, data=data, on_moves_change=_follow_browser)
    return Address.parse(state[_ADDRESS])


def change_address(**changes: Value) -> None:
    """For a widget's callback."""
    st.session_state[_ADDRESS] = _held().changed(**changes).href
    st.session_state[_CHANGES] += 1
    st.session_state[_IS_OWN] = True


def is_own_address() -> bool:
    """Whether the reader came here by a click on the page, and not by typing or opening an address."""
    return bool(st.session_state.get(_IS_OWN))


def _held() -> Address:
    return Address.parse(st.session_state[_ADDRESS]).with_key_as_filter()


def _follow_browser() -> None:
    state = st.session_state
    for move in state[_ROUTER].get("moves") or ():
        if move["number"] > state[_FOLLOWED]:
            chosen = _held().only(*KEPT)
            state[_ADDRESS], state[_IS_OWN], state[_FOLLOWED] = str(move["address"]), move["is_own"], move["number"]
            # The link to another page may have been drawn before the reader's last choice.
            if move["keeps_visits"] and _held().only(*KEPT) != chosen:
                change_address(**{name: chosen.values.get(name) for name in KEPT})
