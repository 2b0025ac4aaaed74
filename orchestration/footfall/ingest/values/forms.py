"""Decides from whole columns how each file writes its dates, numbers and ids. It never guesses."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from footfall.entities import NUMBER_PLACES, Entity, Kind
from footfall.ingest.inputs import RefusedFileError
from footfall.ingest.limits import END_YEAR, FIRST_YEAR
from footfall.ingest.mapping import Cell
from footfall.ingest.reading.raw import DELIVERY, RawTable
from footfall.ingest.values.zones import abbreviations_in
from footfall.settings.sources import Source
from footfall.storage import engine, sql
from footfall.storage.engine import Connection

_CURRENCY_SIGN = r"(?:[A-Z]{1,2} ?)?\p{Sc}|^[A-Z]{3}|[A-Z]{3}$|kr\.?|zł|Kč|Fr\."

_IS_NO_PLAIN_INTEGER = r"if(strlen(cell) < 2, false, not regexp_full_match(cell, '-?\d*'))"

# Each query gives, for each file, an example of every kind of evidence that a column holds.
_NUMBER_EVIDENCE = """
    min(cell) filter (fits_point(bare) and not fits_point(swap_marks(bare))) as for_point,
    min(cell) filter (fits_point(swap_marks(bare)) and not fits_point(bare)) as for_comma,
    min(cell) filter (fits_point(swap_marks(bare)) and fits_point(bare) and contains(bare, ',')) as unsure_comma,
    min(cell) filter (fits_point(swap_marks(bare)) and fits_point(bare) and contains(bare, '.')) as unsure_point,
    list(distinct currency_sign(cell)) filter (currency_sign(cell) <> '' and regexp_matches(bare, '\\d')) as signs
    from (select *, bare_number(cell) as bare from cells)"""
_DATE_EVIDENCE = r"""
    min(cell) filter (a between 13 and 31 and b <= 12) as for_day,
    min(cell) filter (b between 13 and 31 and a <= 12) as for_month,
    min(cell) filter (a <> b and a <= 12 and b <= 12 and not regexp_matches(cell, '^\d+\.')) as unsure,
    if(
        bool_and(regexp_matches(cell, '^\d\d[-/]\d\d[-/](0[1-9]|[12]\d|3[01])\b') and b <= 12)
        and count(distinct a) < count(distinct parts.third), min(cell), null
    ) as for_year
    from (
        select *, try_cast(parts.first as integer) as a, try_cast(parts.second as integer) as b
        from (select *, date_parts(cell) as parts from cells) where length(parts.first) <= 2
    )"""

_MARKS = {"for_point", "for_comma"}

Evidence = dict[str, dict[str, str]]
"""For each column, the examples by kind."""


@dataclass(frozen=True)
class Forms:
    decimal_comma: frozenset[str] = frozenset()
    month_first: frozenset[str] = frozenset()
    float_ids: frozenset[str] = frozenset()


@dataclass
class Decisions:
    deliveries: dict[Forms, list[int]] = field(default_factory=lambda: defaultdict(list))
    refusals: dict[int, str] = field(default_factory=dict)
    shown: dict[int, dict[str, str]] = field(default_factory=dict)
    """For each file, the `date_format` and `decimal` that its own values prove."""
    signs: set[str] = field(default_factory=set)
    """Of currencies, in amounts that have no column for theirs."""


def define_readers(db: Connection, zone: str | None = None) -> None:
    """DuckDB reads times that carry no zone in the connection's, which `zone` sets."""
    if zone:
        db.execute(f"set TimeZone = {sql.text(zone)}")
    zones = abbreviations_in(engine.value_of(db, "select current_setting('TimeZone')"))
    slots = {"zone_names": sql.texts(zones), "zone_suffixes": sql.texts(zones.values())}
    db.execute(sql.script(__package__, "cells.sql"))
    db.execute(sql.script(__package__, "numbers.sql", currency_sign=_CURRENCY_SIGN, places=NUMBER_PLACES))
    db.execute(sql.script(__package__, "times.sql", first_year=FIRST_YEAR, end_year=END_YEAR, **slots))


def decide_forms(
    db: Connection, raw: RawTable, cells: Mapping[str, Cell], source: Source, no_id: str, entity: Entity
) -> Decisions:
    numbers: dict[int, Evidence] = defaultdict(dict)
    dates: dict[int, Evidence] = defaultdict(dict)
    float_ids: dict[int, set[str]] = defaultdict(set)
    for column, cell in cells.items():
        kind = entity.kind_of(column)
        if cell.is_text and kind.is_number:
            _gather(db, raw, cell, _IS_NO_PLAIN_INTEGER, _NUMBER_EVIDENCE, column, numbers)
        elif cell.is_text and kind.is_time and not source.date_format:
            _gather(db, raw, cell, "cell not like '____-__-__%'", _DATE_EVIDENCE, column, dates)
        elif cell.is_text and kind is Kind.ID:
            for delivery in _with_float_ids(db, raw, cell, no_id):
                float_ids[delivery].add(column)
    decisions = Decisions()
    for delivery in raw.deliveries:
        try:
            decisions.signs.update(_currency_signs(numbers[delivery], cells))
            commas = _decimal_commas(numbers[delivery], cells, source.decimal, raw.usual_decimal)
            if raw.has_numbers:
                # A number of Excel or JSON has a point, whatever the source's text has.
                commas -= {c for c, found in numbers[delivery].items() if found.keys() & _MARKS == {"for_point"}}
            months = _months_first(dates[delivery], cells)
            decisions.deliveries[Forms(commas, months, frozenset(float_ids[delivery]))].append(delivery)
            decisions.shown[delivery] = _proven(numbers[delivery], dates[delivery])
        except RefusedFileError as error:
            decisions.refusals[delivery] = str(error)
    return decisions


def _gather(
    db: Connection,
    raw: RawTable,
    cell: Cell,
    may_be_evidence: str,
    evidence: str,
    column: str,
    into: dict[int, Evidence],
) -> None:
    db.execute(
        f"create or replace temp table cells as select distinct delivery, cell from "
        f"(select {DELIVERY} as delivery, {cell.expression} as cell from ({raw.query})) where {may_be_evidence}"
    )
    # Merely planning the search for evidence takes a tenth of a second.
    if not db.execute("from cells where cell <> '' limit 1").fetchall():
        return
    result = db.execute(
        f"with cells as (select delivery, tidy(cell) as cell from temp.cells) "
        f"select delivery, {evidence} group by delivery"
    )
    kinds = [name for name, *_ in result.description[1:]]
    for delivery, *examples in result.fetchall():
        into[delivery][column] = {kind: example for kind, example in zip(kinds, examples, strict=True) if example}


def _with_float_ids(db: Connection, raw: RawTable, cell: Cell, no_id: str) -> list[int]:
    """The files in which every id is written like 17850.0, as it is after a trip through a data frame."""
    cells = f"(select {DELIVERY} as delivery, {cell.expression} as cell from ({raw.query}))"
    # One ordinary id clears a file, which spares a single big one the scan.
    if len(raw.deliveries) == 1:
        ordinary = rf"from {cells} where regexp_full_match(cell, '\w+') and cell not in {no_id} limit 1"
        if db.execute(ordinary).fetchall():
            return []
    query = rf"""select delivery from {cells} where tidy(cell) not in {no_id} group by delivery
        having bool_and(regexp_full_match(cell, '\s*-?\d+[.,]0\s*'))"""
    return [delivery for (delivery,) in db.execute(query).fetchall()]


def _proven(numbers: Evidence, dates: Evidence) -> dict[str, str]:
    kinds = {kind for evidence in (numbers, dates) for found in evidence.values() for kind in found}
    proven = {}
    for setting, values in (
        ("date_format", {"for_day": "%d/%m/%Y", "for_month": "%m/%d/%Y"}),
        ("decimal", {"for_point": ".", "for_comma": ","}),
    ):
        if len(signs := kinds & values.keys()) == 1:
            proven[setting] = values[signs.pop()]
    example = next((found[kind] for found in dates.values() for kind in ("for_day", "for_month") if kind in found), "")
    if "date_format" in proven and (mark := re.search(r"\d([-.])\d+\1", example)):
        proven["date_format"] = proven["date_format"].replace("/", mark[1])
    return proven


def _currency_signs(evidence: Evidence, cells: Mapping[str, Cell]) -> set[str]:
    if "currency" in cells:
        return set()
    for column, found in evidence.items():
        if len(signs := sorted(found.get("signs", ()))) > 1:
            raise RefusedFileError(
                f'column "{cells[column].label}" mixes {" and ".join(signs[:3])}. Add a currency column.'
            )
    return {sign for found in evidence.values() for sign in found.get("signs", ())}


def _decimal_commas(
    evidence: Evidence, cells: Mapping[str, Cell], chosen: str | None, usual: str | None
) -> frozenset[str]:
    if chosen:
        return frozenset(cells if chosen == "," else ())
    in_file = {kind for found in evidence.values() for kind in found} & _MARKS
    commas = set()
    for column, found in evidence.items():
        signs = found.keys() & _MARKS
        remedy = 'Set decimal = "." or decimal = "," for its source.'
        if len(signs) == 2:
            examples = f"{found['for_point']} and {found['for_comma']}"
            raise RefusedFileError(f'column "{cells[column].label}" has two decimal marks: {examples}. {remedy}')
        signs = signs or (in_file if len(in_file) == 1 else set())
        unsure = found.get("unsure_comma") or (found.get("unsure_point") if usual is None or in_file else None)
        if unsure and not signs:
            raise RefusedFileError(f'column "{cells[column].label}" is ambiguous: {unsure} reads two ways. {remedy}')
        if signs == {"for_comma"}:
            commas.add(column)
    # Columns with nothing to tell follow the file.
    return frozenset(cells if in_file == {"for_comma"} else commas)


def _months_first(evidence: Evidence, cells: Mapping[str, Cell]) -> frozenset[str]:
    months = set()
    for column, found in evidence.items():
        label, remedy = cells[column].label, 'Set date_format for its source, such as "%d/%m/%Y" or "%m/%d/%Y".'
        if "for_day" in found and "for_month" in found:
            examples = f"{found['for_day']} and {found['for_month']}"
            raise RefusedFileError(f'column "{label}" puts both day and month first: {examples}. {remedy}')
        if "for_year" in found and "for_day" in found:
            remedy = 'Set date_format for its source, such as "%y-%m-%d" or "%d-%m-%y".'
            raise RefusedFileError(f'column "{label}" is ambiguous: {found["for_year"]} reads two ways. {remedy}')
        if "for_month" in found:
            months.add(column)
        elif "unsure" in found and "for_day" not in found:
            raise RefusedFileError(f'column "{label}" is ambiguous: {found["unsure"]} reads two ways. {remedy}')
    return frozenset(months)
