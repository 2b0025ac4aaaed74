"""Puts into words what the models have noted as waiting for the user, such as amounts without a rate."""

import re
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal

from footfall.ledger.builds import DAY_LENGTH
from footfall.ledger.pool import Item, Work

_OF_A_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def describe_notes(items: Iterable[Item]) -> list[str]:
    """Notes of days that differ only in the count that they begin with make one line, with their totals and dates."""
    lines: list[str] = []
    alike: dict[tuple[str, str], list[Item]] = defaultdict(list)
    for item in items:
        if item.kind == Work.RATE and item.error:
            if _OF_A_DAY.match(item.key):
                alike[item.target, item.error.removeprefix(f"{item.details['count']:,} ")].append(item)
            else:
                lines.append(item.error)
    return list(dict.fromkeys([*(_in_all(message, notes) for (_, message), notes in alike.items()), *lines]))


def _in_all(message: str, notes: list[Item]) -> str:
    count = "" if message == notes[0].error else f"{sum(note.details['count'] for note in notes):,} "
    first, last = (end(note.key[:DAY_LENGTH] for note in notes) for end in (min, max))
    days = f"on {first}" if first == last else f"from {first} to {last}"
    totals: dict[str, Decimal] = defaultdict(Decimal)
    for details in (note.details for note in notes if note.details.get("amount")):
        totals[details.get("currency") or ""] += Decimal(details["amount"])
    money = " and ".join(f"{total:,.2f} {currency}".strip() for currency, total in sorted(totals.items()))
    return f"{count}{message} {f'In all {money}, {days}' if money else days.capitalize()}."
