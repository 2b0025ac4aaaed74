"""Reads `footfall.toml` and the environment. No other module does."""

import codecs
import os
import re
import sys
import tomllib
from datetime import date
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args
from zoneinfo import available_timezones

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from footfall.entities import ENTITIES, Entity, column_name
from footfall.errors import FootfallError, UsageError, did_you_mean

SETTINGS_FILE = "footfall.toml"
WORKSPACE_VARIABLE = "FOOTFALL_WORKSPACE"
TOKEN_VARIABLE = "FOOTFALL_TOKEN"
WEBHOOK_SECRET_VARIABLE = "FOOTFALL_WEBHOOK_SECRET"


_time_zones = cache(available_timezones)


def _known_zone(name: str) -> str:
    if name not in (zones := _time_zones()):
        raise ValueError(f'"{name}" is not a time zone. {did_you_mean(name, zones)}')
    return name


def _known_encoding(name: str) -> str:
    try:
        return codecs.lookup(name).name
    except LookupError:
        raise ValueError(f'"{name}" is not an encoding. Try "utf-8" or "cp1252".') from None


def _known_entity(name: str) -> str:
    if name not in ENTITIES:
        raise ValueError(f'"{name}" is not an entity. {did_you_mean(name, ENTITIES)}')
    return name


EntityName = Annotated[str, AfterValidator(_known_entity)]
Zone = Annotated[str, AfterValidator(_known_zone)]
Currency = Annotated[str, Field(min_length=1), AfterValidator(str.upper)]
Name = Annotated[str, Field(pattern=r"^\w[\w.-]*$")]
Share = Annotated[float, Field(ge=0, le=1)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        for key in values if isinstance(values, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f'unknown key "{key}". {did_you_mean(key, cls._known_keys())}')
        return values

    @classmethod
    def _known_keys(cls) -> list[str]:
        """This section's keys and those one level down, since a key is often put above its heading."""
        keys = list(cls.model_fields)
        for name, field in cls.model_fields.items():
            if isinstance(field.annotation, type) and issubclass(field.annotation, Section):
                keys += [f"{name}.{key}" for key in field.annotation.model_fields]
        return keys


class SqlExpression(Section):
    sql: str


class Source(Section):
    entity: EntityName
    columns: dict[str, str | Annotated[list[str], Field(min_length=1)] | SqlExpression] = {}
    date_format: str | None = None
    encoding: Annotated[str, AfterValidator(_known_encoding)] | None = None
    delimiter: Annotated[str, Field(min_length=1, max_length=1)] | None = None
    decimal: Literal[".", ","] | None = None
    sheet: str | None = None
    timezone: Zone | None = None
    currency: Currency | None = None
    null_values: list[str] = []
    id_prefix: str = ""

    @model_validator(mode="after")
    def _check_columns(self) -> Self:
        native = ENTITIES[self.entity].columns
        for name in self.columns.keys() - native.keys():
            # Any other name makes a column of the user's own, but a near miss would silently lose data.
            if get_close_matches(name.lower(), native, cutoff=0.88):
                raise ValueError(f'unknown column "{name}". {did_you_mean(name, native)}')
            if name != column_name(name):
                raise ValueError(f'write the column "{name}" as "{column_name(name)}".')
        return self


class Dimension(Section):
    key: str
    where: str | None = None
    level: Literal["session", "event"] = "session"


class Traffic(Section):
    session_timeout_minutes: int = Field(30, ge=1, le=12 * 60)
    tracking_parameters: list[str] = []
    dimensions: dict[Name, Dimension] = {}


class PathMap(Section):
    goal: str | None = None
    reversed: bool = False
    filter: dict[str, str | list[str]] = {}
    depth: int | None = Field(None, ge=1, le=20)


class Paths(Section):
    depth: int = Field(5, ge=1, le=20)
    maps: dict[Name, PathMap] = {}


class Insights(Section):
    batch_by: str = "customer_group"
    batch_rows: int = Field(2_000_000, ge=1)
    segment: str = "customer_group"
    exclude: list[str] | dict[str, list[str]] = []
    trend_thresholds: tuple[float, float, float] = (0.05, 0.15, 0.25)
    revenue_weight: Share = 0.5
    health_thresholds: tuple[float, float, float] = (25, 50, 75)
    min_active_months: int = Field(3, ge=0, le=12)
    revenue_class_shares: tuple[Share, Share, Share] = (0.2, 0.5, 0.95)
    volume_class_shares: tuple[Share, Share, Share] = (0.1, 0.2, 0.75)
    specialty_margin: float = 0.3
    cross_sell_share: Share = 0.2

    @model_validator(mode="after")
    def _check_steps_rise(self) -> Self:
        for name, field in type(self).model_fields.items():
            steps = getattr(self, name)
            if len(get_args(field.annotation)) == 3 and list(steps) != sorted(steps):
                raise ValueError(f"{name} must rise from left to right.")
        return self


class Export(Section):
    destination: str = "exports"
    client_key: str = "footfall"


class Processing(Section):
    memory_limit: str = Field("2GB", pattern=r"(?i)^\d+(\.\d+)? ?[MGT]i?B$")
    threads: int | None = Field(None, ge=1)
    cursor_rows: int = Field(2_000_000, ge=1)
    lease_seconds: float = Field(120, gt=0)
    max_attempts: int = Field(5, ge=1)
    retry_seconds: float = Field(30, ge=0)
    grace_seconds: float = Field(60, ge=0)
    settle_seconds: float = Field(2, ge=0)


class Dagster(Section):
    first_day: date | None = None
    first_export_day: date | None = None
    max_backlog_minutes: float = Field(15, ge=0)
    max_silence_hours: float = Field(26, ge=0)


class Live(Section):
    max_body_mb: float = Field(16, gt=0, le=1024)


class Webhook(Section):
    url: str = Field(pattern=r"^https?://", repr=False)
    entities: list[EntityName] | None = None
    timeout_seconds: float = Field(10, gt=0)


class Plugins(Section):
    modules: list[Name] = []
    webhook: Webhook | None = None


class Tasks(Section):
    modules: list[Name] = []
    schedules: dict[Name, str] = {}


class Settings(Section):
    timezone: Zone = "UTC"
    currency: Currency | None = None
    own_hosts: list[str] = []
    sources: dict[Name, Source] = {}
    traffic: Traffic = Field(default_factory=Traffic)
    paths: Paths = Field(default_factory=Paths)
    insights: Insights = Field(default_factory=Insights)
    export: Export = Field(default_factory=Export)
    processing: Processing = Field(default_factory=Processing)
    tasks: Tasks = Field(default_factory=Tasks)
    dagster: Dagster = Field(default_factory=Dagster)
    live: Live = Field(default_factory=Live)
    plugins: Plugins = Field(default_factory=Plugins)

    @model_validator(mode="before")
    @classmethod
    def _let_ready_sources_omit_their_entity(cls, values: Any) -> Any:
        sources = values.get("sources") if isinstance(values, dict) else None
        for name, source in sources.items() if isinstance(sources, dict) else ():
            if name in ENTITIES and isinstance(source, dict):
                source.setdefault("entity", name)
        return values

    def source(self, name: str) -> Source:
        if name in self.sources:
            return self.sources[name]
        if name in ENTITIES:
            return Source(entity=name)
        nearest = did_you_mean(name, [*self.sources, *ENTITIES])
        raise UsageError(f'There is no source "{name}". {nearest} Add your own as [sources.{name}] in {SETTINGS_FILE}.')

    def entity_of(self, source: str) -> Entity:
        return ENTITIES[self.source(source).entity]


def read_settings(workspace: Path) -> Settings:
    path = workspace / SETTINGS_FILE
    if not path.exists():
        return Settings()
    try:
        return Settings.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except UnicodeDecodeError:
        raise FootfallError(f"{path} is not UTF-8. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise FootfallError(f"{path} is not valid TOML: {error}.") from None
    except ValidationError as error:
        # Of the ways in which a value fails a union, ours say most.
        problem = min(error.errors(), key=lambda found: found["type"] != "value_error")
        place = ".".join(str(part) for part in problem["loc"] if re.fullmatch(r"[\w .-]+", str(part)))
        reason = problem["msg"].removeprefix("Value error, ")
        raise FootfallError(f"{path}: {place + ': ' if place else ''}{reason}") from None


def workspace_root(given: Path | None = None, default: Path = Path("data")) -> Path:
    return (given or Path(os.environ.get(WORKSPACE_VARIABLE) or default)).expanduser().resolve()


def secret(variable: str) -> str | None:
    """Secrets come from the environment alone, so that they are never in a file that gets shared."""
    return os.environ.get(variable, "").strip() or None


def child_environment(workspace: Path, **more: str) -> dict[str, str]:
    """The environment for a program that Footfall starts on this workspace."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])
    return {**os.environ, "PATH": path, WORKSPACE_VARIABLE: str(workspace), **more}
