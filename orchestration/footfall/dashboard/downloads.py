"""Writes tables as CSV that a spreadsheet will not run."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from math import isfinite

# Spreadsheets skip white space before they look for a formula, and some take the full-width signs too.
_LIKE_A_FORMULA = re.compile(r"[\t\r\n]|[\s\x00-\x1f]*[=+\-@\uff1d\uff0b\uff0d\uff20]")


def as_csv(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Numbers are unrounded and bare. All text is quoted, so that no other delimiter can cut a formula out of it."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_cell, headings))
    writer.writerows(map(_cell, row) for row in rows)
    # The byte order mark tells Excel that this is UTF-8.
    return text.getvalue().encode("utf-8-sig", errors="backslashreplace")


def _cell(value: object) -> object:
    if value is None or (isinstance(value, float) and not isfinite(value)):
        return ""
    if isinstance(value, int | float | Decimal):
        return value
    return f"'{value}" if _LIKE_A_FORMULA.match(str(value)) else str(value)
