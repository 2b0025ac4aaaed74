"""Reads `footfall.toml`."""

import re
import tomllib
from collections.abc import Collection, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pydantic import Field, ValidationError, model_validator

from footfall.entities import ENTITIES, READY_FORMATS, TRACKERS, Entity
from footfall.errors import FootfallError, UsageError, did_you_mean
from footfall.settings.attribution import Attribution
from footfall.settings.entities import Declaration, OwnEntityName
from footfall.settings.experiments import Experiments, Retention
from footfall.settings.funnels import Funnel
from footfall.settings.jobs import Cluster, Dagster, Export, Insights, Live, Paths, Plugins, Processing, Tasks, Traffic
from footfall.settings.section import Currency, Name, Section, Zone
from footfall.settings.sources import Source

SETTINGS_FILE = "footfall.toml"


class Settings(Section):
    timezone: Zone = "UTC"
    currency: Currency | None = None
    own_hosts: list[str] = []
    entities: dict[OwnEntityName, Declaration] = {}
    sources: dict[Name, Source] = {}
    traffic: Traffic = Field(default_factory=Traffic)
    paths: Paths = Field(default_factory=Paths)
    funnels: dict[Name, Funnel] = {}
    attribution: Attribution = Field(default_factory=Attribution)
    retention: Retention = Field(default_factory=Retention)
    experiments: Experiments = Field(default_factory=Experiments)
    insights: Insights = Field(default_factory=Insights)
    export: Export = Field(default_factory=Export)
    processing: Processing = Field(default_factory=Processing)
    tasks: Tasks = Field(default_factory=Tasks)
    dagster: Dagster = Field(default_factory=Dagster)
    cluster: Cluster = Field(default_factory=Cluster)
    live: Live = Field(default_factory=Live)
    plugins: Plugins = Field(default_factory=Plugins)

    @model_validator(mode="before")
    @classmethod
    def _let_ready_sources_omit_their_entity(cls, values: Any) -> Any:
        sources = values.get("sources") if isinstance(values, dict) else None
        for name, source in sources.items() if isinstance(sources, dict) else ():
            own = values["entities"] if isinstance(values.get("entities"), dict) else {}
            if isinstance(source, dict) and source.keys().isdisjoint({"entity", "format"}):
                source |= _implied_by(name, own)
        return values

    @model_validator(mode="after")
    def _check_named_entities(self) -> Self:
        named = [(f"sources.{name}.entity", source.entity) for name, source in self.sources.items() if source.entity]
        if webhook := self.plugins.webhook:
            named += [("plugins.webhook.entities", entity) for entity in webhook.entities or ()]
        for place, entity in named:
            if entity not in self.all_entities:
                raise ValueError(f'{place}: "{entity}" is not an entity. {did_you_mean(entity, self.all_entities)}')
        for name, source in self.sources.items():
            try:
                if source.entity:
                    source.check_columns(self.all_entities[source.entity])
            except ValueError as error:
                raise ValueError(f"sources.{name}: {error}") from None
        return self

    @cached_property
    def all_entities(self) -> Mapping[str, Entity]:
        """The built-in ones, then the user's."""
        return ENTITIES | {name: declaration.entity(name) for name, declaration in self.entities.items()}

    @property
    def boundaries(self) -> str:
        """Days that differ in these cannot stand side by side: sessions would be lost or counted twice."""
        return repr((self.timezone, self.traffic.session_timeout_minutes))

    @property
    def tracker_sources(self) -> list[str]:
        """The names of the sources whose sales a tracker reported."""
        return sorted(name for name in {*self.sources, *TRACKERS} if self.source(name).format in TRACKERS)

    def source(self, name: str) -> Source:
        if name in self.sources:
            return self.sources[name]
        if implied := _implied_by(name, self.entities):
            return Source.model_validate(implied)
        nearest = did_you_mean(name, [*self.sources, *self.all_entities, *READY_FORMATS])
        raise UsageError(f'There is no source "{name}". {nearest} Add your own as [sources.{name}] in {SETTINGS_FILE}.')


def _implied_by(source_name: str, own_entities: Collection[str]) -> dict[str, str]:
    if source_name in ENTITIES or source_name in own_entities:
        return {"entity": source_name}
    return {"format": source_name} if source_name in READY_FORMATS else {}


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
