"""The checks on how the workspace stands. They say where a fault is and why, and never quote the data."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import dagster as dg

from footfall.defs.catalog import REPORTING
from footfall.defs.dbt_tests import Results, evaluation
from footfall.entities import LINE_BITS
from footfall.ingest import deliveries
from footfall.ingest.refusals import shown_path
from footfall.ingest.rejects import list_rejects
from footfall.ledger import pool
from footfall.ledger.pool import Item, Work
from footfall.status import Status, read_status
from footfall.workspace import Workspace

SPECS = [
    dg.AssetCheckSpec(name, asset=REPORTING, description=description)
    for name, description in {
        "backlog": "No work has waited for longer than `max_backlog_minutes`.",
        "rejects": "No row was rejected and no file refused.",
        "dead_letters": "Nothing has failed, or waits for a rate.",
        "freshness": "Input came within `max_silence_hours`.",
    }.items()
]
_MOST_LISTED = 50
_QUOTED_VALUE = re.compile(r"""(?<!column )(?:"(?:[^"\\]|\\.)*"|(?<!\w)'[^']*')|\S+@\S+""")
_AN_EXCEPTION = re.compile(r"(?<=(?:Error|ption):).*", re.DOTALL)
_ABOUT_A_MODEL = re.compile(r"(?:Binder|Catalog|Parser) Error:")
_FIRST_SENTENCE = re.compile(r".*?[.?](?= [A-Z]|$)|.*", re.DOTALL)

Finding = tuple[bool, str | None, dict[str, Any]]
"""Whether it passed, what is wrong, and the figures."""
Row = tuple[str | None, int | None, str]


def results(workspace: Workspace) -> Results:
    status, limits = read_status(workspace), workspace.settings.dagster
    oldest = float(status.oldest_waiting_seconds or 0)
    silence = (datetime.now(UTC) - status.last_ingested_at).total_seconds() / 3600 if status.last_ingested_at else None
    is_prompt = oldest <= limits.max_backlog_minutes * 60
    is_fresh = silence is not None and silence <= limits.max_silence_hours
    findings: dict[str, Finding] = {
        "backlog": (
            is_prompt,
            None if is_prompt else "Work is waiting. See `footfall pool list`.",
            {"items": status.backlog, "oldest_waiting_seconds": oldest},
        ),
        "rejects": _rejects(workspace, status),
        "dead_letters": _dead_letters(workspace, status),
        "freshness": (
            is_fresh,
            None if is_fresh else "No file has come lately.",
            {"hours_since_input": silence and round(silence, 2), "newest_day": status.newest_day},
        ),
    }
    checks = {spec.key: findings[spec.name] for spec in SPECS}
    return {key: evaluation(key, *finding, is_warning=True) for key, finding in checks.items()}


def reason_of_reject(reason: str) -> str:
    return _QUOTED_VALUE.sub("…", reason)


def reason_of_refusal(refusal: str) -> str:
    """The sentences after the first can list a file's headings, which in a file without any are its first row."""
    return reason_of_reject(next(_FIRST_SENTENCE.finditer(refusal))[0])


def reason_of_failure(item: Item) -> str:
    """What follows the kind of an exception can be anything that the model, task or plug-in has read."""
    error = item.error or ""
    if item.kind in (Work.HOOK, Work.TASK):
        return error.partition(":")[0]
    return error if item.kind == Work.RATE or _ABOUT_A_MODEL.search(error) else _AN_EXCEPTION.sub(" …", error)


def _rejects(workspace: Workspace, status: Status) -> Finding:
    rows: list[Row] = [(shown_path(name), None, reason_of_refusal(why)) for name, why in status.refused_files.items()]
    if status.rejects:
        rows += [
            (each.file, each.line, reason_of_reject(each.reason)) for each in list_rejects(workspace, _MOST_LISTED)
        ]
    figures = {"rows": status.rejects, "refused_files": len(status.refused_files)}
    if not rows:
        return True, None, figures
    summary = f"Rejected rows: {status.rejects:,}. Refused files: {len(status.refused_files):,}."
    return False, f"{summary} {_first(rows)} See `footfall rejects`.", {**figures, "newest": _table(rows)}


def _dead_letters(workspace: Workspace, status: Status) -> Finding:
    figures = {name: getattr(status, name) for name in ("dead_letters", "failing", "amounts_without_rate")}
    if not status.problems:
        return True, None, figures
    with workspace.ledger.read() as tx:
        failed = [item for item in pool.current_items(tx) if item.error][:_MOST_LISTED]
        places = {i.key: divmod(i.details["row_id"], 1 << LINE_BITS) for i in failed if i.kind == Work.SESSION}
        files = deliveries.with_ids(tx, {delivery for delivery, _ in places.values()})
    rows: list[Row] = [(path, None, "It is missing or damaged.") for path in status.damaged_files]
    for item in failed:
        delivery, line = places.get(item.key, (0, None))
        what = (
            "The session that begins here"
            if item.kind == Work.SESSION
            else f"{item.kind} {item.key}".removesuffix(" all")
        )
        rows.append((files[delivery].path if delivery in files else None, line, f"{what}: {reason_of_failure(item)}"))
    summary = f"Dead letters: {status.dead_letters:,}. Still being tried: {status.failing:,}."
    return False, f"{summary} {_first(rows)} See `footfall status`.", {**figures, "failures": _table(rows)}


def _first(rows: Sequence[Row]) -> str:
    file, line, reason = rows[0] if rows else (None, None, "")
    place = f"{file}, line {line}: " if file and line else f"{file} " if file else ""
    return f"{place}{reason.rstrip('.')}." if reason else ""


def _table(rows: Sequence[Row]) -> dg.TableMetadataValue:
    columns = [dg.TableColumn("file"), dg.TableColumn("line", "int"), dg.TableColumn("reason")]
    records = [dg.TableRecord({"file": file, "line": line, "reason": why}) for file, line, why in rows[:_MOST_LISTED]]
    return dg.MetadataValue.table(records, dg.TableSchema(columns))
