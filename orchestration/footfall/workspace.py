"""The folder that holds all state, and where each thing lies in it."""

from datetime import date, datetime
from functools import cached_property
from pathlib import Path
from zoneinfo import ZoneInfo

from footfall.errors import FootfallError
from footfall.ledger.backend import Lock
from footfall.ledger.database import Ledger
from footfall.ledger.location import has_ledger, open_ledger
from footfall.settings import SETTINGS_FILE, Settings, read_settings
from footfall.settings.environment import USUAL_WORKSPACE

STATE_FOLDER = "state"
_OWN_DBT_PROJECT = "dbt_project"


def is_workspace(folder: Path) -> bool:
    return (folder / SETTINGS_FILE).exists() or (folder / STATE_FOLDER).is_dir()


def default_root() -> Path:
    """Inside a workspace's own dbt project, the workspace that dbt works on there."""
    here = Path.cwd()
    is_inside = here.name == _OWN_DBT_PROJECT and is_workspace(here.parent) and not is_workspace(USUAL_WORKSPACE)
    return here.parent if is_inside else USUAL_WORKSPACE


class Workspace:
    def __init__(self, root: Path, entry_point: str = "command", needs_settings: bool = True) -> None:
        self.entry_point = entry_point
        """Through what the user is working. The ledger notes it with each build."""
        self.root = root.resolve()
        self.landing = self.root / "landing"
        self.reporting = self.root / "reporting.duckdb"
        self.own_dbt_project = self.root / _OWN_DBT_PROJECT
        self.state = self.root / STATE_FOLDER
        self.store = self.state / "store"
        self.scratch = self.state / "scratch"
        self.publications = self.state / "published"
        self.dagster_home = self.state / "dagster"
        self._has_settings = needs_settings
        self.settings: Settings = read_settings(self.root) if needs_settings else Settings()

    @property
    def exists(self) -> bool:
        return has_ledger(self.state)

    def require_existing(self) -> None:
        if not self.exists:
            raise FootfallError(
                f"There is no workspace at {self.root}. Run `footfall demo` or `footfall ingest`, "
                "or name another with --workspace."
            )

    def create(self) -> None:
        _ = self.ledger

    @cached_property
    def ledger(self) -> Ledger:
        """The ledger. Asking for it creates the workspace."""
        for folder in (self.landing, self.store, self.scratch, self.publications):
            folder.mkdir(parents=True, exist_ok=True)
        return open_ledger(self.state, self.settings if self._has_settings else read_settings(self.root))

    def close(self) -> None:
        if ledger := self.__dict__.pop("ledger", None):
            ledger.close()

    def lock(self, name: str) -> Lock:
        return self.ledger.backend.lock(name)

    def reload_settings(self) -> None:
        self.settings = read_settings(self.root)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.settings.timezone)

    def today(self) -> date:
        return datetime.now(self.zone).date()
