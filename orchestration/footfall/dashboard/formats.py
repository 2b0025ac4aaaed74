"""Writes numbers, dates and long names for people."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from decimal import Decimal
from math import isfinite
from os.path import commonprefix
from typing import Any

UNKNOWN = "\N{EN DASH}"
MINUS = "\N{MINUS SIGN}"
NUMERIC = ("count", "quantity", "ratio", "fine", "share", "points", "change", "seconds", "money", "price")
_SYMBOLS = {"EUR": "€", "USD": "$", "GBP": "£", "JPY": "¥", "INR": "₹"}
_CAPITALS = {"os": "Operating system"}
_CENTS_BELOW = 1000
_SOUND_PLACES = 8


def written(value: Any, unit: str, currency: str | None = None, scale: Any = None) -> str:
    """Money has cents only where `scale`, the largest amount beside it, is small."""
    if value is None or (isinstance(value, float) and not isfinite(value)):
        return UNKNOWN
    match unit:
        case "count":
            return _signed(value, 0)
        case "quantity":
            return _signed(value, 2).rstrip("0").rstrip(".")
        case "ratio":
            return _signed(value, 2)
        case "fine":
            return _signed(value, 3)
        case "points":
            return _signed(100 * value, 1, plus="+") + " pts"
        case "share":
            return _signed(100 * value, 1) + "%"
        case "change":
            return _signed(100 * value, 1, plus="+") + "%"
        case "seconds":
            return duration(value)
        case "money" | "price":
            has_cents = unit == "price" or 0 < abs(value if scale is None else scale) < _CENTS_BELOW
            return _signed(value, 2 if has_cents else 0, symbol(currency))
    if isinstance(value, datetime):
        return f"{day(value)}, {value:%H:%M}"
    if isinstance(value, date):
        return f"{value:%b %Y}" if unit == "month" else day(value)
    return str(value)


def symbol(currency: str | None) -> str:
    return _SYMBOLS.get(currency, f"{currency}\N{NO-BREAK SPACE}") if currency else ""


def duration(seconds: float) -> str:
    whole = round(seconds)
    for size, unit, part_size, part in ((86400, "d", 3600, "h"), (3600, "h", 60, "min"), (60, "min", 1, "s")):
        if whole >= size:
            return f"{whole // size:,} {unit} {whole % size // part_size} {part}"
    return f"{whole} s"


def day(value: date) -> str:
    return f"{value.day} {value:%b %Y}"


def span(start: date, end: date) -> str:
    """A half-open range, as people write it."""
    last = end - timedelta(days=1)
    return day(start) if start == last else f"{day(start)} to {day(last)}"


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def title_of(name: str) -> str:
    """A column's or a setting's name as a heading."""
    return _CAPITALS.get(name) or name.replace("_", " ").strip().capitalize()


def shortened(texts: Iterable[str], longest: int) -> dict[str, str]:
    """For each text a label of about `longest` characters at most, which no other of these texts has."""
    alike = defaultdict(list)
    for text in sorted(set(texts)):
        alike[without_middle(text, longest)].append(text)
    labels, used = {}, Counter[str]()
    for usual, group in alike.items():
        for n, text in enumerate(group):
            neighbours = group[max(n - 1, 0) : n] + group[n + 1 : n + 2]
            label = _around_difference(text, neighbours, longest) if neighbours and text != usual else usual
            used[label] += 1
            labels[text] = label if used[label] == 1 else f"{label} ({used[label]})"
    return labels


def without_middle(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest // 2]}…{text[1 - longest // 2 :]}"


def _around_difference(text: str, others: list[str], longest: int) -> str:
    head = longest // 3
    start = max(head, max(len(commonprefix([text, other])) for other in others) - head)  # noqa: RUF071
    end = start + longest - head - 2
    return f"{text[:head]}{'…' * (start > head)}{text[start:end]}{'…' * (end < len(text))}"


def _signed(value: Any, places: int, prefix: str = "", plus: str = "") -> str:
    # A float's last digits depend on how it was worked out, and must not decide which way a half is rounded.
    exact = Decimal(f"{value:.{_SOUND_PLACES}f}") if isinstance(value, float) else Decimal(value)
    digits = f"{abs(exact):,.{places}f}"
    is_zero = not digits.strip("0.")
    return f"{'' if is_zero else MINUS if value < 0 else plus}{prefix}{digits}"
