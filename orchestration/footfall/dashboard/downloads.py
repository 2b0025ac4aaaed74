"""Offers tables as CSV that a spreadsheet will not run."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from math import isfinite

import streamlit as st

# Spreadsheets skip white space before they look for a formula, and some take the full-width signs too.
_LIKE_A_FORMULA = re.compile(r"[\t\r\n]|[\s\x00-\x1f]*[=+\-@\uff1d\uff0b\uff0d\uff20]")
_LONGEST_WORD = 36


def as_csv(headings: Sequence[str], rows: Iterable[Sequence[object]], is_for_import: bool = False) -> bytes:
    """Numbers are unrounded and bare. All text is quoted, so that no other delimiter can cut a formula out of it."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_cell, headings))
    writer.writerows(map(_cell, row) for row in rows)
    # The byte order mark tells Excel that this is UTF-8, but an importer may take it for part of the first heading.
    return text.getvalue().encode("utf-8" if is_for_import else "utf-8-sig", errors="backslashreplace")


def offer(name: str, file: str, content: Callable[[], bytes]) -> None:
    """A button. The content is made only when it is pressed."""
    st.download_button(
        "CSV",
        content,
        file_name=file,
        mime="text/csv",
        key=f"download_{name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def file_name(*words: str) -> str:
    """Users' text, cut down to what any file system takes."""
    pieces = (re.sub(r"\W+", "-", word).strip("-")[:_LONGEST_WORD] for word in words)
    return "-".join(dict.fromkeys(filter(None, pieces))) + ".csv"


def _cell(value: object) -> object:
    if value is None or (isinstance(value, float) and not isfinite(value)):
        return ""
    if isinstance(value, int | float | Decimal):
        return value
    return f"'{value}" if _LIKE_A_FORMULA.match(str(value)) else str(value)
