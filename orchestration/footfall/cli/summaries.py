"""Tells the user what a job did."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from footfall.cli.output import count, money, say, show_rows

if TYPE_CHECKING:
    from footfall.batches.plan import Batch
    from footfall.dbt.report import Attempt, WorkReport
    from footfall.export.lake import Export
    from footfall.ingest.report import IngestReport
    from footfall.insights.refresh import Summary
    from footfall.workspace import Workspace


def show_ingest(workspace: "Workspace", report: "IngestReport") -> list[str]:
    """Returns the lines about rejected rows."""
    from footfall.ingest.rejects import list_rejects

    if files := len(report.delivered) + len(report.repeated):
        say(f"{count(files, 'file')}: {report.describe_counts()}.")
    if report.counts["superseded"]:
        say("A superseded row lost to a different row with its id: a later version, or an event's first copy.")
    if report.repeated:
        say(f"{count(len(report.repeated), 'file')} had been read before. `ingest --force` reads a file again.")
    show_remarks(report)
    with_rejects = [delivery for delivery in report.delivered if delivery.rejected]
    if not with_rejects:
        return []
    first = next(list_rejects(workspace, 1, with_rejects[0].id))
    rows = count(sum(delivery.rejected for delivery in with_rejects), "row")
    return [f"{rows} rejected; see `footfall rejects`. The first is {first.file}, line {first.line}: {first.reason}."]


def show_remarks(report: "IngestReport") -> None:
    if report.placeholders:
        say(f"Saw {count(report.placeholders, 'placeholder')} such as anonymous. Each counts as a missing id.")
    for path in report.passed_over[:5]:
        say(f"Passed over {path}: it is not named as a data file.")
    for path in report.unfinished[:5]:
        say(f"Left {path} for later: it is still being written.")
    for note in list(dict.fromkeys(report.notes))[:10]:
        say(note)


def refusals(report: "IngestReport") -> list[str]:
    return [f"{path} {reason}" for path, reason in report.refused.items()]


def show_work(report: "WorkReport", due_rebuild: str | None = None) -> None:
    from footfall.ledger.pool import Work

    if days := report.days_built:
        say(f"Built {count(len(days), 'day')}, from {days[0]} to {days[-1]}.")
    for stage, tables in (
        (Work.INSIGHTS, "the customer insights"),
        (Work.TABLES, "the reports on people and orders"),
        (Work.CUSTOM, "your own models"),
    ):
        if report.has_refreshed(stage):
            say(f"Refreshed {tables}.")
    if due_rebuild:
        say(due_rebuild)
    elif not report.attempts:
        say("The reports are up to date.")


def narrate(update: Callable[[str], None]) -> Callable[["Attempt"], None]:
    days_done = 0

    def on_attempt(attempt: "Attempt") -> None:
        nonlocal days_done
        days_done += len(attempt.keys) if attempt.stage == "day" else 0
        update(
            f"Working: {count(days_done, 'day')} built" if attempt.stage == "day" else f"Working: {attempt.stage} done"
        )

    return on_attempt


def show_batches(batches: list["Batch"], attribute: str) -> None:
    from footfall.insights.batch_filter import filter_of

    mean = sum(batch.lines for batch in batches) / len(batches)
    skews = [round(batch.lines / mean, 2) if mean else 1.0 for batch in batches]
    rows = [
        (
            batch.key,
            sum(each.id is not None for each in batch.customers),
            batch.lines,
            skew,
            filter_of(batch, attribute),
        )
        for batch, skew in zip(batches, skews, strict=True)
    ]
    show_rows(["batch", "customers", "lines", "skew", "filter"], rows, most_rows=len(rows))
    say(f"{_batches(len(batches))} by {attribute}. The largest has {max(skews):.2f} times the average lines.")


def show_batch_work(report: "WorkReport") -> None:
    if built := sum(len(each.keys) for each in report.attempts if each.stage == "batch" and not each.error):
        say(f"Built {_batches(built)}.")


def _batches(number: int) -> str:
    return f"{number:,} {'batch' if number == 1 else 'batches'}"


def show_insights(summary: "Summary") -> None:
    if summary.as_of_date is None:
        say("There are no sales to report on. Load some with `footfall ingest order_items FILE`.")
    else:
        pinned = "  (pinned until you give `--as-of latest`)" if summary.is_pinned else ""
        say(f"Window: {summary.start_date} to {summary.as_of_date}{pinned}.")
        say(
            f"{count(summary.customers, 'customer')}, {count(summary.line_count, 'line')}, revenue "
            f"{money(summary.revenue, summary.currency)}, "
            f"of which {money(summary.revenue_without_customer, summary.currency)} has no customer."
        )
    for reason, currency, lines, amount in summary.left_out:
        say(
            f"Left out of all history as {reason.replace('_', ' ')}: {count(lines, 'line')}, {money(amount, currency)}."
        )
    if summary.exclude_line:
        say("Some products are probably not goods. To leave them out, put this under [insights] in footfall.toml:")
        say(f"  {summary.exclude_line}")


def show_export(export: "Export") -> list[str]:
    """Returns the lines about what the export is going without."""
    manifest = export.manifest
    say(f"Exported to {export.location}: {', '.join(f'{rows:,} {entity}' for entity, rows in manifest.rows.items())}.")
    say(f"{count(len(manifest.rebuilt_days), 'day')} rebuilt, {len(manifest.carried_days):,} carried over.")
    if not manifest.is_incomplete:
        return []
    missing = f"{count(manifest.dead_letters, 'dead letter')} and {count(manifest.lines_without_rate, 'amount')}"
    return [f"The manifest counts {missing} without a rate. See `footfall pool list`."]
