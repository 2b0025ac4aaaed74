"""Works out a sale's revenue, net of discounts and refunds and without tax and shipping, or says what is open."""

import numpy as np

from footfall.entities import DISCOUNT, ORDER_ITEMS, column_name
from footfall.ingest.suggesting.amounts import FEW, Amount, Amounts, is_a_fee, is_known_total
from footfall.ingest.suggesting.deductions import (
    Revenue,
    is_net_of,
    take_off_discounts,
    take_off_included_tax,
    take_off_refunds,
)
from footfall.ingest.suggesting.equations import Equation, equations
from footfall.ingest.suggesting.guess import Guess, quoted
from footfall.ingest.suggesting.headings import currency_in, says
from footfall.ingest.suggesting.sample import Numbers, share
from footfall.storage import sql


def settle_revenue(guess: Guess, amounts: Amounts) -> Numbers | None:
    """Maps it, and gives its value in each row."""
    column = "revenue" if guess.entity is ORDER_ITEMS else "price"
    guess.columns.pop(column, None)
    guess.notes += [f"{total.label} is the whole order's, not a line's." for total in amounts.order_totals]
    revenue = _by_equation(amounts) or _by_heading(amounts)
    if revenue is None:
        if amounts.order_totals:
            guess.open_points.append(f"{amounts.order_totals[0].label} repeats across an order's lines. Map a line's.")
        return None
    take_off_discounts(revenue, amounts)
    _compare_with_totals(revenue, amounts)
    take_off_refunds(revenue, amounts)
    _write(revenue, column, guess, amounts)
    _map_unused(revenue, guess, amounts)
    return revenue.amount.values


def _by_equation(amounts: Amounts) -> Revenue | None:
    found = [each for each in equations(amounts) if _is_evidence(each, amounts)]
    if not found:
        return None
    best = max(found, key=lambda each: (len(each.deductions), bool(each.extras), is_known_total(each.total.heading)))
    revenue = Revenue(best.base, [*best.deductions], {term.heading: term for term in best.deductions})
    revenue.notes, revenue.is_proven = [f"{best.label}."], True
    net = revenue.amount.values
    # A column that states the result is right to the cent, and may be filled where a part of the sum is not.
    same = [total for total in amounts.totals if amounts.agree(total.values, net) >= 1 - FEW]
    if says(best.base.heading, "paid out") and any(is_a_fee(term.heading) for term in best.extras):
        # A payment provider's fee is a cost, and no part of the sale.
        revenue.base, revenue.terms = best.total, [term for term in best.extras if not is_a_fee(term.heading)]
    elif same := [total for total in same if total is best.total or _gaps(total.values) <= _gaps(net)]:
        revenue.base, revenue.terms = same[0] if best.extras else best.total, []
    elif _gaps(best.total.values) < _gaps(net) and not any(term.is_rate for term in best.extras):
        revenue.base, revenue.terms = best.total, [*best.extras]
    revenue.is_taxed_as_it_is = bool(best.extras)
    take_off_included_tax(revenue, amounts, best)
    return revenue


def _is_evidence(equation: Equation, amounts: Amounts) -> bool:
    """Whether it is about the revenue, and not just two of the other totals."""
    sides, stated = (equation.total, equation.base), _stated_net(amounts)
    if stated and stated not in sides:
        return False
    if equation.base not in amounts.totals:
        return True
    is_known = stated or (not amounts.price and any(is_known_total(side.heading) for side in sides))
    return bool(is_known and (equation.deductions or equation.extras))


def _by_heading(amounts: Amounts) -> Revenue | None:
    """With no sum to go by."""
    total = _stated_net(amounts) or next(iter(amounts.totals), None)
    if amounts.price and not (total and (is_known_total(total.heading) or says(total.heading, "net"))):
        revenue = Revenue(amounts.for_all_units(amounts.price))
        if _is_a_lines_total(amounts.price, amounts):
            revenue = Revenue(amounts.price, notes=[f"{amounts.price.label} is for all of a line's units."])
    elif total and amounts.price:
        revenue = _of_two_that_differ(total, amounts.for_all_units(amounts.price), amounts)
    elif total:
        revenue = Revenue(total)
        if not is_known_total(total.heading) and not says(total.heading, "net", "without tax"):
            revenue.doubts.append(f"{total.label} is only a guess for the revenue. Check it.")
        elif says(total.heading, "paid out") and any(map(is_a_fee, amounts.extras)):
            revenue.doubts.append(
                f"{total.label} may be what is left after fees, and revenue is before them. Check it."
            )
        elif amounts.is_steadier(total.values, amounts.each(total.values)):
            revenue.base = amounts.for_all_units(total)
            revenue.doubts.append(f"{total.label} does not grow with the quantity, so it is taken for a unit's price.")
        elif _has_unnumbered_lines(total, amounts):
            revenue.doubts.append(f"{total.label} may repeat across an order's lines, and no order_id tells.")
    else:
        return None
    is_a_price = says(revenue.base.heading, "price") and not is_known_total(revenue.base.heading)
    if is_a_price and revenue.base in amounts.totals and (amounts.units != 1).any():
        revenue.doubts.append(f"{revenue.base.label} may be for one unit or for the whole line. Check it.")
    take_off_included_tax(revenue, amounts, None)
    return revenue


def _stated_net(amounts: Amounts) -> Amount | None:
    return next((total for total in amounts.totals if says(total.heading, "net")), None)


def _gaps(values: Numbers) -> int:
    return int(np.isnan(values).sum())


def _is_a_lines_total(price: Amount, amounts: Amounts) -> bool:
    if amounts.order_total_of(price.values * amounts.units):
        return False
    if amounts.order_total_of(price.values):
        return True
    return amounts.is_steadier(amounts.each(price.values), price.values)


def _has_unnumbered_lines(total: Amount, amounts: Amounts) -> bool:
    may_be_an_orders = "total" in total.heading.lower() and not says(total.heading, "a line's")
    return may_be_an_orders and not amounts.has_orders and share(total.values[1:] == total.values[:-1]) > 0.2


def _of_two_that_differ(total: Amount, product: Amount, amounts: Amounts) -> Revenue:
    is_more = amounts.exceeds(total.values, product.values)
    # Lines that were sold at their full price show that the others had something off.
    has_discounts = amounts.agree(total.values, product.values, amounts.units != 1) > 0.2
    if not is_more and (has_discounts or says(total.heading, "net") or total.heading == "revenue"):
        return Revenue(total)
    revenue = Revenue(product if is_more and not says(total.heading, "goods only") else total)
    revenue.doubts.append(
        f"{total.label} is not {product.label} in {1 - amounts.agree(total.values, product.values):.0%} of the rows, "
        f"and no column explains that. It may hold {'tax or shipping' if is_more else 'a discount'}. "
        f"The revenue is mapped to {revenue.base.label}: check it."
    )
    return revenue


def _compare_with_totals(revenue: Revenue, amounts: Amounts) -> None:
    """A total below the revenue points to a discount that no column shows."""
    amount = revenue.amount
    if confirming := amounts.order_total_of(amount.values):
        revenue.notes.append(f"An order's lines add up to its {confirming.label}.")
    elif revenue.needs_a_total:
        revenue.doubts.append(f"The revenue is mapped to {amount.label}, and no total confirms that. Check it.")
    if revenue.doubts:
        return
    is_proven = revenue.is_proven or bool(confirming)
    for total in amounts.totals + amounts.order_totals:
        is_paid_out = says(total.heading, "paid out") and any(map(is_a_fee, amounts.extras))
        if total.heading == amount.heading or is_paid_out or (is_proven and not is_known_total(total.heading)):
            continue
        is_an_orders = total in amounts.order_totals
        sums = amounts.by_order(amount.values) if is_an_orders else amount.values
        is_less = amounts.exceeds(sums, total.values) and not (is_proven and amounts.refunds)
        if not is_proven and amounts.exceeds(total.values, sums) and is_known_total(total.heading):
            is_less |= amounts.exceeds(sums + amounts.extras_on(amount.values, is_an_orders), total.values)
            if not (is_less or is_an_orders or says(amount.heading, "goods only", "price")):
                revenue.doubts.append(f"{amount.label} and {total.label} differ. Check which is the revenue.")
        if is_less:
            revenue.doubts.append(
                f"{total.label} is less than {amount.label} and its charges add up to. Check for a discount."
            )


def _write(revenue: Revenue, column: str, guess: Guess, amounts: Amounts) -> None:
    amount, price = revenue.amount, amounts.price
    guess.notes += revenue.notes
    guess.open_points += revenue.doubts
    is_the_product = price is not None and amount.sql == amounts.for_all_units(price).sql
    if not is_the_product:
        if amount.is_a_column:
            guess.columns[column] = [amount.heading]
            if guess.heading("unit_price") == amount.heading:
                del guess.columns["unit_price"]
        else:
            guess.compute(column, amount.heading, amount.sql)
        is_apart = price is not None and price.heading != amount.heading
        if price and is_apart and amounts.agree(amount.values, amounts.for_all_units(price).values) < 1 - FEW:
            # It would be used wherever the revenue is empty.
            del guess.columns["unit_price"]
    if currency := currency_in(amount.heading):
        guess.settings["currency"] = currency
        guess.columns.pop("currency", None)
    for heading, term in revenue.settled.items() if guess.entity is ORDER_ITEMS else ():
        if heading not in amounts.discounts or term.is_rate or amounts.repeats_in_orders(term.values):
            continue
        if term.is_a_column and np.nansum(amounts.sample.numbers(heading)) > 0:
            guess.columns[_discount_column(heading, guess)] = [heading]
        else:
            guess.compute(_discount_column(heading, guess), heading, term.sql)


def _map_unused(revenue: Revenue, guess: Guess, amounts: Amounts) -> None:
    """No row shows how these discounts and refunds are meant, so a later file that has one must not pass unseen."""
    for heading in amounts.unused:
        is_discount = not says(heading, "refund", "rate")
        if is_discount and is_net_of(revenue.base, heading):
            if heading in amounts.sample.profiles:
                guess.columns[_discount_column(heading, guess)] = [heading]
            continue
        column = _discount_column(heading, guess) if is_discount else f"kept_{column_name(heading)}_text"
        cell = f"{sql.name(heading)}::varchar"
        message = sql.text(f"{quoted(heading)} is no longer 0. Run source suggest on this file")
        guess.compute(column, heading, f"if(regexp_matches({cell}, '[1-9]'), error({message}), {cell})")
        guess.notes.append(f"Nothing is under {quoted(heading)} here. A file that has something there is refused.")


def _discount_column(heading: str, guess: Guess) -> str:
    """A name under which the waterfall shows it."""
    words = [word for word in column_name(heading).split("_") if not word.startswith("disc")]
    names = (column_name(heading), f"{'_'.join(words)}_discount", "discount_amount", f"discount_{len(guess.columns)}")
    return next(name for name in names if DISCOUNT.fullmatch(name) and name not in guess.columns)
