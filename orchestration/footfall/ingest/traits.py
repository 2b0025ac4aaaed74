"""What a row can have that is on the suppression list, as SQL."""

from dataclasses import dataclass

from footfall.entities import CONTACTS, ENTITIES, LINEAGE, ORDER_ITEMS, ORDERS, REJECTS
from footfall.ledger.files import Layout
from footfall.storage import sql

SALES = (ORDER_ITEMS.name, ORDERS.name)
MENTION = "mention in "
_FREE_TEXT = ("page", "referrer", "name", "customer_name")
_ADDRESSES = r"""['email ' || found for found in regexp_extract_all(
    lower(regexp_replace(regexp_replace(value, '%(25)?40', '@', 'g'), '(?i)%2b', '+', 'g')),
    '[\pL\d_.+-]+@[\pL\d.-]*\pL')]"""
# A short or numeric id in free text is more likely a product's, a quantity or a date.
_LONG_IDS = r"""[word for word in regexp_extract_all(value, '[\pL\d_-]{8,}') || [value]
    if strlen(word) >= 8 and regexp_matches(word, '\pL')]"""
_CELLS = r"""[word for word in regexp_split_to_array(value, '[\t,;|"\\]') || regexp_extract_all(value, '[\pL\d_.@+-]+')
    if strlen(word) >= 5]"""
_ID_CELLS = r"""regexp_extract_all(
    value, '(?i)(?:customer|contact|visitor|user|client|guest|member|kunde)[^"]*":\s*"?([^",}]+)', 1)"""
_WORDS = rf"{_ADDRESSES} || [regexp_replace(trim(word), '\.0$', '') for word in {_CELLS} || {_ID_CELLS}]"


@dataclass(frozen=True)
class Trait:
    kinds: tuple[str, ...]
    value: str
    tokens: str = "[value]"
    """The texts whose hashes are looked up."""


def traits_of(table: str, layout: Layout) -> dict[str, Trait]:
    if table == REJECTS:
        return {"words": Trait(("contact", "key", "visitor", "device", "order", "word"), "content", _WORDS)}
    present = dict(layout)

    def column(name: str) -> str:
        return sql.name(name) if name in present else "null::varchar"

    contact = column("customer_id" if table in SALES else "contact_id")
    identifiers, email = column("identifiers"), column("email")
    keys = f"if({identifiers} is not null or contains({email}, '@'), json_array({identifiers}, {email})::varchar, null)"
    traits = {
        "contact": Trait(("contact",), contact),
        "keys": Trait(("key",), keys, "contact_keys(value ->> 0, value ->> 1)"),
        **{
            MENTION + name: Trait(("key", "contact"), sql.name(name), f"{_ADDRESSES} || {_LONG_IDS}")
            for name in present
            if name in _FREE_TEXT or (name not in ENTITIES[table].columns and name not in LINEAGE)
        },
    }
    if table == CONTACTS.name:
        return {**traits, "merged_into": Trait(("contact",), column("merged_into"))}
    if table in SALES:
        return {**traits, "order": Trait(("order",), f"if({contact} is null, {column('order_id')}, null)")}
    anonymous_visitor = f"if({contact} is null and {keys} is null, visitor_id, null)"
    is_used = "visitor_id in (select value from recognised where trait = 'used')"
    return {
        **traits,
        "visitor": Trait(("visitor",), "visitor_id"),
        "device": Trait(("device",), anonymous_visitor),
        "used": Trait(("used",), "visitor_id"),
        "moment": Trait(("moment",), f"if({is_used}, {anonymous_visitor} || ' ' || epoch_us(occurred_at), null)"),
    }


def is_anonymous(table: str, layout: Layout) -> str:
    traits = traits_of(table, layout)
    return f"({traits['contact'].value} is null and {traits['keys'].value} is null)"
