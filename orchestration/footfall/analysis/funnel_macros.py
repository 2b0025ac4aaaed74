"""Calls the dbt macros that define a funnel, with plain Jinja. dbt itself would take three seconds to start."""

import re
from functools import cache, reduce
from types import SimpleNamespace
from typing import Any, NoReturn

from jinja2 import Environment, Template
from jinja2.runtime import Context, Macro

from footfall.analysis.reports import Query, Reports
from footfall.dbt.project import bundled_project
from footfall.storage import sql

_FILES = ("funnels/*", "text", "time", "traffic/addresses", "traffic/page_names", "traffic/urls")


class _ReturnedError(Exception):
    """How dbt's `return` leaves a macro."""


def _return(value: object) -> NoReturn:
    raise _ReturnedError(value)


class _Context(Context):
    def call(self, called: Any, /, *arguments: Any, **named: Any) -> Any:
        try:
            return super().call(called, *arguments, **named)
        except _ReturnedError as returned:
            if not isinstance(called, Macro):
                raise
            return returned.args[0]


@cache
def _template() -> Template:
    environment = Environment(extensions=["jinja2.ext.do"])
    environment.context_class = _Context
    paths = [path for name in _FILES for path in sorted(bundled_project().glob(f"macros/{name}.sql"))]
    return environment.from_string("".join(path.read_text(encoding="utf-8") for path in paths))


class Macros:
    """They see this workspace's settings, and their queries run on these reports."""

    def __init__(self, reports: Reports) -> None:
        workspace = reports.workspace

        def seed(name: str) -> str:
            paths = [project / f"seeds/{name}.csv" for project in (bundled_project(), workspace.own_dbt_project)]
            found = ", ".join(sql.path(path) for path in paths if path.exists())
            options = "header = true, all_varchar = true, union_by_name = true, null_padding = true"
            return f"read_csv([{found}], {options}, hive_partitioning = false)"

        dbts_own = {
            "execute": True,
            "model": SimpleNamespace(resource_type="model"),
            "modules": SimpleNamespace(re=re),
            "ref": seed,
            "return": _return,
            "run_query": lambda query: [tuple(row.values()) for row in reports.rows(Query(query))],
            "setting": lambda name, _unparsed=None: reduce(getattr, name.split("."), workspace.settings),
        }
        self._module = _template().make_module(dbts_own)

    def __call__(self, name: str, *arguments: object) -> Any:
        try:
            return getattr(self._module, name)(*arguments)
        except _ReturnedError as returned:
            return returned.args[0]
