"""Works out how dbt must read the package and a user's project, so that the two act as one. No file is changed."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from footfall.dbt.project import PACKAGE, Amendments, bundled_project, overrides_a_macro, workspace_of
from footfall.digests import digest
from footfall.entities import Entity
from footfall.errors import FootfallError
from footfall.own_project.lists import core_lists, extended
from footfall.own_project.making import core_models, disable
from footfall.own_project.released import document_in, entries_in
from footfall.settings import read_settings

_TESTS = ("data_tests", "tests")


@dataclass(frozen=True)
class OwnFiles:
    """A user's project, as dbt finds it."""

    folder: Path
    target: Path
    config: dict[str, Any]
    tables: list[Path]
    """The files of its models and seeds."""
    macros: list[Path]
    properties: list[Path]
    entities: tuple[Entity, ...] | None
    """None in a terminal's dbt, which has yet to find its workspace."""


def amend(own: OwnFiles) -> Amendments:
    if own.config["models"].keys() & {"materialized", "+materialized"}:
        raise FootfallError(
            "In dbt_project.yml, `materialized` directly under `models` would also change how Footfall's models are "
            "stored. Move it under the name of your project."
        )
    overrides = _overrides(own)
    lists = core_lists()
    additions = [path for path in own.tables if path.stem in lists.keys() - overrides]
    texts = {**_with_own_entities(own), **_with_shared_descriptions(own, overrides)}
    # dbt's partial parse does not know that a core model reads a user's macro, or a user's YAML.
    macros = [path.read_bytes() for path in own.macros] if any(map(overrides_a_macro, own.macros)) else []
    return Amendments(
        left_out=set(additions),
        texts=texts,
        seed_folders={path.stem: folder for path in additions if (folder := _save(own, lists[path.stem], path))},
        version=digest(sorted(texts.values()), sorted(overrides), macros),
    )


def _overrides(own: OwnFiles) -> set[str]:
    """A later Footfall can bring a name that the user already has, so the name alone does not replace a model."""
    core = {**core_lists(), **core_models()}
    namesakes = [path for path in own.tables if path.stem in core]
    for path in namesakes:
        if _is_enabled(own, core[path.stem]) and not path.suffix == core[path.stem].suffix == ".csv":
            config: dict[str, Any] = {}
            disable(config, core[path.stem])
            [(section, entry)] = config.items()
            raise FootfallError(
                f"{path.relative_to(own.folder)} has the name of one of Footfall's tables. Rename it, or to replace "
                f"Footfall's add this line under `{section}:` in dbt_project.yml: "
                + yaml.dump(entry, default_flow_style=True, width=999)[1:-2]
            )
    return {path.stem for path in namesakes if not _is_enabled(own, core[path.stem])}


def _is_enabled(own: OwnFiles, core_file: Path) -> bool:
    """As dbt_project.yml has it. The setting for the nearest folder wins."""
    kind, *steps = core_file.relative_to(bundled_project()).with_suffix("").parts
    config, is_enabled = own.config, True
    for step in (kind, PACKAGE, *steps):
        config = config.get(step) or {}
        is_enabled = config.get("+enabled", config.get("enabled", is_enabled))
    return bool(is_enabled)


def _save(own: OwnFiles, core: Path, additions: Path) -> Path | None:
    """Under a name that follows its content, since another process may be building from an earlier one."""
    if (text := extended(core, additions)) is None:
        return None
    folder = own.target / "lists" / digest(text)
    (folder / "seeds").mkdir(parents=True, exist_ok=True)
    if not (path := folder / "seeds" / core.name).exists() or path.read_bytes() != text.encode():
        path.write_bytes(text.encode())
    return folder


def _with_own_entities(own: OwnFiles) -> dict[Path, str]:
    entities = read_settings(workspace_of(own.folder)).all_entities.values() if own.entities is None else own.entities
    if not (tables := {entity.name: _as_source(entity) for entity in entities if entity.is_own}):
        return {}
    # This file has `ad_spend`, which an entity of the user's may replace.
    path = bundled_project() / "models/staging/_traffic_sources.yml"
    document = document_in(path.read_bytes())
    source = document["sources"][0]
    source["tables"] = list(({table["name"]: table for table in source["tables"]} | tables).values())
    return {path: yaml.safe_dump(document)}


def _as_source(entity: Entity) -> dict[str, Any]:
    return {
        "name": entity.name,
        # dbt reads a description as Jinja.
        "description": entity.description.replace("{", "{{ '{' }}"),
        "columns": [{"name": name, "data_type": kind.sql_type.lower()} for name, kind in entity.columns.items()],
    }


def _with_shared_descriptions(own: OwnFiles, overrides: set[str]) -> dict[Path, str]:
    """dbt allows one YAML entry for a model, so where the user has one too, Footfall's moves into theirs."""
    core = {**core_lists(), **core_models()}
    documents: dict[Path, Any] = {}
    for path in own.properties:
        document = document_in(path.read_bytes())
        for kind, entry in entries_in(document):
            if found := entry["name"] in core and _take_entry(core[entry["name"]], kind, documents):
                # Footfall's columns and tests need not suit a model that replaces it. What it declares still holds.
                base = {"config": {"meta": found.get("config", {}).get("meta", {})}}
                entry.update(_merged(base if entry["name"] in overrides else found, entry))
                documents[path] = document
    return {path: yaml.safe_dump(document, sort_keys=False) for path, document in documents.items()}


def _take_entry(core_file: Path, kind: str, documents: dict[Path, Any]) -> Any:
    for path in sorted(core_file.parent.glob("*.yml")):
        if re.search(rf"name: {core_file.stem}\b", path.read_text(encoding="utf-8")):
            document = documents.get(path) or document_in(path.read_bytes())
            for entry in document.get(kind, ()):
                if entry["name"] == core_file.stem:
                    documents[path] = {**document, kind: [each for each in document[kind] if each is not entry]}
                    return entry
    return None


def _merged(core: Any, own: Any, key: str = "") -> Any:
    if isinstance(core, dict) and isinstance(own, dict):
        own = {"data_tests" if name in _TESTS and "name" in own else name: value for name, value in own.items()}
        return core | {name: _merged(core.get(name), value, name) for name, value in own.items()}
    if isinstance(core, list) and isinstance(own, list):
        if key == "columns" and all(isinstance(column, dict) and "name" in column for column in own):
            core, own = ({column["name"]: column for column in columns} for columns in (core, own))
            return list(_merged(core, own).values())
        if key in _TESTS:
            return core + [test for test in own if test not in core]
    return own
