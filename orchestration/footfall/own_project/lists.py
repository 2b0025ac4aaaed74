"""A user's seed that has the name of one of Footfall's adds its rows to that list."""

import csv
import io
from pathlib import Path

from footfall.dbt.project import bundled_project
from footfall.errors import FootfallError


def core_lists() -> dict[str, Path]:
    return {path.stem: path for path in bundled_project().glob("seeds/*.csv")}


def rows_in(text: str) -> list[list[str]]:
    return [row for row in csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline="")) if "".join(row).strip()]


def rows_of(path: Path) -> list[list[str]]:
    try:
        return rows_in(path.read_bytes().decode())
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
    columns, *added = rows_of(own) or [header]
    if header[0] not in columns or not set(columns) <= set(header):
        raise FootfallError(
            f"{own} adds rows to Footfall's list of that name, so its first line must be {','.join(header)}. "
            "If it is about something else, rename it."
        )
    if long := [row for row in added if len(row) > len(columns)]:
        raise FootfallError(f"{own} has {len(columns)} columns, and a row with more: {','.join(long[0])}")
    added = [[dict(zip(columns, row, strict=False)).get(name, "") for name in header] for row in added]
    replaced = set(map(key_of, added))
    return as_csv([header, *(row for row in rows if key_of(row) not in replaced), *added]) if added else None
