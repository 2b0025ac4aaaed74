"""Looks for the sum by which a file's own columns explain one of its totals."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from footfall.ingest.suggesting.amounts import FEW, NEARLY_ALL, Amount, Amounts, Term, less
from footfall.ingest.suggesting.headings import says

# The sums to try multiply with each column, so there are limits, and each sum is first tried on a few rows.
_MOST_TOTALS, _MOST_DEDUCTIONS, _MOST_EXTRAS, _TRIAL_ROWS = 5, 3, 5, 24


@dataclass(frozen=True)
class Equation:
    """total = base - deductions + extras"""

    total: Amount
    base: Amount
    deductions: list[Term]
    extras: list[Term]

    @property
    def label(self) -> str:
        added = "".join(f" + {term.label}" for term in self.extras)
        return f"{self.total.label} is {less(self.base, self.deductions).label}{added}"


def equations(amounts: Amounts) -> Iterator[Equation]:
    """All that hold, in the order of their bases and totals."""
    totals = amounts.totals[:_MOST_TOTALS]
    bases = [amounts.for_all_units(amounts.price), amounts.price] if amounts.price else []
    listed = amounts.for_all_units(amounts.list_price) if amounts.list_price else None
    taken_off = [amounts.readings(h) for h in (amounts.discounts + amounts.refunds)[:_MOST_DEDUCTIONS]]
    added = [_ways_to_add(amounts, heading) for heading in amounts.extras[:_MOST_EXTRAS]]
    rows = _trial_rows(amounts, [readings[0] for readings in taken_off + added])
    additions = list(_choices(added))
    zero = np.zeros(len(rows))
    fixed, rates = (
        np.array([sum((term.values[rows] for term in terms if term.is_rate == is_rate), zero) for terms in additions])
        for is_rate in (False, True)
    )
    tolerances = {total: amounts.tolerance(total.values)[rows] for total in totals}
    for base in dict.fromkeys([*bases, *totals, *([listed] if listed else [])]):
        for deductions in _choices(taken_off):
            if base is listed and not deductions:
                continue
            net = less(base, deductions).values[rows]
            sums = net * (1 + rates) + fixed
            for total in totals:
                misses = (np.abs(sums - total.values[rows]) > tolerances[total]).mean(axis=1)
                for position in np.flatnonzero(misses <= 1 - NEARLY_ALL) if total is not base else ():
                    if _holds(amounts, found := Equation(total, base, deductions, additions[position])):
                        yield found


def _ways_to_add(amounts: Amounts, heading: str) -> list[Term]:
    readings = amounts.readings(heading)
    return readings if says(heading, "tax") else [term for term in readings if not term.is_rate][:1] or readings


def _choices(readings: list[list[Term]]) -> Iterator[list[Term]]:
    """Each column is left out, or read in one of its ways."""
    for choice in product(*([None, *terms] for terms in readings)):
        yield [term for term in choice if term]


def _trial_rows(amounts: Amounts, terms: list[Term]) -> NDArray[np.intp]:
    groups = [np.arange(amounts.sample.rows), *(np.flatnonzero(term.values) for term in terms)]
    return np.unique(np.concatenate([rows[:: len(rows) // _TRIAL_ROWS + 1] for rows in groups]))


def _holds(amounts: Amounts, equation: Equation) -> bool:
    net = less(equation.base, equation.deductions).values
    whole, total = net + sum(term.of(net) for term in equation.extras), equation.total.values
    if not np.nan_to_num(total).any() or amounts.agree(total, whole) < 1 - FEW:
        return False
    effects = [term.of(equation.base.values)[term.values != 0] for term in equation.deductions + equation.extras]
    if not all((np.abs(effect) > 0.02).any() for effect in effects):
        return False
    # A rare discount must not hide among the rows that may be off.
    rare = {*amounts.discounts, *amounts.refunds, *(term.heading for term in equation.extras)}
    return all(amounts.agree(total, whole, np.nan_to_num(amounts.sample.numbers(h)) != 0) >= NEARLY_ALL for h in rare)
