"""What a heading says about its column, before any value is looked at."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from footfall.entities import AD_SPEND, ENTITIES, Entity, column_name, heading_key

_CURRENCY = re.compile(r"[ _(\[\uff08]+(?:in )?(USD|EUR|GBP|CAD|AUD|NZD|CHF|SEK|NOK|DKK|PLN|INR|JPY|BRL|MXN)\W*$", re.I)
_BRACKETED_CODE = re.compile(r" \(([A-Z]{3})\)$")

# Each is looked for among the words of a heading, which are joined with `_`.
_SIGNS = {
    "discount": r".*disc(ounts?|s)?(amt|amount|pct|percent|rate|value)?|.*rabatt.*|coupons?|promo(tions?)?|rebates?"
    r"|markdowns?|vouchers?|descuentos?|descontos?|remises?|korting|sconto|savings",
    "refund": r".*refund.*|returns?|returned|return(amount|qty|quantity)|chargebacks?|credited|credit_(note|memo)s?"
    r"|.*erstatt.*|retouren?|gutschrift|reembolso|rembours.*",
    "cancellation": r"cancell?ed|void(ed)?|storniert|deleted",
    "tax": r"(sales|total)?tax(es|amt|amount|rate)?|vat|[cis]?gst|hst|pst|mwst|ust|.*steuer|iva|tva|btw|impuestos?",
    "shipping": r"ship(ping)?(cost|fee|amount)?|freight|postage|delivery|handling|versand.*|porto|frete|envio",
    "surcharge": r"tips?|gratuity|surcharges?|dut(y|ies)|insurance|gift_wrap|service_charges?",
    "fee": r"fees?",
    "paid out": r"net",
    "money": r".*total.*|.*amount|amt|sales?|revenue|value|net(to)?|gross|brutto|.*price|paid|spent|spend"
    r"|.*betrag|umsatz",
    "no amount": r"ids?|key|code|number|no|type|date|time|zip|zipcode|postcode|postal|phone|days|weight|card|via|mode"
    r"|method|details|address\d?|street|year|month|week|index|age|rating",
    "count": r"qty|quantity|units|items|count|pcs|pieces",
    "price": r".*price|preis",
    "unit amount": r"unit|each|list|msrp|rrp|average|avg",
    "not the sale's": r"cost|cogs|profit|margin|income|balance|lifetime|payout|earnings|commission|due|tendered|change",
    "rate": r"pct|percent(age)?|rate|.*(pct|percent)|prozent",
    "amount": r".*amount|.*amt|total|value|.*betrag",
    "net": r"net_?(sales|revenue|amount|price|value|line_total)|sales_value|netto.*|(after|with)_discounts?|discounted",
    "with tax": r"(incl?|including|with|after)_(of_)?(tax(es)?|vat|gst|mwst)|brutto.*|ttc",
    "without tax": r"(excl?|excluding|before|pre|without)_(of_)?(tax(es)?|vat|gst|mwst)",
    "before discounts": r"(before|pre|without)_discounts?|gross_sales|sub_?total|order_value",
    "goods only": r".*sales|.*revenue|.*sub_?total|line.*|item.*|ext|extended.*|net.*|order_value|umsatz",
    "a line's": r"line.*|item.*|row|ext|extended.*|product",
    "an order's": r"(order|grand|invoice|basket|cart)_?(total|value|amount|subtotal)|total_order",
    "sale's time": r"(order|sale|purchase|transaction|invoice|event|trans|txn)[a-z]*|sold|created",
    "other time": r"(ship|deliver|expir|updat|modif|regist|cancel|refund|return|estimat|birth|join|sign)[a-z]*"
    r"|due|limit|dob|since|last|first|end|required",
    "kind of row": r".*type|.*status|state|kind|category|action|event|art|typ",
    "balance": r"balance|saldo",
    "time in UTC": r"utc|gmt",
}
_PATTERNS = {sign: re.compile(rf"(^|_)({words})(_|$)") for sign, words in _SIGNS.items()}


def says(heading: str, *signs: str) -> bool:
    """Whether it has a word of any of these kinds."""
    spelt = heading.replace("%", " percent ")
    # A capital may start a word, as in SalesTax, or not, as in MwSt.
    return any(
        _PATTERNS[sign].search(words) for words in {column_name(spelt), column_name(spelt.lower())} for sign in signs
    )


def currency_in(heading: str, may_be_any: bool = False) -> str | None:
    """Among sales, three capitals in brackets are as often VAT or NET."""
    found = _CURRENCY.search(heading) or (_BRACKETED_CODE.search(heading) if may_be_any else None)
    return found[1].upper() if found else None


def rank(heading: str, entity: str, column: str) -> int | None:
    """0 for the column's own name, more for a less likely synonym, and None for any other heading."""
    keys = _keys_for(entity, column)
    if heading_key(heading) in keys:
        return keys[heading_key(heading)]
    heading = _BRACKETED_CODE.sub("", heading) if entity == AD_SPEND.name else heading
    bare = heading_key(re.sub(r"(?i)[ _(]+(utc|gmt)\W*$", "", _CURRENCY.sub("", heading)))
    return keys[bare] + 1 if bare in keys else None


def known_keys(entities: Iterable[Entity]) -> set[str]:
    return {key for entity in entities for column in entity.columns for key in _keys_for(entity.name, column)}


@cache
def _keys_for(entity: str, column: str) -> dict[str, int]:
    synonyms = _synonyms().get(entity, {}).get(column, "").split() if entity in ENTITIES else _other_forms(column)
    words = (column, *synonyms)
    return {key: position for position, key in enumerate(dict.fromkeys(map(heading_key, words)))}


def _other_forms(column: str) -> list[str]:
    """Nothing is known of a user's column but its name: `opened_at` may be headed `Opened` or `Date opened`."""
    if found := re.fullmatch(r"(.+)_id", column):
        return [found[1] + ending for ending in ("number", "no", "nr", "ref", "")]
    if found := re.fullmatch(r"(.+)_(at|on|date)", column):
        return [*(found[1] + ending for ending in ("at", "on", "date", "time", "")), f"date{found[1]}"]
    return [column.removeprefix("is_")]


@cache
def _synonyms() -> dict[str, dict[str, str]]:
    found = tomllib.loads(files(__package__).joinpath("synonyms.toml").read_text(encoding="utf-8"))
    found["orders"] = found["order_items"] | found["orders"]
    return found
