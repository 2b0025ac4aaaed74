"""A table of cohorts by period, shaded by value. A period that is not over is hatched and has no shade."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from footfall.dashboard import formats
from footfall.dashboard.address import Address
from footfall.dashboard.markup import Html, put, tag

_DARKEST = 0.65
"""Dark text can still be read on it."""


@dataclass(frozen=True)
class Cell:
    value: float
    text: str
    about: str
    is_complete: bool


@dataclass(frozen=True)
class Line:
    label: str
    people: int
    link: Address | None = None
    is_total: bool = False
    cells: dict[int, Cell] = field(default_factory=dict)


def show(name: str, headings: tuple[str, str], lines: Sequence[Line], first_shaded: int) -> None:
    """Periods before `first_shaded` are left plain: a column of 100% would leave the others pale."""
    periods = range(1 + max((period for line in lines for period in line.cells), default=0))
    values = [c.value for line in lines for n, c in line.cells.items() if c.is_complete and n >= first_shaded]
    largest = max(values, default=0)
    head = tag("tr", *(tag("th", text, scope="col") for text in (*headings, *map(str, periods))))
    body = [
        tag(
            "tr",
            tag("th", tag("a", line.label, href=line.link.href) if line.link else line.label, scope="row"),
            tag("td", formats.written(line.people, "count")),
            *(_cell(line.cells.get(n), largest if n >= first_shaded else 0) for n in periods),
            class_="total" if line.is_total else None,
        )
        for line in lines
    ]
    put(tag("table", tag("thead", head), tag("tbody", *body), data_table=name), class_="heat-map scrolls")


def _cell(cell: Cell | None, largest: float) -> Html:
    if cell is None:
        return tag("td")
    if not cell.is_complete:
        return tag("td", f"{cell.text}*", class_="incomplete", title=f"{cell.about} so far")
    shade = _DARKEST * max(cell.value, 0) / largest if largest > 0 else 0
    return tag("td", cell.text, style=f"--shade: {shade:.2f}", title=cell.about)
