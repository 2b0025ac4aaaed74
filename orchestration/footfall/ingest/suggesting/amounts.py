"""Sorts a table's columns of money by the part that they may play in a sale."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from footfall.entities import ORDER_ITEMS
from footfall.ingest.suggesting.guess import Guess, quoted
from footfall.ingest.suggesting.headings import rank, says
from footfall.ingest.suggesting.sample import Numbers, Sample, neighbours, share

NEARLY_ALL = 0.9
FEW = 0.02
_CENT = 0.0151
_EXTRAS = ("tax", "shipping", "surcharge", "fee")


@dataclass(frozen=True, eq=False)
class Amount:
    """A value of each row, and the SQL that gives it."""

    heading: str
    label: str
    sql: str
    values: Numbers

    @property
    def is_a_column(self) -> bool:
        return self.label == quoted(self.heading)


@dataclass(frozen=True, eq=False)
class Term(Amount):
    """One reading of a discount, refund, tax or charge. It is 0 where the row has none."""

    is_rate: bool = False

    def of(self, base: Numbers) -> Numbers:
        return base * self.values if self.is_rate else self.values

    def times(self, factor: Amount) -> Self:
        label, values = f"{self.label} x {factor.label}", self.values * factor.values
        return type(self)(self.heading, label, f"{self.sql} * {factor.sql}", values)


def less(base: Amount, terms: list[Term]) -> Amount:
    label, text = base.label, base.sql
    if rates := [term for term in terms if term.is_rate]:
        text += f" * ({' - '.join(['1', *(term.sql for term in rates)])})"
    text = " - ".join([text, *(term.sql for term in terms if not term.is_rate)])
    label = " - ".join([label, *(term.label for term in terms)])
    return Amount(base.heading, label, text, base.values - sum(term.of(base.values) for term in terms))


class Amounts:
    def __init__(self, sample: Sample, guess: Guess) -> None:
        self.sample = sample
        self._product = guess.columns.get("product_id") or guess.columns.get("product_name")
        self._order = guess.columns.get("order_id") if guess.entity is ORDER_ITEMS else None
        self.has_orders = "order_id" in guess.columns
        self.price, self.list_price, self.quantity = (
            self.column(heading) if (heading := guess.heading(name)) else None
            for name in ("unit_price", "list_price", "quantity")
        )
        self.units = np.nan_to_num(self.quantity.values, nan=1) if self.quantity else np.ones(sample.rows)
        stated = guess.heading("revenue") or guess.heading("price")
        free = [
            h for h, profile in sample.profiles.items() if profile.is_number and (h not in guess.taken or h == stated)
        ]
        parts = {heading: _part_of(heading) for heading in free}
        totals = sorted((h for h in free if parts[h] == "total" or h == stated), key=_rank)
        self.order_totals = [self.column(h) for h in totals if self._is_an_orders(self.column(h))]
        totals = [h for h in totals if h not in [each.heading for each in self.order_totals]]
        # One that is mostly 0, such as an adjustment, would fit any sum.
        usual = [heading for heading in totals if share(np.nan_to_num(sample.numbers(heading)) != 0) > 0.3]
        self.totals = [self.column(heading) for heading in usual or ([] if self.price else totals[:1])]
        """Of a line, the likeliest first."""
        in_use = [heading for heading in free if np.nan_to_num(sample.numbers(heading)).any()]
        self.discounts, self.refunds, self.extras = (
            [heading for heading in in_use if parts[heading] == part] for part in ("discount", "refund", "extra")
        )
        # Some exports state one discount under several headings.
        self.discounts = list({sample.numbers(h).tobytes(): h for h in reversed(self.discounts)}.values())[::-1]
        self.unused = [
            heading
            for heading in sample.raw.types
            if heading not in in_use and _part_of(heading) in ("discount", "refund")
            if heading in free or heading not in sample.profiles
        ]
        """The discounts and refunds that are empty or 0 throughout."""

    def column(self, heading: str) -> Amount:
        return Amount(heading, quoted(heading), self.sample.amount_sql(heading), self.sample.numbers(heading))

    def for_all_units(self, each: Amount) -> Amount:
        if not self.quantity:
            return each
        label, text = f"{self.quantity.label} x {each.label}", f"{self.quantity.sql} * {each.sql}"
        return Amount(each.heading, label, text, self.quantity.values * each.values)

    def readings(self, heading: str) -> list[Term]:
        """The ways to read a column that is taken off or added to an amount, the likeliest first."""
        values = np.nan_to_num(self.sample.numbers(heading))
        text = f"coalesce({self.sample.amount_sql(heading)}, 0)"
        if share(values[values != 0] < 0) > 0.5:
            values, text = -values, f"(0 - {text})"
        amount = Term(heading, quoted(heading), text, values)
        fraction = Term(heading, f"{quoted(heading)} as a share", text, values, is_rate=True)
        percent = Term(heading, f"{quoted(heading)} in percent", f"{text} * 0.01", values / 100, is_rate=True)
        if self.sample.profiles[heading].has_percent_signs:
            return [percent]
        amounts = [amount, amount.times(self.quantity)] if self.quantity else [amount]
        if says(heading, "refund") or values.max() > 100:
            return amounts
        rates = [fraction, percent] if values.max() <= 1 else [percent]
        is_likely_a_rate = says(heading, "rate") or (values.max() < 1 and not says(heading, "amount"))
        return rates + amounts if is_likely_a_rate else amounts + rates

    def tolerance(self, values: Numbers) -> Numbers:
        """A cent, and what a rounded unit price adds up to."""
        return _CENT + 0.005 * np.minimum(np.abs(self.units), np.abs(values))

    def agree(self, one: Numbers, other: Numbers, rows: NDArray[np.bool_] | bool = True) -> float:
        """The share of rows, of those that have both, in which two amounts are the same."""
        gaps = np.abs(one - other)
        return share((gaps <= self.tolerance(one))[~np.isnan(gaps) & rows])

    def exceeds(self, one: Numbers, other: Numbers) -> bool:
        """Whether the first amount is the larger in more than a few rows."""
        gaps = np.abs(one) - np.abs(other)
        return share((gaps > self.tolerance(one))[~np.isnan(gaps)]) > FEW

    def is_steadier(self, one: Numbers, other: Numbers) -> bool:
        """Whether the first of two candidates for a unit price is the one that stays the same for a product."""
        kinds = [heading for heading in self.sample.profiles if rank(heading, "products", "category") is not None]
        if not (product := self._product or kinds[:1]):
            return False
        first, second = neighbours(self.sample.groups(product))
        is_steady, other_is_steady = (np.abs(values[first] - values[second]) <= _CENT for values in (one, other))
        wins, losses = (is_steady & ~other_is_steady).sum(), (other_is_steady & ~is_steady).sum()
        return bool(wins >= 2 and wins > 4 * losses and wins > 0.2 * (~other_is_steady).sum())

    def each(self, values: Numbers) -> Numbers:
        return values / np.where(self.units == 0, np.nan, self.units)

    def repeats_in_orders(self, values: Numbers, blanks_count: bool = False) -> bool:
        """Whether an order's lines all have the same value, as they do if it is the order's."""
        if not self._order:
            return False
        first, second = neighbours(self.sample.groups(self._order))
        rows = self.sample.groups(self._product or list(self.sample.profiles))
        one, other = np.nan_to_num(values[first]), np.nan_to_num(values[second])
        can_differ = (rows[first] != rows[second]) & ((one != 0) | (other != 0))
        has_blank = np.isnan(values[first]) | np.isnan(values[second])
        return share(((one == other) | (has_blank & blanks_count))[can_differ]) >= NEARLY_ALL

    def by_order(self, values: Numbers) -> Numbers:
        """For each row, the sum over its order."""
        _, orders = np.unique(self.sample.groups(self._order or []), return_inverse=True, equal_nan=False)
        return np.asarray(np.bincount(orders, np.nan_to_num(values))[orders], np.float64)

    def extras_on(self, lines: Numbers, by_order: bool) -> Numbers:
        """The tax and charges of each row, or of its order."""
        extras = np.zeros(len(lines))
        for term in (self.readings(heading)[0] for heading in self.extras if not is_a_fee(heading)):
            is_summed = by_order and (term.is_rate or not self.repeats_in_orders(term.values))
            extras += self.by_order(term.of(lines)) if is_summed else term.of(lines)
        return extras

    def order_total_of(self, lines: Numbers, needs_extras: bool = False) -> Amount | None:
        """The order's total that these amounts add up to, with tax and charges on top or without."""
        if not self.order_totals:
            return None
        bare = self.by_order(lines)
        sums = [bare + self.extras_on(lines, by_order=True), *([] if needs_extras else [bare])]
        fitting = (total for total in self.order_totals for each in sums if self.agree(total.values, each) >= 1 - FEW)
        return next(fitting, None)

    def _is_an_orders(self, total: Amount) -> bool:
        if says(total.heading, "a line's") or not self.repeats_in_orders(total.values, blanks_count=True):
            return False
        if self.price:
            return self.agree(total.values, self.for_all_units(self.price).values) < 1 - FEW
        # A shop may sell everything at one price.
        return self.sample.profiles[total.heading].variety > 1 or "total" in total.heading.lower()


def is_a_fee(heading: str) -> bool:
    return says(heading, "fee") and not says(heading, "shipping")


def is_known_total(heading: str) -> bool:
    return _rank(heading) < np.inf


def _rank(heading: str) -> float:
    found = rank(heading, ORDER_ITEMS.name, "revenue")
    return np.inf if found is None else found


def _part_of(heading: str) -> str | None:
    if is_known_total(heading):
        return "total"
    if says(heading, "no amount") or (says(heading, "count") and not says(heading, "discount")):
        return None
    is_deduction = says(heading, "discount", "refund") and not says(heading, "net", "before discounts")
    # A discount on shipping, or a refund of tax, leaves the goods' revenue alone.
    if is_deduction and (says(heading, "with tax", "without tax") or not says(heading, *_EXTRAS)):
        return "refund" if says(heading, "refund") else "discount"
    if is_deduction:
        return None
    if says(heading, "with tax", "without tax", "net", "before discounts") and says(heading, "money"):
        is_total = not says(heading, "unit amount", "shipping", "not the sale's")
        return "total" if is_total else None
    if says(heading, *_EXTRAS):
        return "extra"
    return "total" if says(heading, "money") and not says(heading, "unit amount", "rate", "not the sale's") else None
