"""Finds the entity and the columns that a table's headings and values point to."""

import re
from collections.abc import Mapping

from footfall.entities import AD_SPEND, CONTACTS, EVENTS, ORDER_ITEMS, ORDERS, PRODUCTS, Entity, heading_key
from footfall.ingest.suggesting.guess import Guess, quoted
from footfall.ingest.suggesting.headings import rank, says
from footfall.ingest.suggesting.sample import Sample
from footfall.ingest.suggesting.spend import is_spend_report, settle_spend
from footfall.storage import sql

_STRAY_REPEATS = 0.01
_EVENT_TYPES = {
    "page_view": re.compile(r"(page|screen|product|item)?view(ed)?(page|item|product)?|pv|page"),
    "add_to_cart": re.compile(r"(add(ed)?(to)?)?(cart|basket)"),
}
_ONLY_OF_LINES = {"product_id", "product_name", "line_id", "quantity", "unit_price", "cost", "margin"}


def best_guess(sample: Sample, entity: str | None, entities: Mapping[str, Entity]) -> Guess:
    """Of the entity that has a use for most headings and lacks least."""
    guesses = {name: _match(entities[name], sample) for name in ([entity] if entity else entities)}
    guess = max(guesses.values(), key=lambda each: _score(each, sample))
    if not entity and _are_whole_orders(guess, guesses[ORDERS.name], sample):
        guess = guesses[ORDERS.name]
    if guess.entity is AD_SPEND:
        settle_spend(guess, sample)
    else:
        _check_ids(guess, sample)
    if guess.entity is EVENTS:
        _translate_types(guess, sample)
    return guess


def _match(entity: Entity, sample: Sample) -> Guess:
    required = [column for group in entity.required for column in group]
    candidates = [
        # A heading that is a column's own name goes to it. Otherwise the required columns choose first,
        # and a heading that is mostly filled outranks a likelier one that is mostly empty.
        (likeness > 0, column not in required, profile.filled * 2 < sample.rows, likeness, position, column, heading)
        for column, kind in entity.columns.items()
        for position, (heading, profile) in enumerate(sample.profiles.items())
        if (likeness := rank(heading, entity.name, column)) is not None
        and profile.suits(kind)
        and heading.lower() not in map(str.lower, sample.raw.repeated_headings)
    ]
    guess = Guess(entity, {})
    for *_, column, heading in sorted(candidates):
        if column not in guess.columns and heading not in guess.taken:
            guess.columns[column] = [heading]
    if (
        entity is EVENTS
        and "experience_id" not in guess.columns
        and heading_key(guess.heading("variant") or "") != "variant"
    ):
        # Without an experiment it is a product's.
        guess.columns.pop("variant", None)
    # A week, a month or the day on which a campaign began must not pass for the day of its spend.
    if entity.time_column and entity is not AD_SPEND:
        _find_time(guess, entity.time_column, sample)
    names = [heading for key in ("firstname", "lastname") for heading in sample.profiles if heading_key(heading) == key]
    if entity is CONTACTS and guess.columns and len(names) == 2 and "name" not in map(heading_key, sample.profiles):
        guess.columns["name"] = names
    if guess.columns and "order_id" in entity.columns and "order_id" not in guess.columns:
        # In a table of orders, a bare id is the order's.
        ids = [heading for heading in sample.profiles if heading_key(heading) == "id"]
        if ids and any(says(heading, "an order's") for heading in sample.profiles):
            guess.columns["order_id"] = ids[:1]
    return guess


def _find_time(guess: Guess, column: str, sample: Sample) -> None:
    free = {heading: profile for heading, profile in sample.profiles.items() if heading not in guess.taken}
    if column not in guess.columns:
        dates = [heading for heading, profile in free.items() if profile.is_time and not profile.is_number]
        likely = [heading for heading in dates if not says(heading, "other time")]
        if not (chosen := [heading for heading in likely if says(heading, "sale's time")] or likely or dates):
            return
        guess.columns[column] = chosen[:1]
        if len(chosen) > 1 or not likely:
            guess.open_points.append(f"{column} is a guess: the file's dates are {quoted(*dates)}. Check it.")
    date = guess.columns[column][0]
    clocks = [heading for heading, profile in free.items() if profile.is_clock and not says(heading, "other time")]
    if len(clocks) == 1 and ":" not in sample.profiles[date].example:
        guess.columns[column] += clocks
    if any(says(heading, "time in UTC") for heading in guess.columns[column]):
        guess.settings["timezone"] = "UTC"


def _score(guess: Guess, sample: Sample) -> float:
    if not guess.columns:
        return float("-inf")
    score = len(guess.columns) - 1.5 * len(guess.lacking)
    if guess.entity is AD_SPEND:
        return score + 1 if is_spend_report(guess, sample) else float("-inf")
    if guess.entity.is_own and not guess.lacking and len(guess.columns) * 2 > len(guess.entity.columns):
        # The user has declared it for files like this one, which also have headings of contacts or orders.
        score += 2
    if guess.entity is EVENTS and (kind := guess.heading("type") or guess.heading("name")):
        # A shop's log of views and carts has as many headings of sales as of events.
        return score + 4 * bool(_native_types(sample, kind))
    if guess.entity is ORDER_ITEMS and _is_a_price_list(guess, sample):
        return score - 2
    return score - 2 * bool(_repeating_key(guess, sample))


def _is_a_price_list(guess: Guess, sample: Sample) -> bool:
    of_sales = {"order_id", "quantity", "revenue", "customer_id", "customer_name", "email"}
    product = guess.columns.get("product_id")
    return of_sales.isdisjoint(guess.columns) and product is not None and not sample.repeats(product)


def _are_whole_orders(lines: Guess, orders: Guess, sample: Sample) -> bool:
    """As `orders` they give way to their lines, should those come later in another file."""
    return (
        lines.entity is ORDER_ITEMS
        and _ONLY_OF_LINES.isdisjoint(lines.columns)
        and {"order_id", "price"} <= orders.columns.keys()
        and not orders.columns.keys().isdisjoint({"customer_id", "email"})
        and not _repeating_key(orders, sample)
    )


def _repeating_key(guess: Guess, sample: Sample) -> list[str]:
    """The headings of the entity's key, if rows that differ share it and so would replace each other."""
    if "updated_at" in guess.columns or not guess.entity.key or guess.entity.key[-1] not in guess.columns:
        return []
    key = [heading for column in guess.entity.key for heading in guess.columns.get(column, ())]
    # A tracker sends some events twice, with small differences.
    return key if sample.repeats(key) > _STRAY_REPEATS * (guess.entity is not ORDER_ITEMS) else []


def _check_ids(guess: Guess, sample: Sample) -> None:
    own_id = {EVENTS.name: "event_id", ORDER_ITEMS.name: "line_id"}.get(guess.entity.name)
    if (key := _repeating_key(guess, sample)) and own_id:
        guess.notes.append(f"{quoted(*guess.columns.pop(own_id))} is no {own_id}, since different rows share one.")
    elif key:
        guess.open_points.append(
            f"Different rows share the same {quoted(*key)}, and as {guess.entity.name} only one of them would be kept. "
            "Map another id, or choose another --entity."
        )
    if guess.entity is ORDER_ITEMS:
        if "order_id" not in guess.columns and (line := guess.heading("line_id")) and heading_key(line) != "lineid":
            # It may count from 1 again in the next file.
            del guess.columns["line_id"]
        if (
            guess.columns.keys().isdisjoint({"customer_id", "email", "identifiers"})
            and "customer_name" in guess.columns
        ):
            guess.columns["customer_id"] = guess.columns["customer_name"]
            guess.notes.append("Customers have no id here, so they are told apart by name.")
        if not guess.lacking and sample.rows > 2 and _is_a_price_list(guess, sample):
            guess.open_points.append("No product comes twice. If this is a price list, add --entity products.")
    elif guess.entity not in (EVENTS, ORDERS, CONTACTS, PRODUCTS) and len(guess.columns) * 2 < _usable(guess, sample):
        guess.open_points.append(f"Few headings point to {guess.entity.name}. If that is wrong, add --entity.")


def _usable(guess: Guess, sample: Sample) -> int:
    """How many headings should have matched. A user may declare only the few columns that are not text."""
    return min(len(sample.profiles), len(guess.entity.columns)) if guess.entity.is_own else len(sample.profiles)


def _native_types(sample: Sample, heading: str) -> dict[str, str]:
    """The values that mean one of Footfall's types of event."""
    words = sample.profiles[heading].words
    return {word: name for word in words for name, form in _EVENT_TYPES.items() if form.fullmatch(heading_key(word))}


def _translate_types(guess: Guess, sample: Sample) -> None:
    """Without this, no `view` would count as a page view, and with no type at all every click would."""
    if not (heading := guess.heading("type") or guess.heading("name")):
        return
    types = _native_types(sample, heading)
    if "type" in guess.columns or types or heading_key(heading) == "eventname":
        guess.columns["type"] = [heading]
        if "page_view" not in types.values():
            guess.open_points.append(f"No value of {quoted(heading)} looks like a page view. Map one to page_view.")
    if cases := [f"when {sql.text(word)} then {sql.text(name)}" for word, name in types.items() if word != name]:
        guess.compute("type", heading, f"case {sql.name(heading)} {' '.join(cases)} else {sql.name(heading)} end")
