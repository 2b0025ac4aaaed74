"""Finds the row of headings below any titles."""

from collections.abc import Collection, Sequence

from footfall.entities import heading_key


def likeness(cells: Sequence[str], wanted: Collection[str]) -> tuple[int, int]:
    """How much a row looks like the header: the wanted headings that it has, then how full it is."""
    return len({heading_key(cell) for cell in cells if len(cell) < 200} & {*wanted}), sum(1 for c in cells if c.strip())


def find_header(rows: Sequence[Sequence[str]], wanted: Collection[str]) -> int:
    scores = [likeness(cells, wanted) for cells in rows]
    most = max(matches for matches, _ in scores)
    if most:
        return max(range(len(rows)), key=lambda position: (scores[position], -position))
    # Nothing matches. The first full row gives the error its best chance of naming the real headings.
    widest = max(filled for _, filled in scores)
    return next(position for position, (_, filled) in enumerate(scores) if filled * 2 > widest or not widest)
