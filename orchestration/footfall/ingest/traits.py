"""What a row can have that is on the suppression list, as SQL."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from footfall.entities import (
    CONTACTS,
    ENTITIES,
    EVENTS,
    GUEST_ID,
    LINEAGE,
    PLACEHOLDER_IDS,
    Entity,
    Kind,
    OnForget,
    Role,
)
from footfall.ingest.mentions import SHORTEST_NAME
from footfall.ingest.spellings import decoded_once
from footfall.ledger.files import Layout
from footfall.storage import sql
from footfall.storage.snapshot import Snapshot

SALES = tuple(name for name, entity in ENTITIES.items() if entity.on_forget is OnForget.CLEAR_BUYER)
PERSONAL_TABLES = (EVENTS.name, CONTACTS.name, *SALES)
"""Those from which the reports know people. `owners.py` has the rules for all other entities."""
MENTION = "mention in "
IDS_OF_THINGS = ("event_id", "session_id", "order_id", "line_id", "product_id", "experience_id")
_MOST_GROUPING_SETS = 32
"""They are quicker, but each takes some megabytes for each thread that cannot spill."""
_NUMBER_OR_RANDOM = r"(event-)?[\d.]+|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{32}"
_CELLS = r"""[word for word in regexp_split_to_array(value, '[\t,;|"\\]') || regexp_extract_all(value, '[\pL\d_.@+-]+')
    if strlen(word) >= 5]"""
_HEADINGS_OF_IDS = "customer|contact|visitor|user|client|guest|member|kunde"
_DECODED = decoded_once("value")
_ID_OR_ADDRESS = f"[value, if(contains({_DECODED}, '@'), 'email ' || lower({_DECODED}), null)]"
_WHOLE_NAMES = rf"""flatten([
    ['email ' || lower(found) for found in regexp_extract_all(text, '[\pL\d_.+-]+@[\pL\d.-]*\pL')]
    || [word for word in regexp_extract_all(text, '[\pL\d_-]{{8,}}') || [text]
        if strlen(word) >= 8 and regexp_matches(word, '\pL')]
    for text in [{decoded_once("once")} for once in [{_DECODED}]]])"""


@dataclass(frozen=True)
class Trait:
    kinds: tuple[str, ...]
    """`address` means the keys that are addresses."""
    value: str
    tokens: str = "[value]"
    """The texts whose hashes are looked up."""


def id_trait(kind: str, value: str) -> Trait:
    """An id that is an erased address is erased too."""
    return Trait((kind, "address"), value, _ID_OR_ADDRESS)


def whole_names_in(value: str) -> Trait:
    """For the people who are listed without anchors, and so are found only as a word of their own."""
    return Trait(("key", "contact"), value, _WHOLE_NAMES)


def real_id(value: str, is_visitor: bool = False) -> str:
    """Null for a placeholder, which many people share."""
    placeholders = PLACEHOLDER_IDS if is_visitor else (*PLACEHOLDER_IDS, GUEST_ID)
    return f"if(lower({value}) in ({', '.join(map(sql.text, placeholders))}), null, {value})"


def order_key(order_id: str) -> str:
    """As the reports match an event's order to a sale's."""
    return f"lower(ltrim({order_id}, '#'))"


def order_trait(value: str) -> Trait:
    """Lists from before there were order keys have only the ids."""
    return Trait(("order", "order key"), value, f"[value, {order_key('value')}, '#' || {order_key('value')}]")


def have_order_ids(collection: Snapshot) -> bool:
    """Whether any event was sent with the column."""
    return any("order_id" in dict(layout) for layout in {file.layout for file in collection.files(EVENTS.name)})


def placed_order(layout: Layout, after_sale_words: Iterable[str]) -> str:
    """The order that an event ties to its device. Staff may have sent that of a refund or a cancellation."""
    if "order_id" not in (present := dict(layout)):
        return "null::varchar"
    texts = ", ".join(["''", *(name for name in ("type", "name") if name in present)])
    patterns = [rf"regexp_escape({sql.text(word.lower())}) || '(\PL|$)'" for word in after_sale_words if word]
    signs = [f"regexp_matches(lower(concat_ws(' ', {texts})), {pattern})" for pattern in patterns]
    signs += ["monetary_value < 0"] if "monetary_value" in present else []
    return f"if({' or '.join(['order_id is null', *signs])}, null, {real_id('order_id')})"


def contact_column(table: str) -> str:
    return ENTITIES[table].columns_for(ENTITIES[table].people, Role.CONTACT)[0]


def words_of_rejects(headings_of_ids: Iterable[str]) -> Trait:
    """A short id counts only under a heading that speaks of a person, or one of these."""
    spelt = (r"[^\pL\d]*".join(re.findall(r"[^\W_]", heading)) for heading in headings_of_ids)
    pattern = rf"""(?i)(?:{"|".join([_HEADINGS_OF_IDS, *filter(None, spelt)])})[^"]*":\s*"?([^",}}]+)"""
    words = rf"{_CELLS} || regexp_extract_all(value, {sql.text(pattern)}, 1)"
    kinds = ("contact", "key", "visitor", "device", "order", "word")
    return Trait(kinds, "content", rf"[regexp_replace(trim(word), '\.0$', '') for word in {words}]")


def traits_of(table: str, layout: Layout) -> dict[str, Trait]:
    def column(name: str) -> str:
        return sql.name(name) if name in dict(layout) else "null::varchar"

    contact, identifiers, email = real_id(column(contact_column(table))), column("identifiers"), column("email")
    keys = f"if({identifiers} is not null or contains({email}, '@'), json_array({identifiers}, {email})::varchar, null)"
    traits = {
        "contact": id_trait("contact", contact),
        "keys": Trait(("key",), keys, "contact_keys(value ->> 0, value ->> 1)"),
    }
    if table == CONTACTS.name:
        return {**traits, "merged_into": id_trait("contact", real_id(column("merged_into")))}
    if table in SALES:
        return {**traits, "order": Trait(("order",), f"if({contact} is null, {column('order_id')}, null)")}
    visitor = real_id("visitor_id", is_visitor=True)
    anonymous_visitor = f"if({contact} is null and {keys} is null, {visitor}, null)"
    is_used = "visitor_id in (select value from recognised where trait = 'used')"
    return {
        **traits,
        "order": order_trait(real_id(column("order_id"))),
        "visitor": id_trait("visitor", visitor),
        "device": Trait(("device",), anonymous_visitor),
        "used": Trait(("used",), visitor),
        "moment": Trait(("moment",), f"if({is_used}, {anonymous_visitor} || ' ' || epoch_us(occurred_at), null)"),
    }


def text_columns(entity: Entity, layout: Layout) -> list[str]:
    """Those that lose a cell in which somebody is mentioned."""
    kinds = (Kind.TEXT, Kind.CODE) if entity.is_own else (Kind.TEXT,)
    return [name for name in _texts(layout) if entity.kind_of(name) in kinds and name not in entity.key]


def id_columns(entity: Entity, layout: Layout) -> list[str]:
    """The ids that can be made from a person's, as in the order `cust-10421042-7`."""
    ids = [name for name in _texts(layout) if entity.kind_of(name) is Kind.ID or name in entity.key]
    return [name for name in ids if name in IDS_OF_THINGS or entity.name not in PERSONAL_TABLES]


def _texts(layout: Layout) -> list[str]:
    return [name for name, type_ in layout if type_ == "VARCHAR" and name not in LINEAGE]


def cells_of(columns: Sequence[str], rows: str) -> str:
    """Each column's distinct values, in one pass."""
    names = sql.names(columns)
    if len(columns) > _MOST_GROUPING_SETS:
        cells = f"select unnest({sql.texts(columns)}) as column_name, unnest([{names}]) as value from ({rows})"
        cells = f"select distinct * from ({cells}) where value is not null"
    else:
        which = " ".join(f"when {sql.name(name)} is not null then {sql.text(name)}" for name in columns)
        sets = f"select {names} from ({rows}) group by grouping sets ({names})"
        cells = f"select case {which} end as column_name, coalesce({names}) as value from ({sets})"
    return f"from ({cells}) where strlen(value) >= {SHORTEST_NAME}"


def id_cells_of(columns: Sequence[str], rows: str) -> str:
    """Ids are many, so those that have no room for a name are not searched."""
    ids = (
        f"if(regexp_full_match({id_}, '{_NUMBER_OR_RANDOM}'), null, {id_}) as {id_}" for id_ in map(sql.name, columns)
    )
    return cells_of(columns, f"select {', '.join(ids)} from ({rows})")


def may_be_an_address(value: str) -> str:
    """A quick test that spares most ids the decoding."""
    return f"(contains({value}, '@') or contains({value}, '%'))"


def names_in(table: str, rows: str, layout: Layout) -> str:
    """The ids and addresses of these rows' own people. An address with more around it is a mention of one."""
    names = [name for name in (contact_column(table), "visitor_id") if name in dict(layout)]
    if "email" in dict(layout):
        names.append(r"if(regexp_full_match(email, '[\pL\d_.+''-]+@[\pL\d.-]+'), email, null)")
    return f"select unnest([{', '.join(names)}]::varchar[]) as value from ({rows})"


def is_anonymous(table: str, layout: Layout) -> str:
    traits = traits_of(table, layout)
    return f"({traits['contact'].value} is null and {traits['keys'].value} is null)"
