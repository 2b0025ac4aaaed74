"""Sets the sessions back to how they stood at an export's cut-off."""

from collections.abc import Collection
from dataclasses import replace
from datetime import date, datetime

from footfall.dbt.build import new_rows_of
from footfall.dbt.builder import Builder
from footfall.dbt.scope import Scope
from footfall.entities import EVENTS
from footfall.export.entities import SESSIONS, require_success
from footfall.processing.failing_sessions import withheld_from
from footfall.storage import sql, writer
from footfall.storage.snapshot import Snapshot


def as_of_cutoff(builder: Builder, scope: Scope, redone: Collection[date], cutoff: datetime, is_current: bool) -> Scope:
    """The scope with these days' sessions built afresh from what came before the cut-off. Nothing is committed.

    If what is stored of them `is_current`, only the visitors whom later events can have changed are built.
    """
    if is_current and max(scope.collection.parts(EVENTS.name), default="") < str(cutoff.date()):
        return replace(scope, cutoff=cutoff)
    graph, stale = builder.graph, set(map(str, redone))
    model = graph.named(SESSIONS)
    part = replace(scope, days=sorted(redone), cutoff=cutoff)
    withheld = withheld_from(builder, part)
    visitors = _seen_after(scope.target, stale, cutoff) if is_current else None
    with builder.run(replace(part, visitors=visitors), graph.with_helpers([model]), withheld) as (build, outcome):
        require_success(outcome.error)
        rows = f"from {new_rows_of(model)}"
        if visitors:
            stored = scope.target.select(SESSIONS, stale)
            rows += f" union all by name from ({stored}) anti join ({visitors}) using (visitor_id)"
        query = f"select *, session_date as {writer.PART} from ({rows})"
        fresh = writer.write_scratch(build.db, builder.worker, SESSIONS, query)
    sessions = [file for file in scope.target.files(SESSIONS) if file.part not in stale] + fresh
    tables = {**scope.target.tables, SESSIONS: sessions}
    return replace(scope, target=replace(scope.target, tables=tables), cutoff=cutoff)


def _seen_after(target: Snapshot, day_keys: Collection[str], cutoff: datetime) -> str:
    """Bots are among them, since the user agent that gave one away may have come after the cut-off."""
    return f"""
        select visitor_id from ({target.select(SESSIONS, day_keys)}) where ended_at >= {sql.text(cutoff)}
        union select visitor_id from ({target.select("bot_sessions", day_keys)})"""
