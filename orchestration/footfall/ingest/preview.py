"""Shows what an ingest would read, from a temporary folder, leaving the workspace as it is."""

import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from pathlib import Path

from footfall.entities import LINE_BITS, LINEAGE, ROW_ID, Entity
from footfall.ingest import deliveries
from footfall.ingest.apart import read_apart
from footfall.ingest.changed_files import judge_changes
from footfall.ingest.gathering import Location, batches, gather
from footfall.ingest.inputs import InputFile
from footfall.ingest.merging.identity import Identity, currency_of, day_of
from footfall.ingest.merging.shared_ids import refuse_shared_ids
from footfall.ingest.readings import History, Options, Reading
from footfall.ingest.ready.context import Known
from footfall.ingest.rejects import Reject
from footfall.ingest.report import IngestReport
from footfall.ingest.staging import Staged, stage
from footfall.ingest.values.typed import PROBLEM, TypedRows
from footfall.ledger.files import COLLECTION
from footfall.storage import engine, sql
from footfall.storage.engine import Connection
from footfall.storage.snapshot import Snapshot, conform
from footfall.workspace import Workspace

_SHOWN_ROWS, _SHOWN_REJECTS = 3, 10


@dataclass(frozen=True)
class EntityPreview:
    entity: str
    rows: int
    columns: list[str]
    first_rows: list[tuple[object, ...]]
    days: tuple[date, date] | None
    totals: list[tuple[str, Decimal, str | None]]
    """Each is what was added up, the sum, and its currency."""


@dataclass
class Preview:
    files: int = 0
    readable: int = 0
    rejected: int = 0
    first_rejects: list[Reject] = field(default_factory=list)
    entities: list[EntityPreview] = field(default_factory=list)


def preview(
    workspace: Workspace, source: str, locations: Iterable[Location], wait: float = 0, options: Options | None = None
) -> tuple[list[Preview], IngestReport]:
    """A preview of each batch, and a report of the files that are refused, passed over or were read before."""
    settings, report, previews = workspace.settings, IngestReport(), []
    with tempfile.TemporaryDirectory(prefix="footfall-") as scratch:

        def plan(inputs: Sequence[InputFile]) -> list[Reading]:
            if not workspace.exists:
                return [Reading(file, number, number, None) for number, file in enumerate(inputs, start=1)]
            with workspace.ledger.read() as tx:
                return History(workspace, tx, source, inputs).readings(inputs)

        def read(readings: Sequence[Reading]) -> None:
            with engine.connect(settings.processing, Path(scratch)) as db:
                previews.append(_preview(db, workspace, source, readings, options or Options(), Path(scratch), report))

        inputs = gather(settings.source(source), locations, lambda: Path(tempfile.mkdtemp(dir=scratch)), report, wait)
        for batch in batches(settings.source(source), inputs, settings.timezone, report):
            distinct = list({file.digest: file for file in reversed(batch)}.values())[::-1]
            read_apart(distinct, plan, read, report.refused)
    return [each for each in previews if each.files], report


def _preview(
    db: Connection,
    workspace: Workspace,
    source: str,
    readings: Sequence[Reading],
    options: Options,
    scratch: Path,
    report: IngestReport,
) -> Preview:
    snapshot, earlier = Snapshot(workspace.store, COLLECTION, 0, {}, {}), {}
    inputs, settings = {each.id: each.file for each in readings}, workspace.settings
    if workspace.exists:
        with workspace.ledger.read() as tx:
            snapshot = Snapshot.take(tx, workspace.store, entities=settings.all_entities)
            earlier = deliveries.with_digests(tx, source, [file.digest for file in inputs.values()])
    known = Known(snapshot, [each.id for each in readings if each.is_again])
    staged = stage(db, settings, source, {n: file.path for n, file in inputs.items()}, scratch, known)
    accepted = [each for each in readings if each.id not in staged.refusals]
    verdict = judge_changes(db, settings, source, snapshot, staged, accepted, options.on_change)
    found = Preview(files=len(accepted))
    for name, groups in staged.groups.items():
        if groups and (shown := _of_entity(db, workspace, source, settings.all_entities[name], groups)).rows:
            found.entities.append(shown)
    found.readable = sum(entity.rows for entity in found.entities)
    if staged.outcomes:
        found.readable = sum(staged.outcomes.tally().values())
    found.rejected, rejects = _rejects(db, staged)
    for row_id, reason, content in rejects:
        delivery, line = divmod(row_id, 1 << LINE_BITS)
        found.first_rejects.append(Reject(source, inputs[delivery].name, line, reason, content))
    report.refused |= {inputs[delivery].path: reason for delivery, reason in staged.refusals.items()}
    report.repeated += earlier.values()
    report.notes += [f"{inputs[delivery].name} {note}" for delivery, note in staged.notes.items()]
    report.notes += verdict.notes + staged.hints
    report.placeholders += staged.placeholders
    if staged.outcomes and staged.outcomes.erasures():
        report.notes.append("Some records would erase people, which --undo cannot take back.")
    return found


def _of_entity(
    db: Connection, workspace: Workspace, source: str, entity: Entity, groups: Sequence[TypedRows]
) -> EntityPreview:
    sent = dict(column for group in groups for column in group.layout)
    layout = tuple((entity.stored_columns | sent).items())
    typed = [f"select {conform(group.layout, layout)} from ({group.query}) where {PROBLEM} is null" for group in groups]
    rows = f"({' union all '.join(typed)})"
    if not workspace.settings.source(source).format:
        refuse_shared_ids(db, Identity(entity, layout), rows, earlier=f"from {rows} where false")
    columns = [name for name, _ in layout if name in sent and name not in LINEAGE]
    zone, day = sql.text(workspace.settings.timezone), day_of(entity, workspace.settings.timezone)
    shown = [f"timezone({zone}, {sql.name(c)})" if sent[c].startswith("TIMESTAMP") else sql.name(c) for c in columns]
    first_rows = db.execute(f"select {', '.join(shown)} from {rows} order by {ROW_ID} limit {_SHOWN_ROWS}").fetchall()
    ((count, first_day, last_day),) = db.execute(f"select count(*), min({day}), max({day}) from {rows}").fetchall()
    totals = []
    if entity.amount:
        label, amount = entity.amount
        currency = f"coalesce({currency_of(entity)}, ?)"
        query = f"select ?, sum({amount}) as _total, {currency} from {rows} group by 3 having _total is not null"
        totals = db.execute(f"{query} order by 3", [label, workspace.settings.source(source).currency]).fetchall()
    return EntityPreview(entity.name, count, columns, first_rows, first_day and (first_day, last_day), totals)


def _rejects(db: Connection, staged: Staged) -> tuple[int, list[tuple[int, str, str]]]:
    """How many there are, and the first of them."""
    of_rows = [group.rejects_query for groups in staged.groups.values() for group in groups]
    queries = staged.outcomes.rejects_queries if staged.outcomes else of_rows
    if not queries:
        return 0, []
    rows = " union all ".join(f"({query})" for query in queries)
    first = f"select count(*) over (), {ROW_ID}, reason, content from ({rows}) order by {ROW_ID} limit {_SHOWN_REJECTS}"
    found = db.execute(first).fetchall()
    return found[0][0] if found else 0, [reject[1:] for reject in found]
