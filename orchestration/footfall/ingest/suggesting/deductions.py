"""Takes tax, discounts and refunds off an amount where the rows show that it holds them."""

from dataclasses import dataclass, field

import numpy as np

from footfall.entities import DISCOUNT, heading_key
from footfall.ingest.suggesting.amounts import FEW, NEARLY_ALL, Amount, Amounts, Term, is_a_fee, less
from footfall.ingest.suggesting.equations import Equation
from footfall.ingest.suggesting.guess import quoted
from footfall.ingest.suggesting.headings import says
from footfall.ingest.suggesting.sample import Numbers, share

# The sales taxes of the US, and the rates of VAT and GST elsewhere.
_TAX_RATES = np.r_[np.arange(4, 11, 0.25), 6.35, 6.625, 6.875, 8.875, 7.7, 8.1, 11:17, 18:26, 25.5, 27] / 100
_MOST_RATES = 3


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
    is_taxed_as_it_is: bool = False
    """A total adds its charges to the base, so a discount that it leaves out may be in the base already."""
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
    if any(says(h, "tax") for h in added) or (amounts.extras and amounts.order_total_of(gross, needs_extras=True)):
        return
    is_a_price = amounts.price is not None and heading == amounts.price.heading
    is_of_goods = is_a_price or says(heading, "goods only", "without tax")
    taxes = [amounts.readings(h)[0] for h in amounts.extras if says(h, "tax") and not is_a_fee(h)]
    unsure = [h for h in amounts.extras if not (says(h, "tax") or is_a_fee(h) or equation or is_of_goods)]
    for tax in (term for term in taxes if not term.is_rate):
        is_inside, is_on_top = (
            any(amounts.agree(tax.values, rate.of(of)) >= NEARLY_ALL for rate in taxes if rate.is_rate)
            or _is_usual_rate(tax.values, of)
            for of in (gross - tax.values, gross)
        )
        if is_inside and not is_on_top and not says(heading, "net", "without tax"):
            revenue.notes.append(f"{revenue.amount.label} includes {tax.label}.")
            revenue.terms.append(tax)
            break
        if is_on_top and (is_of_goods or not is_inside):
            break
    else:
        if says(heading, "with tax"):
            revenue.doubts.append(f"{quoted(heading)} includes tax. Take that off the revenue.")
        elif not is_of_goods or says(heading, "a line's"):
            unsure += [term.heading for term in taxes if not (term.is_rate and (equation or is_of_goods))]
    if unsure:
        revenue.doubts.append(f"{quoted(heading)} may include {quoted(*unsure)}. If so, take that off the revenue.")


def _is_usual_rate(tax: Numbers, of: Numbers) -> bool:
    rows = (tax != 0) & ~np.isnan(of)
    # Half a cent, or a whole one where each unit's tax was rounded.
    fits = np.abs(np.outer(of[rows], _TAX_RATES) - tax[rows, None]) <= 0.011
    open_rows = np.ones(len(fits), bool)
    for _ in range(min(_MOST_RATES, 1 + len(fits) // 4)):
        open_rows &= ~fits[:, fits[open_rows].sum(axis=0).argmax()]
    return share(~open_rows) >= NEARLY_ALL


def take_off_discounts(revenue: Revenue, amounts: Amounts) -> None:
    base = revenue.base
    is_a_price = amounts.price and amounts.agree(base.values, amounts.for_all_units(amounts.price).values) >= 1 - FEW
    for heading in (h for h in amounts.discounts if h not in revenue.settled):
        likeliest = amounts.readings(heading)[0]
        is_net = says(base.heading, "net") or (is_net_of(base, heading) and not is_a_price)
        if term := _restores_prices(base, heading, amounts) or (likeliest if is_net else None):
            revenue.settled[heading] = term
            revenue.notes.append(f"{base.label} is net of {quoted(heading)} already.")
        elif not likeliest.is_rate and amounts.repeats_in_orders(likeliest.values):
            revenue.doubts.append(
                f"{quoted(heading)} repeats across an order's lines, and is not taken off the revenue."
            )
        elif not revenue.is_taxed_as_it_is and (is_a_price or says(base.heading, "before discounts")):
            revenue.take_off(likeliest)
            revenue.needs_a_total = True
        else:
            revenue.doubts.append(f"{base.label} may be before or after {quoted(heading)}. If before, take that off.")


def is_net_of(base: Amount, discount: str) -> bool:
    """By their headings. The manual's own mean what the manual says."""
    return says(base.heading, "net") or (heading_key(base.heading) == "revenue" and bool(DISCOUNT.fullmatch(discount)))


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
