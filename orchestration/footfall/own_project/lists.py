"""A user's seed that has the name of one of Footfall's adds its rows to that list."""

import csv
import io
from pathlib import Path

from footfall.dbt.project import bundled_project
from footfall.errors import FootfallError


def core_lists() -> dict[str, Path]:
    return {path.stem: path for path in bundled_project().glob("seeds/*.csv")}


def rows_of(path: Path) -> list[list[str]]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            return [row for row in csv.reader(file) if "".join(row).strip()]
    except (UnicodeDecodeError, csv.Error) as error:
        raise FootfallError(f"{path} is not a CSV file in UTF-8: {error}") from error


def key_of(row: list[str]) -> str:
    return row[0].strip().lower()


def as_csv(rows: list[list[str]]) -> str:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue()


def extended(core: Path, own: Path) -> str | None:
    """The list with the user's rows at its end, each in place of Footfall's row for the same value. None if no rows."""
    header, *rows = rows_of(core)
    columns, added = header, rows_of(own)
    if added and header[0] in added[0]:
        columns = added.pop(0)
    if unknown := [name for name in columns if name not in header]:
        raise FootfallError(f'{own} has a column "{unknown[0]}". Its columns can be {", ".join(header)}.')
    if long := [row for row in added if len(row) > len(columns)]:
        raise FootfallError(f"{own} has {len(columns)} columns, and a row with more: {','.join(long[0])}")
    added = [[dict(zip(columns, row, strict=False)).get(name, "") for name in header] for row in added]
    replaced = set(map(key_of, added))
    return as_csv([header, *(row for row in rows if key_of(row) not in replaced), *added]) if added else None
