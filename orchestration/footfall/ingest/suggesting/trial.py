"""Sees what ingest would make of a guess."""

from footfall.entities import DISCOUNT, ORDER_ITEMS, column_name, heading_key
from footfall.ingest.inputs import RefusedFilesError
from footfall.ingest.mapping import map_columns
from footfall.ingest.suggesting.guess import Guess, quoted
from footfall.ingest.suggesting.headings import rank
from footfall.ingest.suggesting.sample import Sample
from footfall.ingest.values.forms import decide_forms
from footfall.ingest.values.table import type_table
from footfall.ingest.values.typed import no_id_list
from footfall.settings.sources import Source

_MOST_REJECTED = 0.02


def keep_apart(guess: Guess, sample: Sample) -> None:
    """Renames the headings that ingest would take at their word, where the values say otherwise."""
    native = {heading_key(column): column for column in guess.entity.columns}
    unused = [heading for heading in sample.profiles if heading not in guess.taken]
    for heading in unused:
        is_native = heading_key(heading) in native and native[heading_key(heading)] not in guess.columns
        is_discount = guess.entity is ORDER_ITEMS and DISCOUNT.fullmatch(column_name(heading))
        if is_native or (is_discount and sample.profiles[heading].is_number):
            guess.columns[f"kept_{column_name(heading)}_text"] = [heading]
    for column in (column for column in guess.entity.columns if column not in guess.columns):
        for heading, profile in sample.profiles.items():
            if (
                rank(heading, guess.entity.name, column) is not None
                and heading in unused
                and not profile.suits(guess.entity.columns[column])
            ):
                said = f"{quoted(heading)} cannot be {column}, since {quoted(profile.misfit[:40])} is not read as one."
                is_needed = column == "quantity" or any(column in group for group in guess.lacking)
                (guess.open_points if is_needed else guess.notes).append(said)


def try_out(guess: Guess, sample: Sample) -> None:
    """Pins how this file writes dates and numbers, since the next one may be too short to tell, and counts rejects."""
    db, (delivery,) = sample.db, sample.raw.deliveries
    plain = Source(entity=guess.entity.name, columns={**guess.columns})
    cells = map_columns(db, sample.raw, plain, guess.entity)
    for setting, other, choices in (
        ("date_format", {"decimal": "."}, ("%d/%m/%Y", "%m/%d/%Y")),
        ("decimal", {"date_format": "%Y"}, (".", ",")),
    ):
        # With the other form given, only this one can be in doubt.
        source = plain.model_copy(update=other)
        decisions = decide_forms(db, sample.raw, cells, source, no_id_list(source), guess.entity)
        if setting in decisions.refusals.get(delivery, ""):
            decisions = decide_forms(db, sample.whole, cells, source, no_id_list(source), guess.entity)
        if reason := decisions.refusals.get(delivery):
            is_a_choice = setting in reason
            guess.choices += [(setting, choice) for choice in choices if is_a_choice]
            guess.open_points += [f"Its {reason}"] if is_a_choice or setting == "decimal" else []
        elif setting in decisions.shown[delivery]:
            guess.settings[setting] = decisions.shown[delivery][setting]
    _count_rejects(guess, sample)


def _count_rejects(guess: Guess, sample: Sample) -> None:
    db, raw = sample.db, sample.raw
    source = Source.model_validate({"entity": guess.entity.name, "columns": guess.mapping, **guess.settings})
    cells = map_columns(db, raw, source, guess.entity)
    try:
        groups = type_table(db, raw, cells, "trial", source, guess.entity).groups
    except RefusedFilesError as error:
        guess.open_points += [f"The file would be refused: {reason}" for reason in error.reasons.values()]
        return
    for rejects in (group.rejects_query for group in groups):
        ((count, reason),) = db.execute(f"select count(*), arg_min(reason, _row_id) from ({rejects})").fetchall()
        if count:
            said = f"{count:,} of the {sample.rows:,} rows tried would be rejected. The first: {reason}."
            (guess.open_points if count > _MOST_REJECTED * sample.rows else guess.notes).append(said)
