"""Reads the reports of ad platforms: their rows of totals, and rows that cover more than a day."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, replace

from footfall.entities import AD_SPEND, LINEAGE, SPEND_FIGURES, Kind
from footfall.ingest.mapping import Cell
from footfall.ingest.reading.raw import RawTable
from footfall.ingest.values.totals import with_verdicts
from footfall.ingest.values.typed import NO_DATA, PROBLEM, TOTALS_LABEL, TOTALS_WORDS, TypedRows
from footfall.storage import sql
from footfall.storage.engine import Connection

_NO_NAME = sql.texts(["--", "-", "(none)", "(not set)"])


@dataclass(frozen=True)
class CheckedSpend:
    rows: TypedRows
    refusals: dict[int, str]
    totals: int
    """How many rows were passed over as such."""


def with_spend_defaults(cells: Mapping[str, Cell], source_name: str) -> dict[str, Cell]:
    """Two platforms' files must not replace each other's campaigns, so their source stands in for a missing column."""
    found = dict(cells)
    if "source" not in cells and source_name != AD_SPEND.name:
        found["source"] = Cell(f"{sql.text(source_name)}::varchar", "VARCHAR", (), "source")
    if campaign := cells.get("campaign"):
        text = f"{campaign.expression}::varchar"
        named = f"if(tidy({text}) in {_NO_NAME}, null, {text})"
        found["campaign"] = replace(campaign, expression=named, type="VARCHAR")
    return found


def checked_spend(
    db: Connection, raw: RawTable, cells: Mapping[str, Cell], group: TypedRows, is_mapped: bool
) -> CheckedSpend:
    table, sent = f"spend_{uuid.uuid4().hex}", dict(group.layout)
    unsent = [f", null::{kind.sql_type} as {name}" for name, kind in AD_SPEND.columns.items() if name not in sent]
    others = [name for name in sent if AD_SPEND.kind_of(name) is Kind.TEXT and name not in (*LINEAGE, *AD_SPEND.key)]
    db.execute(
        sql.script(
            __package__,
            "spend.sql",
            table=table,
            rows=f"select * {''.join(unsent)} from ({group.query})",
            others=sql.names(others),
            is_mapped=is_mapped,
            has_periods="spend_end_date" in cells,
            has_impressions="impressions" in cells,
            no_spend=sql.text(f"{cells['spend'].label} is empty"),
            total_of=sql.text(rf"(?i)^({TOTALS_WORDS}) ?[:\x{{ff1a}}]|^total of \d+ "),
            totals_label=sql.text(TOTALS_LABEL),
            no_data=sql.text(NO_DATA),
        )
    )
    marked = with_verdicts(raw, group, AD_SPEND, f"(select _row_id, _verdict from {table})")
    loaded = f"from {table} where coalesce(_verdict, {PROBLEM}) is null"
    ((totals,),) = db.execute(f"select count(*) from {table} where is_total").fetchall()
    return CheckedSpend(marked, _repeated(db, loaded) | _longer_than_a_day(db, loaded), totals)


def _longer_than_a_day(db: Connection, rows: str) -> dict[int, str]:
    query = f"select delivery, min((line, spend_date, spend_end_date)) {rows} and is_period group by delivery"
    return {
        delivery: f"line {line} covers {first} to {last}, and does not say what was spent on each day. "
        "Download the report again, broken down by day."
        for delivery, (line, first, last) in db.execute(query).fetchall()
    }


def _repeated(db: Connection, rows: str) -> dict[int, str]:
    query = f"""select delivery, min(lines) from (
        select delivery, (min(line), max(line)) as lines {rows}
        group by delivery, spend_date, source, channel, campaign, currency, others, updated_at
        having count(distinct ({sql.names(SPEND_FIGURES)})) > 1) group by delivery"""
    return {
        delivery: f"gives lines {first} and {last} the same day and campaign, and nothing tells them apart. "
        "If both count, add a column that does, such as the ad group. "
        "If one corrects the other, add updated_at or remove the wrong one."
        for delivery, (first, last) in db.execute(query).fetchall()
    }
