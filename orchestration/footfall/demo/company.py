"""Makes a sample wholesaler of garden and outdoor goods, and runs every job on it."""

from collections.abc import Iterator, Sequence
from datetime import date
from importlib.resources import files

from footfall import days
from footfall.entities import ENTITIES
from footfall.errors import FootfallError
from footfall.export.lake import Export, export_day
from footfall.ingest.landing import arrivals
from footfall.processing.drain import Progress
from footfall.run import RunReport, run
from footfall.settings import SETTINGS_FILE
from footfall.storage import engine, sql
from footfall.storage.publish import open_reports
from footfall.storage.snapshot import Snapshot
from footfall.storage.worker import Worker
from footfall.workspace import Workspace

_FIRST_DEMO_DAY = "first_demo_day"
# Each kind of file appears, as it would in a real company.
_FORMATS = {"events": "parquet", "contacts": "jsonl", "experience_definitions": "jsonl"}
_ENTITIES = (
    "products",
    "contacts",
    "order_items",
    "goals",
    "campaigns",
    "experience_definitions",
    "events",
    "ad_spend",
)
_HEADLINES = {
    "Traffic by channel, last 28 days": "channels.sql",
    "Campaigns with ad spend, last 90 days": "campaigns.sql",
    "Customers by health, last 12 months": "health.sql",
}


def run_demo(workspace: Workspace, on_attempt: Progress) -> tuple[RunReport, Export]:
    """Run again on a later day, it adds the days since."""
    yesterday = workspace.today() - days.ONE_DAY
    first_demo_day = _claim(workspace, yesterday)
    if not (settings_file := workspace.root / SETTINGS_FILE).exists():
        settings_file.write_bytes(files(__package__).joinpath(SETTINGS_FILE).read_bytes())
        workspace.reload_settings()
    _write_landing_files(workspace, first_demo_day, yesterday)
    return run(workspace, on_attempt), export_day(workspace)


def headlines(workspace: Workspace) -> Iterator[tuple[str, Sequence[str], list[tuple[object, ...]]]]:
    with open_reports(workspace) as db:
        for title, script in _HEADLINES.items():
            rows = db.execute(sql.script(__package__, script)).fetchall()
            yield title, [name for name, *_ in db.description], rows


def _claim(workspace: Workspace, yesterday: date) -> date:
    has_files_waiting = bool(arrivals(workspace))
    with workspace.ledger.write() as tx:
        if tx.get(_FIRST_DEMO_DAY) is None:
            if has_files_waiting or Snapshot.take(tx, workspace.store).tables.keys() & ENTITIES.keys():
                raise FootfallError(f"{workspace.root} holds data of yours. Give the demo its own: --workspace DIR.")
            tx.set(_FIRST_DEMO_DAY, str(yesterday))
        return date.fromisoformat(tx.get(_FIRST_DEMO_DAY))


def _write_landing_files(workspace: Workspace, first_demo_day: date, last_day: date) -> None:
    with Worker(workspace, "demo") as worker, engine.connect(workspace.settings.processing, worker.scratch) as db:
        db.execute(f"set TimeZone = {sql.text(workspace.settings.timezone)}; set preserve_insertion_order = true")
        db.execute("set variable anchor = ?", [first_demo_day])
        db.execute("set variable last_day = ?", [last_day])
        for script in ("catalogue.sql", "sales.sql", "intentions.sql", "visits.sql", "ad_spend.sql", "web.sql"):
            db.execute(files(__package__).joinpath(script).read_text(encoding="utf-8"))
        for entity in _ENTITIES:
            draft = worker.scratch / f"demo.{_FORMATS.get(entity, 'csv')}"
            db.execute(f"copy (from {entity} order by all) to {sql.text(draft)}")
            (workspace.landing / entity).mkdir(exist_ok=True)
            draft.replace(workspace.landing / entity / draft.name)
