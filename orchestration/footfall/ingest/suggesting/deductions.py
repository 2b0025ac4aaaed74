"""Takes tax, discounts and refunds off an amount where the rows show that it holds them."""

from dataclasses import dataclass, field

import numpy as np

from footfall.entities import DISCOUNT, heading_key
from footfall.ingest.suggesting.amounts import FEW, NEARLY_ALL, Amount, Amounts, Term, is_a_fee, less
from footfall.ingest.suggesting.equations import Equation
from footfall.ingest.suggesting.guess import quoted
from footfall.ingest.suggesting.headings import says
from footfall.ingest.suggesting.sample import Numbers, share

_VAT_PERCENTS = np.array([5, 5.5, 6, 7, 7.7, 8, 8.1, 9, 10, 12, 13, 15, 16, 18, 19, 20, 21, 22, 23, 24, 25, 27])


@dataclass
class Revenue:
    base: Amount
    terms: list[Term] = field(default_factory=list)
    """What is to be taken off the base."""
    settled: dict[str, Term] = field(default_factory=dict)
    """The discounts and refunds that are accounted for."""
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    is_proven: bool = False
    """The file's own columns add up to it."""
    needs_a_total: bool = False
    """A discount is taken off in its likeliest reading, which only an order's total can still confirm."""

    @property
    def amount(self) -> Amount:
        return less(self.base, self.terms)

    def take_off(self, term: Term) -> None:
        self.terms.append(term)
        self.settled[term.heading] = term


def take_off_included_tax(revenue: Revenue, amounts: Amounts, equation: Equation | None) -> None:
    """Tax is inside an amount if it is a usual rate of the rest, and not of the whole."""
    heading, gross = revenue.base.heading, revenue.amount.values
    added = [term.heading for term in equation.extras] if equation else []
    extras = [amounts.readings(h)[0] for h in amounts.extras if h not in added and not is_a_fee(h)]
    if any(says(h, "tax") for h in added):
        return
    for tax in (term for term in extras if says(term.heading, "tax") and not term.is_rate):
        is_inside, is_on_top = (_is_usual_rate(tax.values, of) for of in (gross - tax.values, gross))
        if is_inside and not is_on_top:
            revenue.notes.append(f"{revenue.amount.label} includes {tax.label}.")
            revenue.terms.append(tax)
        if is_inside != is_on_top:
            extras = [term for term in extras if not says(term.heading, "tax")]
            break
    else:
        if says(heading, "with tax"):
            revenue.doubts.append(f"{quoted(heading)} includes tax. Take that off the revenue.")
    is_a_price = amounts.price and heading == amounts.price.heading
    is_of_goods = equation or is_a_price or says(heading, "goods only", "without tax")
    if extras and not is_of_goods:
        labels = quoted(*(term.heading for term in extras))
        revenue.doubts.append(f"{quoted(heading)} may include {labels}. If it does, take that off the revenue.")


def _is_usual_rate(tax: Numbers, of: Numbers) -> bool:
    rows = (tax != 0) & ~np.isnan(of)
    gaps = np.abs(np.outer(of[rows], _VAT_PERCENTS / 100) - tax[rows, None])
    return share(gaps.min(axis=1) <= 0.011) >= NEARLY_ALL


def take_off_discounts(revenue: Revenue, amounts: Amounts) -> None:
    base = revenue.base
    is_a_price = amounts.price and amounts.agree(base.values, amounts.for_all_units(amounts.price).values) >= 1 - FEW
    for heading in (h for h in amounts.discounts if h not in revenue.settled):
        likeliest = amounts.readings(heading)[0]
        # The manual's own headings mean what the manual says.
        is_native = heading_key(base.heading) == "revenue" and DISCOUNT.fullmatch(heading) and not is_a_price
        is_net = says(base.heading, "net") or is_native
        if term := _restores_prices(base, heading, amounts) or (likeliest if is_net else None):
            revenue.settled[heading] = term
            revenue.notes.append(f"{base.label} is net of {quoted(heading)} already.")
        elif not likeliest.is_rate and amounts.repeats_in_orders(likeliest.values):
            revenue.doubts.append(
                f"{quoted(heading)} repeats across an order's lines, and is not taken off the revenue."
            )
        elif is_a_price or says(base.heading, "before discounts"):
            revenue.take_off(likeliest)
            revenue.needs_a_total = True
        else:
            revenue.doubts.append(f"{base.label} may be before or after {quoted(heading)}. If before, take that off.")


def _restores_prices(net: Amount, discount: str, amounts: Amounts) -> Term | None:
    """The reading of a discount which, added back, gives each product one price."""
    for term in amounts.readings(discount):
        kept = np.where(term.values < 1, 1 - term.values, np.nan)
        gross = net.values / kept if term.is_rate else net.values + term.values
        if amounts.is_steadier(amounts.each(gross), amounts.each(net.values)):
            return term
    return None


def take_off_refunds(revenue: Revenue, amounts: Amounts) -> None:
    for heading in (h for h in amounts.refunds if h not in revenue.settled):
        refund, sold = amounts.readings(heading)[0], revenue.amount.values
        rows = refund.values != 0
        if amounts.repeats_in_orders(refund.values):
            revenue.doubts.append(
                f"{quoted(heading)} repeats across an order's lines, and is not taken off the revenue."
            )
        elif set(refund.values) <= {0, 1} or says(revenue.base.heading, "net") or share(sold[rows] <= 0) > 0.5:
            revenue.doubts.append(f"{quoted(heading)} is not taken off the revenue. Check whether it should be.")
        elif not amounts.extras and amounts.agree(sold, refund.values, rows) and (refund.values <= sold)[rows].all():
            # A sale that was refunded in full still has its amount, so the refunds are not taken off yet.
            revenue.take_off(refund)
        else:
            revenue.take_off(refund)
            revenue.doubts.append(
                f"{quoted(heading)} is taken off the revenue. Check that it is money, holds no tax or shipping, "
                "and was not taken off before."
            )
