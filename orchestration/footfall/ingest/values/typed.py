"""Builds the query that turns raw rows into an entity's typed rows, and says what is wrong with the others."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from footfall.entities import (
    AD_SPEND,
    ALL_SENT,
    DISCOUNT,
    EVENTS,
    GUEST_ID,
    LINEAGE,
    NUMBER_PLACES,
    PLACEHOLDER_IDS,
    ROW_ID,
    SENT,
    SOURCE,
    Entity,
    Kind,
    Role,
)
from footfall.ingest.limits import END_YEAR, FIRST_YEAR
from footfall.ingest.mapping import Cell
from footfall.ingest.reading.raw import DELIVERY, FAULT, FAULTY_LINE, KEYS, RawTable
from footfall.ingest.values.forms import Forms
from footfall.ledger.files import Layout
from footfall.settings.sources import Source
from footfall.storage import sql

PROBLEM = "_problem"
NO_ID = ("NA", "NULL", "(not set)", "null", "N/A", "#N/A", "NaN", "undefined", "\\N")
_NO_VALUE = (*NO_ID, "Null", "n/a", "nan", "None", "none", "NaT", "-", "--", "\N{EN DASH}", "\N{EM DASH}")
_NUMBER_TYPE = re.compile(r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\(.*\)")
_NESTED_TYPE = re.compile(r"(STRUCT|MAP|UNION)\(.*|.*\]", re.DOTALL)
_LEAST_ROUNDED = "0.000001"
"""A smaller number would keep too few of its digits."""
NO_DATA = "(no data)"
"""In place of a problem, for a row that is neither loaded nor rejected."""
TOTALS_WORDS = (
    "totals?|totaal|totales?|totalt|i alt|summe|gesamt|insgesamt|yhteensä|razem|celkem|összesen|toplam|"
    "итого|всего|合計|総計|小計|合计|总计|總計|小计|합계|총계"
)
TOTALS_LABEL = (
    r"(?i)^[^\pL\d]*((grand|sub|sous|overall|report|net|eind|genel)[ -]?)?"
    rf"({TOTALS_WORDS}|sum|suma|summa|(zwischen|end)summe|gesamt(summe|betrag|ergebnis|umsatz))"
    r"( (sales|revenue|amount|result|général|generale?|geral|complessivo))?(\s*\(.*\)|:\s.*|\s-\s.*)?[^\pL\d]*$"
)
_EXPECTED = {
    Kind.INSTANT: f"a time from {FIRST_YEAR} to {END_YEAR - 1}",
    Kind.DATE: f"a date from {FIRST_YEAR} to {END_YEAR - 1}",
    Kind.INTEGER: "a whole number",
    Kind.NUMBER: f"a number of up to {38 - NUMBER_PLACES} digits and {NUMBER_PLACES} decimal places",
    Kind.BOOLEAN: "true or false",
    Kind.AMOUNT: "a number of up to 14 digits",
    Kind.RATE: "a positive number of up to 8 digits",
    Kind.ID: "an id: a spreadsheet has rounded it",
}


@dataclass(frozen=True)
class TypedRows:
    query: str
    """Gives the layout's columns, and a problem for each row that must not be loaded."""
    slices: list[str]
    rejects_query: str
    layout: Layout


def no_id_list(source: Source) -> str:
    return sql.texts([*NO_ID, *placeholders_for(Role.VISITOR), *source.null_values])


def placeholders_for(role: Role) -> list[str]:
    """Spelt out, since comparing ids whatever their case would take longer than all the rest of their reading."""
    words = {spelt for word in PLACEHOLDER_IDS for spelt in (word, word.title(), word.upper())} | {"[object Object]"}
    return sorted(words | {GUEST_ID, f"{GUEST_ID}.0", f"{GUEST_ID},0"} if role is Role.CONTACT else words)


def type_rows(
    raw: RawTable,
    cells: Mapping[str, Cell],
    forms: Forms,
    deliveries: Sequence[int],
    name: str,
    source: Source,
    entity: Entity,
) -> TypedRows:
    sent = _sent(cells, raw, entity) if entity.has_corrections else "null::varchar"
    cells = {column: Cell("null::varchar", "VARCHAR", (), column) for column in entity.defaults} | dict(cells)
    columns = sorted(cells, key=lambda column: (column not in entity.columns, column))
    kinds = {column: entity.kind_of(column) for column in columns}
    given = {column: f"_given_{position}" for position, column in enumerate(columns)}
    checks = [f"when {FAULT} is not null then {FAULT}"]
    if is_header := _is_repeated_header(cells, given, entity, raw):
        checks.append(f"when {is_header} then {sql.text(NO_DATA)}")
    for column in columns:
        # Keys that a spreadsheet has rounded would replace each other, whatever they are called.
        kind = Kind.ID if column in entity.key and kinds[column] is Kind.TEXT else kinds[column]
        if kind in _EXPECTED:
            is_bad = (
                _is_rounded_id(given[column])
                if kind is Kind.ID
                else f"{sql.name(column)} is null and {given[column]} is not null"
            )
            complaint = f"{sql.text(cells[column].label + ': ')} || to_json(left({given[column]}::varchar, 80))"
            checks.append(f"when {is_bad} then {complaint} || {sql.text(' is not ' + _EXPECTED[kind])}")
    for group in entity.required:
        present = [column for column in group if column in cells]
        is_missing = " and ".join(f"{sql.name(column)} is null" for column in present)
        checks.append(f"when {is_missing} then {sql.text(' or '.join(cells[c].label for c in present) + ' is empty')}")
    values = {column: _value(given[column], column, cells[column], entity, forms, source) for column in columns}
    for column, default in entity.defaults.items():
        values[column] = f"if({given[column]} is null, {sql.text(default)}::{kinds[column].sql_type}, {values[column]})"
    slots = {
        "chosen": "true" if len(deliveries) == len(raw.deliveries) else f"{DELIVERY} in {list(deliveries)}",
        "given": ", ".join(f"{_given(c, cells[c], entity, source)} as {given[c]}" for c in columns),
        "values": ", ".join(f"{value} as {sql.name(column)}" for column, value in values.items()),
        "columns": sql.names(columns),
        "checks": " ".join(checks),
        "source": sql.text(name),
        "sent": sent,
    }
    query, *slices = (sql.script(__package__, "typed.sql", raw=rows, **slots) for rows in (raw.query, *raw.slices))
    layout = (
        *((column, kinds[column].sql_type) for column in columns),
        *((n, LINEAGE[n]) for n in (ROW_ID, SOURCE, SENT)),
    )
    return TypedRows(query, slices, rejects_query(raw, query, lacks_time(entity, layout)), layout)


def _is_repeated_header(cells: Mapping[str, Cell], given: Mapping[str, str], entity: Entity, raw: RawTable) -> str:
    """Empty where a number or time is read, since the heading then fails as one and `rejects.sql` passes it over."""
    headed = {column: cell.headings[0] for column, cell in cells.items() if len(cell.headings) == 1}
    is_all_text = all(entity.kind_of(column).sql_type == "VARCHAR" for column in headed)
    if raw.has_keys or len(headed) < 2 or not is_all_text:
        return ""
    return " and ".join(f"{given[column]} = {sql.text(heading)}" for column, heading in headed.items())


def lacks_time(entity: Entity, layout: Layout) -> str:
    """SQL for `rejects_query`."""
    time = entity.time_column
    return f"typed.{sql.name(time)} is null" if time and time in dict(layout) else "true"


def rejects_query(raw: RawTable, typed: str, lacks_a_time: str) -> str:
    """The raw rows for which `typed` has a problem, as they are kept among the rejects."""
    return sql.script(
        __package__,
        "rejects.sql",
        typed=typed,
        raw=raw.query,
        cells=", ".join(f"tidy(raw.{sql.name(heading)}::varchar)" for heading in raw.types),
        headings=sql.texts(raw.types),
        totals_label=sql.text(TOTALS_LABEL),
        no_data=sql.text(NO_DATA),
        lacks_a_time=lacks_a_time,
        faulty_line=FAULTY_LINE,
    )


def _given(column: str, cell: Cell, entity: Entity, source: Source) -> str:
    """The cell without padding, and null where it says that it has no value."""
    value, kind = cell.expression, entity.kind_of(column)
    if _NESTED_TYPE.fullmatch(cell.type):
        return f"to_json({value})::varchar"
    if cell.type in ("FLOAT", "DOUBLE"):
        # By way of its shortest text, since a single-precision 2.55 is really 2.5499999523.
        value = f"if(isnan({value}), null, {value}{'::varchar::double' if cell.type == 'FLOAT' else ''})"
    if _NUMBER_TYPE.fullmatch(cell.type) and (kind.is_number or kind.is_time):
        if source.null_values:
            value = f"case when {value}::varchar not in {sql.texts(source.null_values)} then {value} end"
        return value
    if kind.is_time and cell.type.startswith(("TIMESTAMP", "DATE")):
        return value
    if _NUMBER_TYPE.fullmatch(cell.type) and kind is Kind.ID:
        value = rf"regexp_replace({value}::varchar, '\.0+$', '')"
    words = [*(NO_ID if kind is Kind.ID else () if kind is Kind.TEXT else _NO_VALUE), *source.null_values]
    role = entity.role_of(column)
    # An event must have a visitor, so it is given one of its own later.
    if kind is Kind.ID and not (entity is EVENTS and role is Role.VISITOR):
        words += placeholders_for(role)
    if cell.is_tidy:
        return f"if({value} in {sql.texts(['', *words])}, null, {value})"
    tidy = f"tidy({value}::varchar)"
    return f"if({tidy} in {sql.texts(words)}, null, {tidy})" if words else tidy


def _value(given: str, column: str, cell: Cell, entity: Entity, forms: Forms, source: Source) -> str:
    kind, has_comma = entity.kind_of(column), str(column in forms.decimal_comma)
    if kind is Kind.ID:
        value = rf"regexp_replace({given}, '[.,]0$', '')" if column in forms.float_ids else given
        return f"{sql.text(source.id_prefix)} || {value}" if source.id_prefix else value
    if kind is Kind.CODE:
        return f"currency_code({given})"
    if kind is Kind.BOOLEAN:
        return f"truth({given})"
    if kind is Kind.TEXT:
        is_amount = DISCOUNT.fullmatch(column) and cell.is_text and not entity.is_own
        return f"coalesce(plain_number({given}, {has_comma}), {given})" if is_amount else given
    if kind.is_time:
        instant = f"plausible({_instant(given, cell, column not in forms.month_first, source.date_format)})"
        return f"{instant}::date" if kind is Kind.DATE else instant
    return _number(given, cell, kind, has_comma)


def _instant(given: str, cell: Cell, is_day_first: bool, date_format: str | None) -> str:
    if cell.type.startswith(("TIMESTAMP", "DATE")):
        return f"try_cast({given} as timestamptz)"
    if not date_format:
        if _NUMBER_TYPE.fullmatch(cell.type):
            return f"number_instant(try_cast({given} as decimal(30, 6)))"
        return f"text_instant({given}, {is_day_first})"
    # The format also settles the order of day and month for cells that add a time or shorten the year.
    order = {"d": "true", "m": "false"}.get(date_format.lstrip("%-")[:1], "null")
    text = f"{given}::varchar"
    formatted = f"plausible(try_strptime({text}, {sql.text(date_format)})::timestamptz)"
    unformatted = f"text_instant({text}, {order})"
    # DuckDB guesses at a zone's abbreviation, so that is read as it is without a format.
    if date_format.endswith(" %Z"):
        local = rf"try_strptime(regexp_replace({text}, ' \S+$', ''), {sql.text(date_format.removesuffix(' %Z'))})"
        formatted = rf"text_instant({local}::varchar || regexp_extract({text}, ' \S+$'), true)"
    elif "%Z" in date_format:
        return f"coalesce({unformatted}, {formatted})"
    return f"coalesce({formatted}, {unformatted})"


def _number(given: str, cell: Cell, kind: Kind, has_comma: str) -> str:
    wide_type = "decimal(30, 8)" if kind is Kind.INTEGER else kind.sql_type
    if _NUMBER_TYPE.fullmatch(cell.type):
        if kind is Kind.INTEGER and "INT" in cell.type:
            return f"try_cast({given} as bigint)"
        # By way of its shortest text, since a double has only binary noise in the last of so many places.
        number = f"try_cast({given}{'::varchar' if kind is Kind.NUMBER else ''} as {wide_type})"
    else:
        plain = r"-?\d+" if has_comma == "True" else r"-?\d+(\.\d+)?"
        text = f"if(regexp_full_match({given}, '{plain}'), {given}, plain_number({given}, {has_comma}))"
        number = f"try_cast({text} as {wide_type})"
    if kind is Kind.NUMBER:
        is_too_small = f"has_more_places({given}::varchar) and abs({number}) < {_LEAST_ROUNDED}"
        return f"if({is_too_small}, null, {number})"
    if kind is Kind.RATE:
        return f"case when {number} > 0 then {number} end"
    if kind is Kind.INTEGER and cell.is_text:
        return rf"if(regexp_full_match({given}, '-?\d+'), try_cast({given} as bigint), whole_number({number}))"
    return f"whole_number({number})" if kind is Kind.INTEGER else number


def _is_rounded_id(given: str) -> str:
    return rf"contains({given}, 'E+') and regexp_full_match({given}, '\d([.,]\d+)?E\+\d+')"


def _sent(cells: Mapping[str, Cell], raw: RawTable, entity: Entity) -> str:
    def listed(column: str) -> str:
        return f"{column},{entity.alternatives[column]}," if column in entity.alternatives else f"{column},"

    if entity is AD_SPEND:
        # An earlier file may have had other parts, so none of its columns carries over.
        return sql.text(ALL_SENT)
    if not raw.has_keys:
        # As an enum the text takes one byte a row on its way to the file.
        every_row = sql.text("," + "".join(map(listed, cells)))
        return f"{every_row}::enum({every_row})"
    # A JSON record has just the keys that it names.
    parts = []
    for column, cell in cells.items():
        has_key = " or ".join(f"contains({KEYS}, {sql.text(chr(31) + heading + chr(31))})" for heading in cell.headings)
        is_sent = f"{has_key} or {cell.expression} is not null" if has_key else "true"
        parts.append(f"if({is_sent}, {sql.text(listed(column))}, '')")
    return f"if({KEYS} = '*', {sql.text(ALL_SENT)}, concat(',', {', '.join(parts)}))"
