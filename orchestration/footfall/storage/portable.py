"""Rewrites views and types so that DuckDB 1.1 and later can read them. A database holds a view as it was parsed."""

import re
from functools import lru_cache

import duckdb

from footfall.ledger.files import Layout
from footfall.storage import sql

_IF = re.compile(rb"if\b", re.IGNORECASE)
_AFTER_EACH_ARGUMENT = (b") then (", b") else (", b") end)")
_OLDER_TYPES = {'"NULL"': "VARCHAR", "VARIANT": "JSON", "TIME_NS": "TIME", "GEOMETRY": "VARCHAR"}
_NEWER_TYPE = re.compile(rf"(?<![\w'])({'|'.join(_OLDER_TYPES)})(?:\('[^']*'\))?(?=$|[\[,)])")


def portable_layout(layout: Layout) -> Layout:
    """One column of a type that a client lacks would keep it from opening the whole file."""
    return tuple((name, _NEWER_TYPE.sub(lambda found: _OLDER_TYPES[found[1]], type_)) for name, type_ in layout)


@lru_cache(maxsize=100)
def portable_view(query: str, layout: Layout) -> str:
    """An older DuckDB refuses a view whose columns it would name or type differently, so these are spelt out."""
    columns = ", ".join(f"cast({sql.name(name)} as {type_}) as {sql.name(name)}" for name, type_ in layout)
    has_unnamed_columns = not all(re.fullmatch(r"\w+", name) for name, _ in layout)
    aliases = f"({sql.names(name for name, _ in layout)})" if has_unnamed_columns else ""
    return f"select {columns} from ({with_case_for_if(query)}\n) as model{aliases}"


def with_case_for_if(query: str) -> str:
    """Before 2.0, `if` was no function: the parser turned it into a `case`."""
    text = query.encode()
    starts = [start for start, kind in duckdb.tokenize(query) if kind != duckdb.token_type.comment]
    pieces = [text[start:end] for start, end in zip([0, *starts], [*starts, len(text)], strict=True)]
    # For each open bracket, what is to stand for its next commas and for its end. Only an `if` has any.
    brackets: list[list[bytes]] = []
    for position, piece in enumerate(pieces[1:], start=1):
        mark = piece[:1]
        if mark == b"(" and _IF.match(pieces[position - 1]):
            pieces[position - 1] = b"(case when " + pieces[position - 1][2:]
            brackets.append(list(_AFTER_EACH_ARGUMENT))
        elif mark in (b"(", b"[", b"{"):
            brackets.append([])
        elif mark in (b",", b")", b"]", b"}") and brackets:
            left = brackets[-1] if mark == b"," else brackets.pop()
            pieces[position] = (left.pop(0) if left else mark) + piece[1:]
    return b"".join(pieces).decode()
