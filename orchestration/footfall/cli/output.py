"""Prints to the terminal. Users' text is shown as it is, and can neither style nor steer the terminal."""

import csv
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, time
from decimal import Decimal
from enum import StrEnum
from functools import cache
from itertools import islice
from math import isfinite

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_MOST_TABLE_ROWS = 1000

Row = Sequence[object]


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def say(line: str = "") -> None:
    print(_harmless(line))


def warn(line: str) -> None:
    sys.stdout.flush()
    print(_harmless(line), file=sys.stderr)


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def money(amount: Decimal | None, currency: str | None) -> str:
    return f"{amount or 0:,.2f} {currency or ''}".strip()


def duration(seconds: float) -> str:
    for unit, size in (("d", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.0f} s"


def show_rows(
    columns: Sequence[str], rows: Iterable[Row], format_: Format = Format.TABLE, most_rows: int = _MOST_TABLE_ROWS
) -> None:
    if format_ is Format.CSV:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows([cell if isinstance(cell, bool) else _plain(cell) for cell in row] for row in rows)
    elif format_ is Format.JSON:
        print("[", end="")
        for position, row in enumerate(rows):
            print("," if position else "", to_json(dict(zip(columns, row, strict=True))), sep="\n", end="")
        print("\n]")
    else:
        _show_table(columns, iter(rows), most_rows)


def to_json(value: object) -> str:
    """Like `json.dumps`, but decimals stay exact numbers."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{to_json(str(key))}: {to_json(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(to_json, value)) + "]"
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, float) and not isfinite(value):
        return "null"
    return json.dumps(value.isoformat() if isinstance(value, date | time) else value, default=str, ensure_ascii=False)


@contextmanager
def progress(doing: str, is_logged: bool = False) -> Iterator[Callable[[str], None]]:
    """A spinner whose text the caller can change. Off a terminal it shows nothing, or each new text as a line."""
    if not sys.stderr.isatty():
        yield cache(warn) if is_logged else lambda _text: None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status(Text(doing)) as status:
        yield lambda text: status.update(Text(text))


def _show_table(columns: Sequence[str], rows: Iterator[Row], most_rows: int) -> None:
    shown = list(islice(rows, most_rows))
    is_number = [any(type(row[n]) in (int, float, Decimal) for row in shown) for n in range(len(columns))]
    lines = [[_harmless(_plain(cell)) for cell in row] for row in (columns, *shown)]
    widths = [max(len(line[n]) for line in lines) for n in range(len(columns))]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        cells = zip(line, widths, is_number, strict=True)
        print("  ".join(cell.rjust(width) if right else cell.ljust(width) for cell, width, right in cells).rstrip())
    if next(rows, None) is not None:
        warn(f"Only the first {most_rows:,} rows are shown. Use --format csv or json for all.")


def _plain(cell: object) -> str:
    if cell is None:
        return ""
    return to_json(cell) if isinstance(cell, bool | Decimal | list | tuple | dict) else str(cell)


def _harmless(text: str) -> str:
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text.encode(errors="backslashreplace").decode())
