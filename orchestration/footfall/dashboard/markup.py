"""Builds HTML in which text stays text. Streamlit's own labels and messages would read it as Markdown."""

from html import escape

import streamlit as st


class Html(str):
    """Already escaped."""


def tag(name: str, /, *children: str | None, **attributes: str | None) -> Html:
    """`class_` and `aria_sort` become `class` and `aria-sort`. None is left out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    content = "".join(child if isinstance(child, Html) else escape(child) for child in children if child)
    return Html(f"<{name}{written}>{content}</{name}>")


def put(*children: str | None, **attributes: str | None) -> None:
    st.html(tag("div", *children, **attributes))
