"""Tells what a user wrote in a copied project from what came with it.

released.json has, for each version that copied its project, the `marks_of` that project and the `line_marks` of
each model. A file counts part by part, so that one edited macro or column does not keep the others beside it.
"""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from importlib.resources import files
from pathlib import PurePath
from typing import Any

import yaml

from footfall.own_project.lists import core_lists, rows_in

Texts = Mapping[PurePath, str]
"""A project's files, by their paths in it."""

BLOCK = re.compile(
    r"(?:\{#(?:(?!#\}).)*#\}\s*)?"
    r"(?P<code>\{%-?\s*(?P<kind>macro|materialization|test|docs)\s+(?P<name>\w+).*?\{%-?\s*end(?P=kind)\s*-?%\})\s*",
    re.DOTALL,
)
"""With the comment above it."""
NESTED = ("columns", "tables")


class Release:
    def __init__(self, texts: Texts) -> None:
        """The one that these files have most in common with."""
        releases = json.loads(files(__package__).joinpath("released.json").read_bytes())
        found = marks_of(texts)
        self._marks, self.lines = max(
            ((set(" ".join(release["parts"]).split()), release["lines"]) for release in releases.values()),
            key=lambda release: len(release[0] & found) / len(release[0] | found),
        )

    def has(self, *part: object) -> bool:
        return _mark(part) in self._marks


def marks_of(texts: Texts) -> set[str]:
    return {_mark(part) for path, text in texts.items() for part in _parts(path, text)}


def entries_in(document: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    """The models, sources, unit tests and so on that a YAML file describes."""
    for kind, entries in document.items() if isinstance(document, dict) else ():
        for entry in entries if isinstance(entries, list) else ():
            if isinstance(entry, dict) and isinstance(entry.get("name"), str):
                yield kind, entry


def document_in(text: str | bytes) -> Any:
    """None if it is not YAML, which dbt will report."""
    try:
        return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except (yaml.YAMLError, UnicodeError):
        return None


def _parts(path: PurePath, text: str) -> Iterator[tuple[object, ...]]:
    if path.suffix == ".yml" and len(path.parts) == 1:
        yield path.name, document_in(text)
    elif path.suffix == ".yml":
        for kind, entry in entries_in(document_in(text)):
            yield kind, entry["name"]
            for key, value in entry.items():
                for each in value if key in NESTED and isinstance(value, list) else [value]:
                    yield kind, entry["name"], key, each
    elif path.suffix == ".csv":
        yield "file", path.name
        yield from ((path.name, row) for row in (rows_in(text) if path.stem in core_lists() else ()))
    elif blocks := list(BLOCK.finditer(text)):
        for block in blocks:
            yield from ((block["kind"], block["name"]), (block["code"].split(),))
    else:
        yield from (("file", path.name), (path.name, text.split()))


def _mark(part: tuple[object, ...]) -> str:
    return hashlib.sha256(repr(part).encode(errors="replace")).hexdigest()[:8]
