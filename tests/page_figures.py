"""Figures as the pages should write them, worked out apart from the product's own formats."""

MINUS = "\N{MINUS SIGN}"


def euros(amount):
    return f"€{amount:,.0f}" if amount >= 0 else f"{MINUS}€{-amount:,.0f}"


def change(now, before):
    return f"{now / before - 1:+.1%}".replace("+0.0%", "0.0%").replace("-0.0%", "0.0%").replace("-", MINUS)
