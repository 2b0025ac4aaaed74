"""`_MANIFEST.json`: what one dated folder of the export holds."""

from collections.abc import Collection
from datetime import date, datetime

from pydantic import BaseModel, Field

MANIFEST, SUCCESS = "_MANIFEST.json", "_SUCCESS"
SCHEMA_VERSION = 1
DAY_COLUMN = "meta_created_at_date"
WHOLE_ENTITIES = ("guests", "orders", "order_items", "experience_definitions")
DAILY_ENTITIES = ("events", "sessions")


class ExportedFile(BaseModel, frozen=True):
    path: str = Field(pattern=r"^\w+(/\w[\w=.-]*)+$")
    """Below the dated folder. A manifest from elsewhere cannot name a place outside it."""
    entity: str
    day: date | None
    rows: int
    bytes: int
    sha256: str


class Manifest(BaseModel, frozen=True):
    schema_version: int = SCHEMA_VERSION
    export_date: date
    cutoff: datetime
    timezone: str
    rows: dict[str, int]
    settings: dict[str, str | list[str]] = {}
    """Those that shape its columns."""
    rebuilt_days: list[date]
    carried_days: list[date]
    dead_letters: int
    """Sessions and days that could not be built, and are missing here."""
    lines_without_rate: int
    day_signatures: dict[date, str]
    """For the days that are settled: a later export may carry one over while its signature is the same."""
    files: list[ExportedFile]
    lineage: list[str] = []
    """The stamp of each export and erasure that its workspace had made, the last of them this one's."""

    def is_ancestor_of(self, lineage: Collection[str]) -> bool:
        return not self.lineage or self.lineage[-1] in lineage

    @property
    def is_incomplete(self) -> bool:
        return bool(self.dead_letters or self.lines_without_rate)
