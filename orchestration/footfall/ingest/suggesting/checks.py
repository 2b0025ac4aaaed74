"""Tests the rest of a guess against the rows: quantities, costs, and rows that are no sales."""

import re

import numpy as np

from footfall.entities import EVENTS, ORDER_ITEMS, ORDERS, heading_key
from footfall.ingest.suggesting.amounts import Amounts
from footfall.ingest.suggesting.guess import Guess, quoted
from footfall.ingest.suggesting.headings import says
from footfall.ingest.suggesting.revenue import settle_revenue
from footfall.ingest.suggesting.sample import Numbers, Sample, neighbours, share

_NO_SALE = re.compile(
    r"(partial(ly)?|full?y?|payment|sales?|order)?(refund(ed|s)?|return(ed|s)?|cancell?(ed|ation)?|void(ed)?|failed)"
    r"|credit(note|memo)|chargeback|declined|unpaid|payout|withdrawal|expense|quote|gutschrift|storno|retoure"
)
_NO = re.compile(r"no?|false|f|0+|none|nein|not.*|no(return|refund).*|kept")
_PURCHASE = re.compile(r"purchased?|buy|transaction|order(completed)?")


def check_amounts(guess: Guess, sample: Sample) -> None:
    if guess.entity is EVENTS:
        _check_purchases(guess, sample)
    if guess.entity not in (ORDER_ITEMS, ORDERS):
        return
    amounts = Amounts(sample, guess)
    revenue = settle_revenue(guess, amounts)
    if revenue is not None:
        _check_cost(guess, amounts, revenue)
        _check_quantity(guess, amounts)
        _check_worded_discounts(guess, sample)
        _check_signs(guess, amounts, revenue)
        _check_kinds_of_rows(guess, amounts, revenue)
        _check_summary_rows(guess, amounts, revenue)
    elif guess.entity is ORDERS:
        free = [heading for heading, profile in sample.profiles.items() if profile.is_number]
        if free := [h for h in free if h not in {*guess.taken, *amounts.extras} and not says(h, "no amount", "count")]:
            guess.open_points.append(f"No heading looks like the order's price. If {quoted(free[0])} is, map it.")
        else:
            guess.notes.append("These orders have no amount. Their revenue must come from a file of their lines.")


def _check_purchases(guess: Guess, sample: Sample) -> None:
    kind = guess.heading("type")
    if kind and (words := [word for word in sample.profiles[kind].words if _PURCHASE.fullmatch(heading_key(word))]):
        guess.notes.append(f'To count {quoted(*words)} as a conversion, map it to the type "goal".')
        money = [h for h, profile in sample.profiles.items() if profile.is_number and says(h, "money")]
        if money and "monetary_value" not in guess.columns:
            guess.open_points.append(
                f"The {quoted(*money)} of {quoted(*words)} events is not counted. Map monetary_value for those rows "
                "only, or load them as order_items from a file of their own."
            )


def _check_cost(guess: Guess, amounts: Amounts, revenue: Numbers) -> None:
    """Both are for the whole line in Footfall, but often a unit's cost and a percentage elsewhere."""
    if (heading := guess.heading("cost")) and amounts.quantity:
        cost = amounts.column(heading)
        for_all = amounts.for_all_units(cost)
        is_a_units = heading_key(heading) in ("unitcost", "costprice")
        if is_a_units or amounts.is_steadier(cost.values, amounts.each(cost.values)):
            guess.compute("cost", heading, for_all.sql)
    if heading := guess.heading("margin"):
        margin = amounts.sample.numbers(heading)
        is_a_share = np.nanmax(np.abs(margin)) <= 1 and share(revenue > 10) > 0.5
        if "margin" in heading.lower() and (is_a_share or share((margin > revenue)[revenue > 0]) > 0.05):
            del guess.columns["margin"]
            guess.notes.append(f"{quoted(heading)} is a rate, and margin must be an amount.")


def _check_quantity(guess: Guess, amounts: Amounts) -> None:
    """Without one, a unit's price is taken for the line's."""
    if (
        amounts.quantity
        or "unit_price" not in guess.columns
        or guess.heading("revenue") not in (None, guess.heading("unit_price"))
    ):
        return
    for heading, profile in amounts.sample.profiles.items():
        if (
            profile.is_number
            and heading not in guess.taken
            and not says(heading, "no amount", "discount", "refund", "tax", "shipping")
        ):
            numbers = amounts.sample.numbers(heading)
            if says(heading, "count") or (share(numbers % 1 == 0) > 0.5 and 1 <= np.nanmedian(numbers) <= 50):
                guess.open_points.append(f"No heading looks like quantity. If {quoted(heading)} is, map it.")
                return


def _check_worded_discounts(guess: Guess, sample: Sample) -> None:
    revenue = guess.heading("revenue") or ""
    for heading, profile in sample.profiles.items():
        is_worded = not profile.is_number and any(
            re.search(r"\d ?%|\b\d+\b", word) for word in (profile.example, *profile.words)
        )
        if is_worded and "disc" in heading.lower() and not says(heading, "no amount") and not says(revenue, "net"):
            guess.open_points.append(f"{quoted(heading)} is no number, and is not taken off the revenue. Check it.")


def _check_signs(guess: Guess, amounts: Amounts, revenue: Numbers) -> None:
    if amounts.quantity and (returns := int(((amounts.units < 0) & (revenue > 0)).sum())):
        guess.open_points.append(
            f"{amounts.quantity.label} is negative in {returns:,} of the rows whose revenue is positive. "
            "If those are returns, make their revenue negative."
        )
    balances = [heading for heading in amounts.sample.profiles if says(heading, "balance")]
    if (balances and (revenue < 0).any()) or share(revenue[revenue != 0] < 0) > 0.5:
        guess.open_points.append("This looks like an account's statement. Keep only the rows of sales and refunds.")


def _check_kinds_of_rows(guess: Guess, amounts: Amounts, revenue: Numbers) -> None:
    """Only `status` keeps a row out of the revenue, so any other column that marks one is lost on the reports."""
    sample, status = amounts.sample, guess.heading("status")
    stated = [word for word in sample.profiles[status].words if _NO_SALE.fullmatch(heading_key(word))] if status else []
    is_counted = (revenue > 0) & ~(sample.is_among(status, stated) if status and stated else np.False_)
    for heading, profile in sample.profiles.items():
        if heading in guess.taken or heading in amounts.refunds:
            continue
        if says(heading, "kind of row") and not says(heading, "refund"):
            words = [word for word in profile.words if _NO_SALE.fullmatch(heading_key(word))]
            marked = sample.is_among(heading, words) if words else np.False_
        elif says(heading, "refund", "cancellation") and not says(heading, "tax", "shipping"):
            words = [word for word in profile.words if _NO.fullmatch(heading_key(word))]
            marked = ~np.isnan(sample.groups([heading])) & ~(sample.is_among(heading, words) if words else np.False_)
        else:
            continue
        if count := int((marked & is_counted).sum()):
            guess.open_points.append(
                f"{quoted(heading)} marks {count:,} of the rows as returned, cancelled or no sale, and they would "
                "count as sales. Map it to status, or into the revenue."
            )


def _check_summary_rows(guess: Guess, amounts: Amounts, revenue: Numbers) -> None:
    product = [*guess.columns.get("product_id", ()), *guess.columns.get("product_name", ())]
    if not product or "order_id" not in guess.columns:
        return
    is_bare = np.isnan(amounts.sample.groups(product))
    in_larger_order = np.zeros(len(revenue), bool)
    in_larger_order[np.concatenate(neighbours(amounts.sample.groups(guess.columns["order_id"])))] = True
    suspects = is_bare & in_larger_order & (revenue != 0)
    stated = amounts.price.values if amounts.price else revenue
    lines = amounts.by_order(np.where(is_bare, 0, revenue))
    if max(amounts.agree(lines, values, suspects) for values in (stated, revenue)) > 0.5:
        guess.open_points.append("Orders have a row with no product that sums up their lines. Remove those rows first.")
