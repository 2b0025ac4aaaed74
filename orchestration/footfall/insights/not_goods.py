"""Writes the setting that leaves out the products which are probably not goods."""

import json
from collections.abc import Iterable, Mapping, Sequence


def exclude_line(excluded: Sequence[str] | Mapping[str, Sequence[str]], product_ids: Iterable[str]) -> str:
    """The line for `[insights]` that excludes these products, and all that is excluded already."""
    if not isinstance(excluded, Mapping):
        return f"exclude = {_toml([*excluded, *product_ids])}"
    by_column = {**excluded, "product_id": [*excluded.get("product_id", ()), *product_ids]}
    return f"exclude = {{ {', '.join(f'{_toml(column)} = {_toml(values)}' for column, values in by_column.items())} }}"


def _toml(texts: Sequence[str]) -> str:
    """JSON's strings and lists of strings are also TOML's."""
    return json.dumps(texts, ensure_ascii=False)
