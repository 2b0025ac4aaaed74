"""Calls the dbt macros that define a funnel, with plain Jinja. dbt itself would take three seconds to start."""

import re
from collections.abc import Iterable
from functools import cache, partial, reduce
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NoReturn

from jinja2 import Environment, StrictUndefined, Template, TemplateError

from footfall.analysis.reports import Query, Reports
from footfall.dbt.project import PACKAGE, bundled_project
from footfall.errors import FootfallError
from footfall.storage import sql

_COMMENT_OR_MACRO = re.compile(r"\{#.*?#\}|\{%[-+]?\s*macro\s+(\w+).*?\{%[-+]?\s*endmacro\s*[-+]?%\}", re.DOTALL)
_ENVIRONMENT = Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"], undefined=StrictUndefined)


class _ReturnedError(Exception):
    """How dbt's `return` leaves a macro."""


def _return(value: object) -> NoReturn:
    raise _ReturnedError(value)


def _macros_in(folders: Iterable[Path]) -> dict[str, str]:
    texts = [path.read_text(encoding="utf-8") for folder in folders for path in sorted(folder.glob("**/*.sql"))]
    return {found[1]: found[0] for text in texts for found in _COMMENT_OR_MACRO.finditer(text) if found[1]}


@cache
def _bundled_macros() -> dict[str, str]:
    return _macros_in([bundled_project() / "macros"])


@cache
def _compiled(macro: str) -> Template:
    """Only those that are called are compiled, since that is slow."""
    return _ENVIRONMENT.from_string(macro)


def _own_config(project: Path) -> dict[str, Any]:
    if not (path := project / "dbt_project.yml").exists():
        return {}
    import yaml

    try:
        return yaml.safe_load(path.read_bytes()) or {}
    except yaml.YAMLError as error:
        raise FootfallError(f"Funnels follow your dbt project's macros, but {path} does not parse: {error}") from error


class Macros:
    """They see this workspace's settings and its replacements of macros, and their queries run on these reports."""

    def __init__(self, reports: Reports) -> None:
        workspace = reports.workspace
        config = _own_config(workspace.own_dbt_project)

        def seed(name: str) -> str:
            paths = [project / f"seeds/{name}.csv" for project in (bundled_project(), workspace.own_dbt_project)]
            found = ", ".join(sql.path(path) for path in paths if path.exists())
            options = "header = true, all_varchar = true, union_by_name = true, null_padding = true"
            return f"read_csv([{found}], {options}, hive_partitioning = false)"

        folders = [workspace.own_dbt_project / name for name in config.get("macro-paths", ["macros"]) if config]
        bundled, own = (
            {name: partial(self._run, name, text) for name, text in macros.items()}
            for macros in (_bundled_macros(), _macros_in(folders))
        )
        dispatched = {
            name: own[prefix + name] for prefix in ("default__", "duckdb__") for name in bundled if prefix + name in own
        }
        # Footfall's models call the macros, so they see the variables that are scoped to its package.
        variables = config.get("vars") or {}
        self._names: dict[str, Any] = {
            **bundled,
            **dispatched,
            **own,
            PACKAGE: SimpleNamespace(**bundled),
            "execute": True,
            "model": SimpleNamespace(resource_type="model"),
            "modules": SimpleNamespace(re=re),
            "ref": seed,
            "return": _return,
            "run_query": lambda query: [tuple(row.values()) for row in reports.rows(Query(query))],
            "setting": lambda name, _unparsed=None: reduce(getattr, name.split("."), workspace.settings),
            "var": (variables | (variables.get(PACKAGE) or {})).get,
        }

    def __call__(self, name: str, *arguments: object) -> Any:
        return self._names[name](*arguments)

    def _run(self, name: str, macro: str, /, *arguments: object, **named: object) -> Any:
        try:
            return getattr(_compiled(macro).make_module(self._names), name)(*arguments, **named)
        except _ReturnedError as returned:
            return returned.args[0]
        except TemplateError as error:
            raise FootfallError(
                f"Funnels call the macro {name} without dbt, where it fails: {error}. "
                "It can use Jinja, `setting`, `var`, Footfall's macros and your project's."
            ) from error
