"""Holds a currency sign in an amount, as in `$12`, to the currency that the amount will be taken for."""

from collections.abc import Collection

from footfall.ingest.inputs import RefusedFileError

_CODES = {
    "$": "USD CAD AUD NZD SGD HKD MXN ARS CLP COP TWD BRL UYU",
    "€": "EUR",
    "£": "GBP EGP",
    "¥": "JPY CNY",
    "₹": "INR",
    "₩": "KRW",
    "kr": "SEK NOK DKK ISK",
    "zł": "PLN",
    "Kč": "CZK",
    "Fr": "CHF",
}


def check_signs(signs: Collection[str], stated: str | None, earlier: Collection[str]) -> None:
    """With no currency stated, all amounts are added up, so they must not differ from each other or earlier ones."""
    for sign in sorted(signs):
        for other in [stated] if stated else sorted({*signs, *earlier}):
            ours, theirs = _codes_of(sign), _codes_of(other)
            if sign != other and (not stated or ours) and not ours & theirs:
                raise RefusedFileError(
                    f"has amounts in {sign}, which would be added to those in {other}. "
                    "Give it a source with a `currency` of its own, or add a currency column."
                )


def check_codes(signs: Collection[str], codes: Collection[str]) -> None:
    """With no currency set for the reports, amounts that state none are taken for the only one that others state."""
    for code in codes if len(codes) == 1 else ():
        if others := sorted(sign for sign in signs if code not in (_codes_of(sign) or {code})):
            raise RefusedFileError(
                f"would have amounts in {others[0]} added to those in {code}. "
                f"Set `currency` for the reports, and for the source of the amounts in {others[0]}."
            )


def _codes_of(sign: str) -> set[str]:
    """Empty for a sign that is not known here."""
    if sign.isascii() and sign.isupper() and sign.isalpha():
        return {sign}
    return set(_CODES.get("$" if sign.endswith("$") else sign.rstrip("."), "").split())
