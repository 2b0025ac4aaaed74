from footfall.ledger.pool import Item, Work
from footfall.reports.notes import describe_notes


def note(key, message, count, target="a", **details):
    return Item(target, Work.RATE, key, 1, 0, 0, None, message, None, {"count": count, **details})


def test_notes_of_days_that_say_the_same_are_added_up_once_for_both_targets():
    days = [("2024-01-03", 1200, "0.25", "USD"), ("2024-01-01", 3, "1000.5", "USD"), ("2024-01-02", 2, "7", "CHF")]
    notes = [
        note(f"{day} {code} m", f"{count:,} amounts in {code}.", count, target, amount=amount, currency=code)
        for target in "ab"
        for day, count, amount, code in days
    ]
    notes += [note(f"2024-02-0{day} own", "Name the shop.", 5) for day in (1, 2)]
    assert describe_notes([note("2024_sales rate", "4 lines wait.", 4), *notes]) == [
        "1,203 amounts in USD. In all 1,000.75 USD, from 2024-01-01 to 2024-01-03.",
        "2 amounts in CHF. In all 7.00 CHF, on 2024-01-02.",
        "Name the shop. From 2024-02-01 to 2024-02-02.",
        "4 lines wait.",
    ]
