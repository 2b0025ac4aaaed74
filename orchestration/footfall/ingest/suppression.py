"""Recognises the rows of erased people, in what is stored and in what arrives, by a list of salted hashes."""

from collections.abc import Iterator
from dataclasses import dataclass

from footfall.entities import CONTACTS, DISCOUNT, ENTITIES, EVENTS, LINEAGE, ORDER_ITEMS, ORDERS, REJECTS, Kind
from footfall.ledger.files import Layout
from footfall.storage import engine, sql
from footfall.storage.engine import Connection

PERSONAL_TABLES = (EVENTS.name, CONTACTS.name, ORDER_ITEMS.name, ORDERS.name)
ERASED = "(erased)"
_SALES = (ORDER_ITEMS.name, ORDERS.name)
_OF_THE_BUYER = {"customer_id", "customer_name", "customer_group", "email", "identifiers"}
_ADDRESSES = r"""['email ' || found for found in regexp_extract_all(
    lower(regexp_replace(regexp_replace(value, '%(25)?40', '@', 'g'), '(?i)%2b', '+', 'g')),
    '[\pL\d_.+-]+@[\pL\d.-]*\pL')]"""
_WORDS = rf"""{_ADDRESSES} || [regexp_replace(trim(word), '\.0$', '') for word in
    regexp_split_to_array(value, '[\t,;|"\\]') || regexp_extract_all(value, '[\pL\d_.@+-]+')]"""


@dataclass(frozen=True)
class Trait:
    """Something about a row that can be on the list."""

    kinds: tuple[str, ...]
    value: str
    tokens: str = "[value]"
    """The texts whose hashes are looked up."""


class Suppression:
    """The list has these kinds: `contact` ids and `key`s; a `visitor` that was named; a `device` of the person's
    alone; a `shared` one, and each `moment` at which they used it; an `order`; and any other `word` for them.
    """

    def __init__(self, db: Connection, salt: str, listed: str) -> None:
        self._db, self._salt, self._listed = db, salt, listed
        self._kinds = set(engine.values_of(db, f"select distinct kind from ({listed})"))
        engine.define_identity(db)
        db.execute("create temp table if not exists recognised (trait varchar, value varchar, with_orders boolean)")

    @staticmethod
    def digest(salt: str, token: str) -> str:
        return f"sha256({sql.text(salt)} || {token})"

    def recognise(self, table: str, rows: str, layout: Layout) -> bool:
        """Look up what these rows hold, which the methods below rest on. Returns whether anything is on the list."""
        is_found = False
        for name, trait in _traits(table, layout).items():
            if self._kinds.intersection(trait.kinds):
                query = sql.script(
                    __package__,
                    "suppression.sql",
                    trait=sql.text(name),
                    value=trait.value,
                    rows=rows,
                    tokens=trait.tokens,
                    digest=self.digest(self._salt, "token"),
                    listed=self._listed,
                    kinds=sql.texts(trait.kinds),
                )
                is_found |= bool(engine.value_of(self._db, query))
        return is_found

    def is_named(self, table: str, layout: Layout, only: str = "true") -> str:
        """True for a row that carries an erased person's id, address or identifier."""
        traits = _traits(table, layout)
        return f"({_has(traits, 'contact', only)} or {_has(traits, 'keys', only)})"

    def is_theirs(self, table: str, layout: Layout, only: str = "true") -> str:
        traits = _traits(table, layout)
        if table == REJECTS:
            return _has(traits, "words")
        others = {EVENTS.name: ("visitor", "mention", "device", "moment"), CONTACTS.name: ("merged_into",)}
        conditions = [_has(traits, name, only) for name in others.get(table, ("order",))]
        return f"({' or '.join([self.is_named(table, layout, only), *conditions])})"

    def is_dropped(self, table: str, layout: Layout) -> str:
        """A sale stays without its buyer, unless it was erased too."""
        return self.is_theirs(table, layout, "with_orders" if table in _SALES else "true")

    def cleared(self, table: str, rows: str, layout: Layout, spared: str = "false") -> str:
        """The rows without what is theirs. Columns beyond the layout pass through."""
        if table == REJECTS:
            blanks = [f"if(_is_theirs, {sql.text(ERASED)}, {name}) as {name}" for name in ("reason", "content")]
            kept = rows
        else:
            blanks = list(_without_the_buyer(table, layout)) if table in _SALES else []
            kept = f"from ({rows}) where {spared} or not {self.is_dropped(table, layout)}"
        if not blanks:
            return kept
        marked = f"select *, {self.is_theirs(table, layout)} as _is_theirs from ({kept})"
        return f"select * exclude (_is_theirs) replace ({', '.join(blanks)}) from ({marked})"


def is_anonymous(table: str, layout: Layout) -> str:
    traits = _traits(table, layout)
    return f"({traits['contact'].value} is null and {traits['keys'].value} is null)"


def _has(traits: dict[str, Trait], name: str, only: str = "true") -> str:
    found = f"select value from recognised where trait = {sql.text(name)} and {only}"
    return f"coalesce({traits[name].value} in ({found}), false)"


def _traits(table: str, layout: Layout) -> dict[str, Trait]:
    if table == REJECTS:
        return {"words": Trait(("contact", "key", "visitor", "device", "order", "word"), "content", _WORDS)}
    present = dict(layout)

    def column(name: str) -> str:
        return sql.name(name) if name in present else "null::varchar"

    contact = column("customer_id" if table in _SALES else "contact_id")
    identifiers, email = column("identifiers"), column("email")
    keys = f"if({identifiers} is not null or contains({email}, '@'), json_array({identifiers}, {email})::varchar, null)"
    traits = {
        "contact": Trait(("contact",), contact),
        "keys": Trait(("key",), keys, "contact_keys(value ->> 0, value ->> 1)"),
    }

    def if_anonymous(value: str) -> str:
        return f"if({contact} is null and {keys} is null, {value}, null)"

    if table == CONTACTS.name:
        return {**traits, "merged_into": Trait(("contact",), column("merged_into"))}
    if table in _SALES:
        return {**traits, "order": Trait(("order",), if_anonymous(column("order_id")))}
    texts = [sql.name(name) for name in present if EVENTS.kind_of(name) is Kind.TEXT and name not in LINEAGE]
    mentions = (f"if(contains({text}, '@') or contains({text}, '%'), {text}, null)" for text in texts)
    is_shared = "visitor_id in (select value from recognised where trait = 'shared')"
    return {
        **traits,
        "visitor": Trait(("visitor",), "visitor_id"),
        "mention": Trait(("key",), f"nullif(concat_ws(' ', {', '.join(['null', *mentions])}), '')", _ADDRESSES),
        "device": Trait(("device",), if_anonymous("visitor_id")),
        "shared": Trait(("shared",), "visitor_id"),
        "moment": Trait(
            ("moment",), if_anonymous(f"if({is_shared}, visitor_id || ' ' || epoch_us(occurred_at), null)")
        ),
    }


def _without_the_buyer(table: str, layout: Layout) -> Iterator[str]:
    for name, _ in layout:
        if name in _OF_THE_BUYER or name not in ENTITIES[table].stored_columns:
            is_amount = f"try_cast({sql.name(name)} as double) is not null" if DISCOUNT.fullmatch(name) else "false"
            yield f"if(_is_theirs and not {is_amount}, null, {sql.name(name)}) as {sql.name(name)}"
