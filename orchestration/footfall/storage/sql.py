"""Puts names and values into SQL so that they stay names and values."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files


def name(identifier: str) -> str:
    return '"' + identifier.replace('"', '""') + '"'


def names(identifiers: Iterable[str]) -> str:
    return ", ".join(map(name, identifiers))


def text(value: object) -> str:
    return "'" + str(value).replace("'", "''") + "'"


def texts(values: Iterable[object]) -> str:
    return "[" + ", ".join(map(text, values)) + "]"


def path(location: object) -> str:
    """A file name that DuckDB will not take for a pattern."""
    return text(str(location).replace("[", "[[]").replace("*", "[*]").replace("?", "[?]"))


@cache
def _template(package: str, file_name: str) -> str:
    return files(package).joinpath(file_name).read_text(encoding="utf-8")


def script(package: str, file_name: str, /, **fragments: object) -> str:
    """A .sql file of a package, with each `{slot}` filled by a fragment that is already safe SQL."""
    return _template(package, file_name).format(**fragments)
