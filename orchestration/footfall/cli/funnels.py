"""The command that counts a funnel."""

from dataclasses import astuple, fields
from datetime import date
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from footfall.cli.arguments import parse_date, workspace_to_read
from footfall.cli.inspecting import FormatOption
from footfall.cli.output import Format, Row, show_rows, warn
from footfall.errors import FootfallError, UsageError, did_you_mean, require_in_order, summary_of

if TYPE_CHECKING:
    from footfall.analysis.funnels import Step
    from footfall.settings import Settings
    from footfall.settings.funnels import Funnel

app = typer.Typer()


class Per(StrEnum):
    PERSON = "person"
    SESSION = "session"


@app.command()
def funnel(
    context: typer.Context,
    steps: Annotated[
        list[str],
        typer.Argument(
            metavar="STEP...", help="Each is page:PATTERN, type:TYPE or TYPE:NAME. Or a saved funnel's name."
        ),
    ],
    within: Annotated[
        str | None, typer.Option(metavar="TIME", help="From the first step to the last, such as 30m. Default: 7d.")
    ] = None,
    per: Annotated[Per | None, typer.Option(help="What is counted. Default: person.")] = None,
    by: Annotated[
        str | None, typer.Option(metavar="NAME", help="Break down by an attribute of the visit in which they started.")
    ] = None,
    where: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILTER", help="On that visit: channel=paid, channel!=paid or page~/blog. Can be repeated."
        ),
    ] = None,
    first: Annotated[
        date | None, typer.Option("--from", parser=parse_date, metavar="DATE", help="The first day on which to start.")
    ] = None,
    last: Annotated[
        date | None, typer.Option("--to", parser=parse_date, metavar="DATE", help="The last day on which to start.")
    ] = None,
    format_: FormatOption = Format.TABLE,
) -> None:
    """Count how many people go through some steps, in order.

    For example: footfall funnel 'page:/product/*' type:add_to_cart goal:Checkout --by device
    """
    import duckdb

    from footfall.analysis.conditions import Condition
    from footfall.analysis.funnel_steps import no_match_message
    from footfall.analysis.funnels import Question, Step
    from footfall.analysis.reports import reading
    from footfall.analysis.values import require_plain_meaning, unknown_values
    from footfall.days import ONE_DAY

    require_in_order(first, last)
    workspace = workspace_to_read(context)
    chosen = _funnel_of(workspace.settings, steps, within, per)
    conditions = [Condition.parse(text) for text in where or ()]
    with reading(workspace, remembers=False) as reports:
        require_plain_meaning(reports, conditions)
        question = Question(reports, chosen, first, last and last + ONE_DAY, conditions, by)
        try:
            counts = question.counts()
        except duckdb.Error as error:
            raise FootfallError(summary_of(error)) from error
        columns = [field.name for field in fields(Step)]
        if by:
            rows = [(value, *_cells(step, format_)) for value, each in counts.by_value.items() for step in each]
            show_rows([f"by_{by}" if by in columns else by, *columns], rows, format_)
        else:
            show_rows(columns, [_cells(step, format_) for step in counts.total], format_)
        for step in question.unmatched(counts):
            warn(no_match_message(reports, step))
        for line in unknown_values(reports, conditions):
            warn(line)


def _funnel_of(settings: "Settings", words: list[str], within: str | None, per: Per | None) -> "Funnel":
    from footfall.settings import SETTINGS_FILE
    from footfall.settings.funnels import Funnel

    values: dict[str, object] = {"steps": words}
    if len(words) == 1 and ":" not in (name := words[0]):
        if name not in settings.funnels:
            nearest = did_you_mean(name, settings.funnels) or f"Save one as [funnels.{name}] in {SETTINGS_FILE}."
            raise UsageError(
                f'There is no saved funnel "{name}". {nearest} Or give steps, such as page:/cart goal:Buy.'
            )
        values = dict(settings.funnels[name])
    given = {"within": within, "per": per and per.value}
    return Funnel.of(**values | {key: value for key, value in given.items() if value is not None})


def _cells(step: "Step", format_: Format) -> Row:
    """A table is for people, who need no more than four places."""
    cells = astuple(step)
    return [round(c, 4) if isinstance(c, float) else c for c in cells] if format_ is Format.TABLE else cells
