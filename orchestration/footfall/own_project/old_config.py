"""Carries a user's edits of a copied dbt_project.yml over to that of the small project."""

from collections.abc import Collection, Iterable
from pathlib import Path, PurePath
from typing import Any

import yaml

from footfall.dbt.project import PACKAGE, TEMPLATE, bundled_project, files_in
from footfall.own_project.making import disable

_FOLDERS = {"models": "models", "seeds": "seeds", "data_tests": "tests", "tests": "tests", "unit_tests": "models"}
_Steps = tuple[str, ...]


def folders_in_use(config: dict[str, Any]) -> list[PurePath]:
    kinds = ("model", "macro", "seed", "test")
    return [PurePath(folder) for kind in kinds for folder in config.get(f"{kind}-paths") or [f"{kind}s"]]


def new_config(old: dict[str, Any], kept: Collection[PurePath], disabled: Iterable[Path]) -> str:
    template = (TEMPLATE / "dbt_project.yml").read_text(encoding="utf-8")
    usual = yaml.safe_load(template)
    old_name = old.get("name", PACKAGE)
    name = usual["name"] if old_name == PACKAGE else old_name
    config = usual | old | {"name": name, "flags": usual["flags"] | (old.get("flags") or {})}
    # The package brings these two.
    config.pop("require-dbt-version", None)
    hooks = config.pop("on-run-end", None) or []
    if hooks := [hook for hook in ([hooks] if isinstance(hooks, str) else hooks) if "commit_and_publish" not in hook]:
        config["on-run-end"] = hooks
    if isinstance(scoped := (old.get("vars") or {}).get(old_name), dict):
        config["vars"] = old["vars"] | {name: scoped, PACKAGE: dict(scoped)}
    core = [path.relative_to(bundled_project()) for path in files_in(bundled_project())]
    for key in _FOLDERS.keys() & old.keys():
        config[key] = _shared_out(old[key] or {}, old_name, name, _steps(kept, key), _steps(core, key))
    config["unit_tests"] = config["unit_tests"] | usual["unit_tests"]
    if "tests" in config:
        config["data_tests"] = config.pop("tests")
    for core_file in disabled:
        disable(config, core_file)
    header = "".join(line for line in template.splitlines(keepends=True) if line.startswith("#"))
    return template if config == usual else header + str(yaml.safe_dump(config, sort_keys=False, allow_unicode=True))


def _shared_out(section: dict[str, Any], old_name: str, name: str, own: set[_Steps], core: set[_Steps]) -> Any:
    """What applied to the one project now applies to both, each with the folders that it has."""
    for_all = {key: value for key, value in section.items() if key.removeprefix("+") == "materialized"}
    tree = for_all | (section.get(old_name) or {})
    trees = {name: _without(tree, core - own), PACKAGE: _without(tree, own - core, is_for_package=True)}
    others = {key: value for key, value in section.items() if key not in (old_name, *for_all)}
    return others | {project: each for project, each in trees.items() if each}


def _without(tree: dict[str, Any], absent: set[_Steps], above: _Steps = (), is_for_package: bool = False) -> Any:
    """Config given to a package beats that in its models' files, which `materialized` must not."""
    kept = {}
    for key, value in tree.items():
        if (*above, key) in absent or (is_for_package and key.removeprefix("+") == "materialized"):
            continue
        if isinstance(value, dict) and not key.startswith("+"):
            value = _without(value, absent, (*above, key), is_for_package)
        if value != {}:
            kept[key] = value
    return kept


def _steps(paths: Iterable[PurePath], key: str) -> set[_Steps]:
    """Each folder and file by which the section can select."""
    inside = [path.with_suffix("").parts[1:] for path in paths if path.parts[0] == _FOLDERS[key]]
    return {parts[:length] for parts in inside for length in range(1, len(parts) + 1)}
