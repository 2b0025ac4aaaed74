"""Reads one sheet of an Excel workbook as rows of text."""

import zipfile
from collections.abc import Collection
from datetime import date, time, timedelta
from pathlib import Path

from footfall.errors import did_you_mean
from footfall.ingest.inputs import RefusedFileError
from footfall.ingest.limits import MAX_SHEET_BYTES, MAX_TITLE_ROWS, max_unpacked_bytes
from footfall.ingest.reading.header import find_header, likeness


def read_sheet(path: Path, sheet: str | None, wanted: Collection[str]) -> tuple[list[str], int, list[list[str]]]:
    """The header, its row number, and the rows below it."""
    from python_calamine import CalamineError, CalamineWorkbook

    _check_size(path)
    try:
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
        if sheet is not None and sheet not in workbook.sheet_names:
            raise RefusedFileError(f'has no sheet "{sheet}". {did_you_mean(sheet, workbook.sheet_names)}')
        tops = {}
        for name in [sheet] if sheet else workbook.sheet_names:
            cells = workbook.get_sheet_by_name(name, load_merged_cells=False)
            if top := _texts(cells.to_python(skip_empty_area=False, nrows=MAX_TITLE_ROWS)):
                position = find_header(top, wanted)
                tops[name] = (likeness(top[position], wanted)[0], position, cells)
    except CalamineError as error:
        raise RefusedFileError(
            f"cannot be read as an Excel workbook ({error}). If it is an archive, unpack it."
        ) from None
    if not tops:
        raise RefusedFileError("is empty.")
    most = max(matches for matches, _, _ in tops.values())
    fitting = [name for name, (matches, _, _) in tops.items() if matches == most]
    if most and len(fitting) > 1:
        raise RefusedFileError(f"has several sheets that fit ({', '.join(fitting)}). Set `sheet` for its source.")
    _, position, cells = tops[fitting[0]]
    rows = _texts(cells.to_python(skip_empty_area=False))
    return rows[position], position + 1, rows[position + 1 :]


def _check_size(path: Path) -> None:
    if zipfile.is_zipfile(path):
        limit = min(MAX_SHEET_BYTES, max_unpacked_bytes(path.stat().st_size))
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > limit:
                raise RefusedFileError(f"unpacks to more than its limit of {limit >> 20:,} MB. Save it as CSV.")


def _texts(rows: list[list[int | float | str | bool | time | date | timedelta]]) -> list[list[str]]:
    return [[_text(cell) for cell in row] for row in rows]


def _text(cell: object) -> str:
    if isinstance(cell, float):
        # Excel keeps 15 digits; the rest is binary noise.
        text = str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
        return f"{text}0" if text[-4:-3] == "." and text[-3:].isdigit() else text
    return str(cell).lower() if isinstance(cell, bool) else str(cell)
