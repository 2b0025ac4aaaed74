"""Shows what `ingest --dry-run` found."""

from typing import TYPE_CHECKING

from footfall.cli.output import count, money, say, show_rows
from footfall.cli.summaries import show_remarks

if TYPE_CHECKING:
    from footfall.ingest.preview import EntityPreview, Preview
    from footfall.ingest.report import IngestReport

_WIDEST_CELL = 32


def show_previews(previews: list["Preview"], report: "IngestReport") -> list[str]:
    """Returns the line about rejected rows."""
    for preview in previews:
        say(f"{count(preview.files, 'file')}: {preview.readable:,} readable, {preview.rejected:,} rejected.")
        for entity in preview.entities:
            _show_entity(entity)
        if preview.first_rejects:
            say()
            show_rows(
                ["file", "line", "reason"], [(each.file, each.line, each.reason) for each in preview.first_rejects]
            )
        say()
    if report.repeated:
        say(f"{count(len(report.repeated), 'file')} had been read before, and would be read again only with --force.")
    show_remarks(report)
    say("Nothing was changed. These figures include any duplicates, which a real ingest removes.")
    rejected = sum(preview.rejected for preview in previews)
    return [f"{count(rejected, 'row')} would be rejected."] if rejected else []


def _show_entity(entity: "EntityPreview") -> None:
    facts = [count(entity.rows, "row")]
    facts += [f"from {entity.days[0]} to {entity.days[1]}"] if entity.days else []
    facts += [f"{label} {money(total, currency)}" for label, total, currency in entity.totals]
    say()
    say(f"{entity.entity}: {', '.join(facts)}.")
    # A row to a column, since an entity has more columns than a terminal has room for.
    cells = [[_shortened(cell) for cell in row] for row in entity.first_rows]
    show_rows(["column", *(f"row {n}" for n in range(1, len(cells) + 1))], zip(entity.columns, *cells, strict=True))


def _shortened(cell: object) -> str:
    text = "" if cell is None else str(cell)
    return text if len(text) <= _WIDEST_CELL else text[: _WIDEST_CELL - 3] + "..."
